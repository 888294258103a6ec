//! Every instance that host code launches is translated, or its launch is listed.

use super::*;

const FILL: &str = "template <class T> __global__ void fill(T* y) { *y = 1; }\n";

/// The names of the translated kernels, in order, and the lines of the unresolved launches.
fn outcome(host: &str, flags: &[&str]) -> (Vec<String>, Vec<u64>) {
    let project =
        Project::new(format!("{FILL}void known(float* a) {{ fill<<<1, 1>>>(a); }}\n{host}"));
    let status = project.command(flags).args(["--json", "summary.json"]).output().unwrap().status;
    let summary: Value = serde_json::from_str(&project.0.read("summary.json")).unwrap();
    let list = |key: &str| summary["files"][0][key].as_array().unwrap().iter();
    let translated = list("kernels").filter(|it| it["verdict"] == "translated");
    let mut names = Vec::from_iter(translated.map(|it| it["name"].as_str().unwrap().to_owned()));
    names.sort();
    let lines =
        Vec::from_iter(list("unresolved_launches").map(|it| it["at"]["line"].as_u64().unwrap()));
    assert_eq!(status.success(), lines.is_empty(), "{summary:#}");
    (names, lines)
}

#[test]
#[ignore = "needs clang"]
fn host_code_that_the_stand_ins_cannot_type_hides_nothing() {
    let host = "#include <utility>\n#include <initializer_list>\n#include <nccl.h>\n\
        void a(std::initializer_list<double*> all) { fill<<<1, 1>>>(*all.begin()); }\n\
        template <class T> void b(ncclComm_t, T* y) { ncclGroupStart(); fill<T><<<1, 1>>>(y); }\n\
        template void b(ncclComm_t, short*);\n\
        template <class T> __device__ void set(char* y) { *y = sizeof(T); }\n\
        template <void (*f)(char*)> __global__ void call(char* y) { f(y); }\n\
        template <class T> void c() { auto s = ncclStream(); call<set<T>><<<1, 1, 0, s>>>(0); }\n\
        void d() { c<int>(); c<long>(); }";
    let (names, lines) = outcome(host, &[]);
    assert_eq!(
        names,
        ["call<set<int>>", "call<set<long>>", "fill<double>", "fill<float>", "fill<short>"]
    );
    assert!(lines.is_empty(), "{lines:?}");
}

#[test]
#[ignore = "needs clang"]
fn a_launch_that_nothing_can_type_is_listed() {
    let host = "#define LAUNCH(p) fill<<<1, 1>>>(p)\n\
        void a(lib::Tensor t) { LAUNCH(t.data()); }\n\
        template <class T> struct Runner { static void go(T* y) { LAUNCH(y); } };\n\
        template <class T> void outer(T* y) { Runner<T>::go(y); }\n\
        void b(lib::Tensor t, float* y) {\n outer(t.data());\n }\n\
        void c(lib::Tensor t) {\n#if 0\n LAUNCH(t.data());\n#endif\n fill<int><<<1, 1>>>(t.data()); }";
    assert_eq!(outcome(host, &[]), (vec!["fill<float>".into(), "fill<int>".into()], vec![4, 8]));
    let (names, lines) = outcome(host, &["--instantiate", "fill<double>"]);
    assert!(names.contains(&"fill<double>".to_owned()) && lines.is_empty(), "{names:?} {lines:?}");
}

/// clang finds `run` invalid in the first instance of `outer`, and drops the calls in the second.
#[test]
#[ignore = "needs clang"]
fn a_lambda_that_loses_its_launch_in_a_later_instance_is_listed() {
    let host = "template <int M, int N> __global__ void scale(float* y) { *y *= M * N; }\n\
        template <int N> struct Size { static constexpr int value = N; };\n\
        template <class K, class... A> static void run(K kernel, A&&... a) {\n\
            static const bool is_early = []() { return lib::flag() != 0; }();\n\
            if (is_early && lib::can(kernel)) { lib::Config c; return; }\n\
            kernel<<<1, 1>>>(a...); }\n\
        template <int M> static void outer(float* y) {\n\
            auto launch = [&](auto size) { run(scale<M, decltype(size)::value>, y); };\n\
            launch(Size<3>{}); launch(Size<4>{}); }\n\
        void both(float* y) { outer<1>(y); outer<2>(y); }";
    assert_eq!(outcome(host, &[]).1, [10]);
}

#[test]
#[ignore = "needs clang"]
fn a_dead_branch_brings_no_instances() {
    let source = "template <int N> __device__ int f() { if (N > 4) return f<N / 2>() + 1000; return N; }\n\
        __global__ void k(int* y) { *y = f<3>(); }";
    let code = translated(source, &[]);
    assert!(code.matches("fn f").count() == 1 && !code.contains("1000"), "{code}");
}

#[test]
#[ignore = "needs clang"]
fn a_template_of_a_header_needs_an_instance_in_only_one_file() {
    let project = Project::new(format!("#include \"fill.h\"\n{SCALE}"));
    project.0.write("fill.h", FILL);
    project.0.write("user.cu", "#include \"fill.h\"\nvoid go(int* y) { fill<<<1, 1>>>(y); }");
    assert_has(&project.succeeds(&["user.cu"]), &["translated 2 of 2"]);
    project.fails_with(&["--force"], "no instance of this template");
}

#[test]
#[ignore = "needs clang"]
fn a_fold_of_assignments_leaves_no_variable_assigned_to_itself() {
    let source = "template <class... P> __global__ void k(float* y, P... x) {\n\
            float sum = 0; sum = (..., (sum = sum + x[0])); *y = sum;\n\
        }\n\
        void host(float* p) { k<<<1, 1>>>(p, p, p); }";
    let code = translated(source, &[]);
    assert!(code.matches("sum += ").count() == 2 && !code.contains("sum = sum;"), "{code}");
}

#[test]
#[ignore = "needs clang"]
fn a_field_with_the_name_of_a_type_does_not_import_it() {
    let source = "struct S { float f16; };\n__global__ void k(S s, float* y) { *y = s.f16; }";
    let code = translated(source, &[]);
    let mut imports = code.lines().filter(|line| line.starts_with("use "));
    assert!(code.contains("s.f16") && imports.all(|line| !line.contains("f16")), "{code}");
}
