//! `cargo gpu-math migrate`, on files as people have them. `tests/migrate` runs translations.

use std::process::Command;

use gpu_math_test_project::{Folder, assert_has, fails, succeeds};
use serde_json::Value;

const SCALE: &str =
    "// Scales it.\n__global__ void scale(float* x) {\n    x[0] *= 2; // twice\n}\n";

struct Project(Folder);

impl Project {
    fn new(source: impl AsRef<[u8]>) -> Self {
        let folder = Folder::empty();
        folder.write("k.cu", &source);
        Self(folder)
    }

    fn command(&self, flags: &[&str]) -> Command {
        let program = env!("CARGO_BIN_EXE_cargo-gpu-math");
        let mut command = self.0.command(program, "gpu-math migrate k.cu -o out");
        command.args(flags);
        command
    }

    /// What the tool prints.
    #[track_caller]
    fn succeeds(&self, flags: &[&str]) -> String {
        succeeds(&mut self.command(flags))
    }

    #[track_caller]
    fn fails_with(&self, flags: &[&str], message: &str) {
        assert_has(&fails(&mut self.command(flags)), &[message]);
    }
}

#[test]
fn without_clang_it_says_how_to_install_it() {
    let project = Project::new(SCALE);
    let printed = fails(project.command(&[]).env("CLANG", project.0.path("none")));
    assert_has(&printed, &["apt install clang"]);
}

#[test]
fn a_bad_flag_is_named() {
    let project = Project::new(SCALE);
    project.fails_with(&["-arch=native"], "name the GPU to translate for");
    project.fails_with(&["-ftz=yes"], "`--ftz=yes`: expected true or false");
    project.fails_with(&["-std"], "a value is missing");
    project.fails_with(&["--fmda=false"], "unexpected argument '--fmda'");
    project.0.write("loop.rsp", "-optf loop.rsp");
    project.fails_with(&["-optf", "loop.rsp"], "it includes itself");
    project.0.write("db.json", "{}");
    project.fails_with(&["-p", "db.json"], "db.json: this is not a compilation database");
}

mod needs_clang {
    use super::*;

    mod instances;
    mod projects;
    mod safety;

    #[track_caller]
    fn translated(source: impl AsRef<[u8]>, flags: &[&str]) -> String {
        let project = Project::new(source);
        project.succeeds(flags);
        project.0.read("out/src/k.rs")
    }

    #[test]
    #[ignore = "needs clang"]
    fn encodings_and_line_ends_make_no_difference() {
        let source = SCALE.replace("twice", "doublé");
        let clean = translated(&source, &[]);
        assert!(
            clean.contains("// Scales it.\n")
                && clean.contains("x.set(0, x.get(0) * 2.0); // doublé\n"),
            "{clean}"
        );
        assert_eq!(translated(format!("\u{feff}{}", source.replace('\n', "\r\n")), &[]), clean);
        let latin = Project::new(Vec::from_iter(source.chars().map(|c| c as u8)));
        assert_eq!(latin.succeeds(&[]).matches("k.cu: note: this is not UTF-8").count(), 1);
        assert_eq!(latin.0.read("out/src/k.rs"), clean.replace('é', "\u{fffd}"));
        for mark in ["\u{feff}", ""] {
            let wide =
                Vec::from_iter(format!("{mark}{source}").encode_utf16().flat_map(u16::to_le_bytes));
            let project = Project::new("#include \"wide.h\"\n");
            project.0.write("wide.h", &wide);
            project.fails_with(&[], "wide.h: this is not UTF-8 text");
            Project::new(wide).fails_with(&[], "k.cu: this is not UTF-8 text");
        }
        let host = "#include <GL/glut.h>\nint main() { glutMainLoop(); }\n";
        assert_eq!(translated(source + host, &[]), clean);
    }

    #[test]
    #[ignore = "needs clang"]
    fn comments_and_strings_stay_text() {
        let source = "/*! a\n pub fn b() {} */\n__global__ void k() {\n/// c /* d\nprintf(\"\\\"); e(); {} \\\\\");\n}";
        let code = translated(source, &[]);
        for part in
            ["// ! a\n// pub fn b() {}\n", "// c /* d\n", r#"printf(c"\"); e(); {} \\", ());"#]
        {
            assert!(code.contains(part), "{part} is not in {code}");
        }
    }

    #[test]
    #[ignore = "needs clang"]
    fn a_refusal_is_for_one_kernel_and_has_a_place() {
        let project = Project::new(format!(
            "__device__ void f() {{\n asm(\"exit;\");\n}}\n__global__ void odd() {{ f(); }}\n{SCALE}"
        ));
        project.fails_with(
            &["--json", "summary.json"],
            "k.cu:2: refused `odd`: `exit` in inline PTX is not supported",
        );
        let code = project.0.read("out/src/k.rs");
        assert!(code.contains("fn scale") && !code.contains("odd"), "{code}");
        let summary: Value = serde_json::from_str(&project.0.read("summary.json")).unwrap();
        assert_eq!(
            [
                &summary["translated"],
                &summary["refused"],
                &summary["files"][0]["kernels"][0]["at"]["line"]
            ],
            [1, 1, 2]
        );
        project.succeeds(&["--force", "--kernel", "scale"]);
        project.fails_with(&["--force", "--kernel", "scal"], "no kernel is named `scal`");
    }

    #[test]
    #[ignore = "needs clang"]
    fn code_that_clang_drops_is_never_left_out() {
        let project = Project::new(
            "__device__ Missing table[4];\n__global__ void k(int* x) {\n x[0] = 1;\n table[0] = 2;\n}",
        );
        project.fails_with(&[], "refused `k`");
        assert!(!project.0.path("out").exists());
        let unclosed = format!("void host() {{\n{SCALE}");
        Project::new(unclosed)
            .fails_with(&[], "k.cu:3: refused `scale`: function definition is not allowed here");
    }

    #[test]
    #[ignore = "needs clang"]
    fn a_missing_configuration_is_never_silent() {
        let printed = Project::new(format!("#include \"config.h\"\n{SCALE}")).succeeds(&[]);
        assert_has(&printed, &["not found: config.h"]);
        Project::new(format!("#error define N\n{SCALE}"))
            .fails_with(&[], "#error at k.cu:1: define N");
    }

    #[test]
    #[ignore = "needs clang"]
    fn libdevice_reaches_into_an_intrinsic() {
        let code = translated(
            "__global__ void k(float x, float* y) { *y = __fadd_rz(sinf(x), 1); }",
            &["--math", "cuda"],
        );
        assert!(code.contains("intrinsics::fadd_rz(x.sin(), 1.0)"), "{code}");
    }

    #[test]
    #[ignore = "needs clang"]
    fn half_has_nvccs_instructions_only_on_request() {
        let source = "#include <cuda_fp16.h>\n__global__ void k(half* h) { *h = hsqrt(*h); }";
        assert_has(&translated(source, &["--math", "cuda"]), &["fast::sqrt::<policy::Rn>(x)"]);
    }

    #[test]
    #[ignore = "needs clang"]
    fn templates_need_an_instance() {
        let source = "template <class T, int N> __global__ void fill(T* x) { *x = N; }\n";
        let project = Project::new(source);
        project.fails_with(&[], "--instantiate 'fill<..>'");
        project.fails_with(&["--instantiate", "fill<float>"], "cannot instantiate `fill<float>`");
        let code = translated(
            source,
            &["--instantiate", "fill<float, 3>", "--instantiate", "fill<char, 4>"],
        );
        assert!(
            code.contains("fn fill_f32_3(x: &Scatter<f32>)") && code.contains("fn fill_i8_4("),
            "{code}"
        );
        let code = translated(
            format!("{source}void f(Unknown u) {{ fill<long, 5><<<1, 1>>>(u.data); }}"),
            &[],
        );
        assert!(code.contains("fn fill_i64_5("), "{code}");
    }

    #[test]
    #[ignore = "needs clang"]
    fn the_glue_finds_an_instance_of_a_generic_kernel() {
        let project = Project::new("template <int N> __global__ void fill(int* x) { *x = N; }");
        project.succeeds(&["--glue", "--instantiate", "fill<3>", "--instantiate", "fill<4>"]);
        assert_has(
            &project.0.read("out/src/k.rs"),
            &["n3 = <3>,", "fn fill<const N: i32>(", "n4 as fill_4"],
        );
        assert_has(
            &project.0.read("out/glue/table.h"),
            &[r#"{"fill_3", "_Z4fillILi3EEvPi", &out_k_fill_n3,"#],
        );
    }

    #[test]
    #[ignore = "needs clang"]
    fn nvccs_flags_choose_the_policy() {
        let source = "__global__ void k(float a, float* x) { *x = sinf(a) * SCALE + a / *x; }";
        for (flags, part) in [
            ("", "#[gpu_math(contract)]"),
            ("--fmad=false --ftz=true", "#[gpu_math(ftz)]"),
            ("--fmad=false --math cuda", "#[gpu_math(math = \"cuda\")]"),
            ("--use_fast_math", "#[gpu_math(ftz, contract, math = \"fast\")]"),
            ("--prec-div=false", "fast::div_full::<policy::Rn>(a, x.get(0))"),
        ] {
            let code = translated(
                source,
                &Vec::from_iter(flags.split_whitespace().chain(["-DSCALE=2.5f"])),
            );
            assert!(
                code.contains(part) && code.contains("const SCALE: f32 = 2.5;"),
                "{flags}: {code}"
            );
        }
    }

    #[test]
    #[ignore = "needs clang"]
    fn the_standard_decides_which_side_of_an_overloaded_assignment_comes_first() {
        let source = "struct S { int v; __device__ void operator=(int k) { v = k; } };\n\
            __device__ int left(int& n) { return n++; }\n\
            __device__ int right(int& n) { return n--; }\n\
            __global__ void k(S* y, int n) { y[left(n)] = right(n); }";
        for (standard, is_left_first) in [("-std=c++14", true), ("-std=c++17", false)] {
            let code = translated(source, &[standard]);
            let place = |call| code.find(call).unwrap_or_else(|| panic!("no {call} in {code}"));
            assert_eq!(place("left(&mut n)") < place("right(&mut n)"), is_left_first, "{code}");
        }
    }

    #[test]
    #[ignore = "needs clang"]
    fn only_force_overwrites() {
        let project = Project::new(SCALE);
        project.succeeds(&[]);
        project.0.write("out/src/k.rs", "edited");
        project.fails_with(&[], "pass --force");
        assert_eq!(project.0.read("out/src/k.rs"), "edited");
        project.succeeds(&["--force"]);
        assert!(project.0.read("out/src/k.rs").contains("fn scale"));
    }

    #[test]
    #[ignore = "needs clang"]
    fn files_past_the_limits_are_refused() {
        Project::new(SCALE.repeat(70_000)).fails_with(&[], "larger than 4 MiB");
        let deep = format!("__global__ void k(int* x) {{ *x = 1{}; }}", " + 1".repeat(1100));
        Project::new(deep).fails_with(&[], "more than 1000 levels deep");
        let wide = "struct Wide { int x[1089]; };\n__global__ void k(Wide w) {}";
        Project::new(wide).fails_with(&[], "more than 4352 bytes");
        let tuple =
            "#include <tuple>\n__global__ void k(std::tuple<int, char>* t) { std::get<0>(*t)++; }";
        Project::new(tuple).fails_with(&[], "a `tuple` that the host passes");
        Project::new("int main() {}").fails_with(&[], "no `__global__` function was found");
    }

    #[test]
    #[ignore = "needs clang"]
    fn verify_lists_every_argument() {
        let project = Project::new(
            "struct P { int n; float* data; };\n__constant__ float c[2];\n__global__ void k(P p) { p.data[p.n] = c[1]; }",
        );
        let library = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
        project.succeeds(&["--verify", "--fmad=false", "--gpu-math-path", library]);
        let plan = project.0.read("out/verify.toml");
        for part in [
            "\"--fmad=false\"",
            "kernel = \"k::k\"",
            "\"p.n\" = 128",
            "\"p.data\" = { length",
            "c = { range",
        ] {
            assert!(plan.contains(part), "{part} is not in {plan}");
        }
        assert!(project.0.read("out/examples/verify/main.rs").contains("out::k::k::PTX"));
        assert!(project.0.read("out/Cargo.toml").contains("runtime\""));
    }

    #[test]
    #[ignore = "needs clang"]
    fn what_cannot_be_kept_is_refused() {
        let cases = [
            ("int* p = new int[n]; *y = *p;", "the size is known to be at most"),
            (
                "__shared__ int* s; int* p = new int[4]; s = p; *y = *s;",
                "is never stored or changed",
            ),
            ("int* p = (int*)malloc(8); atomicAdd(&p[1], 1);", "is never stored or changed"),
            ("asm(\"addc.u32 %0, %0, 1;\" : \"+r\"(*y));", "a carry from one `asm` statement"),
            ("asm(\"red.sys.add.s32 [%0], 1;\" :: \"l\"(y));", "`atom.sys.add.s32` in inline PTX"),
            ("asm(\"{ .reg .b32 t; { .reg .b32 t; } }\");", "two registers of one name"),
            (
                "__shared__ __align__(128) int s[4]; *y = __cvta_generic_to_shared(s);",
                "aligned to more",
            ),
            ("struct { char c; int a : 20; } s = {}; *y = s.a;", "shares a word with another"),
            ("poll: if (*(volatile int*)y) goto poll;", "jumps back, in code with `volatile`"),
            ("if (n) goto in; up: n--; in: if (n > 4) goto up;", "into a block or a loop"),
            (
                "struct A { int a; char b; __device__ A() {} }; struct B : A { char c; } b; *y = b.c;",
                "in the padding of a base",
            ),
            ("switch (n) { case 1 ... 3: *y = 1; }", "nvcc takes only its first value"),
            ("*y = ({ if (n) return; 1; });", "that a jump leaves"),
            ("asm(\"mov.u32 %0, %smid;\" : \"=r\"(*y));", "the operand `%smid`"),
            ("asm(\"bar.sync 1;\");", "named barriers"),
            ("float x = n; cub::BlockScan<float, 64>().InclusiveSum(x, x);", "only on integers"),
            (
                "struct E {}; struct G : E {}; struct H : E { G g; char c; } h; *y = h.c;",
                "also at the start of another base or of the first field",
            ),
            (
                "struct alignas(8) E {}; struct H : E { char c; } h; *y = sizeof h;",
                "an empty base class with an alignment",
            ),
            (
                "struct E {}; struct H : E { int v; } h{(n++, E{}), 1}; *y = n;",
                "the initialiser of an empty base class",
            ),
            (
                "struct S { int v; __device__ S& put(int k) { v += k; return *this; } }; *y = S{1}.put(n++).put(n++).v;",
                "a reference into a temporary",
            ),
            ("*y = float((__int128)n);", "between a float and `__int128`"),
        ];
        let kernel = |(number, (body, _)): (usize, &(&str, &str))| {
            format!("__global__ void k{number}(int* y, int n) {{ {body} }}\n")
        };
        let kernels: String = cases.iter().enumerate().map(kernel).collect();
        let printed =
            fails(&mut Project::new(format!("#include <cub/cub.cuh>\n{kernels}")).command(&[]));
        for (number, (_, reason)) in cases.iter().enumerate() {
            let line = printed.lines().find(|it| it.contains(&format!("refused `k{number}`")));
            assert!(line.is_some_and(|it| it.contains(reason)), "{number}: {printed}");
        }
    }
}
