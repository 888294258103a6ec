//! Flags, macros and spellings as builds have them.

use super::*;

/// A kernel that translates only if the preprocessor finds `condition` true.
fn requiring(condition: &str) -> String {
    format!("#if !({condition})\n#error it is false\n#endif\n{SCALE}")
}

#[test]
#[ignore = "needs clang"]
fn the_macros_are_nvccs() {
    let default = "!defined(__clang__) && !defined(__CUDA__) && __GNUC__ >= 5 && __NVCC__ \
        && __CUDA_ARCH_LIST__ == 750 && !defined(CUDA_VERSION) && !defined(__CUDACC_RDC__)";
    translated(requiring(default), &[]);
    let project = Project::new(requiring(
        "__CUDA_ARCH__ == 900 && defined(__CUDA_ARCH_FEAT_SM90_ALL) && __CUDACC_RDC__ && __OPTIMIZE__ \
         && __cplusplus == 202002L && FIRST == 7 && A && B == 2 && HOST && PAIR(1, 2) == 3",
    ));
    project.0.write("system/first.h", "#define FIRST 7\n");
    let flags = "-gencode arch=compute_80,code=sm_80 -gencode=arch=compute_90a,code=[sm_90a,compute_90a] \
        -O3 -std=c++20 -isystem system -include first.h -DA,B=2 -DPAIR(a,b)=a+b -rdc=true -lineinfo \
        -Xcompiler -fPIC,-DHOST -Xptxas -O0 -lcuda";
    project.succeeds(&Vec::from_iter(flags.split_whitespace()));
}

#[test]
#[ignore = "needs clang"]
fn char_has_the_hosts_sign() {
    let source = "__global__ void k(char c, signed char s, int* y) { *y = c + s + CHAR_MAX; }";
    for (flags, parts) in [
        (["-target-dir", "x86_64-linux"], ["c: i8, s: i8", "127"]),
        (["-target-dir", "sbsa-linux"], ["c: u8, s: i8", "255"]),
        (["-Xcompiler", "-funsigned-char"], ["c: u8, s: i8", "255"]),
    ] {
        assert_has(&translated(source, &flags), &parts);
    }
}

#[test]
#[ignore = "needs clang"]
fn code_for_another_gpu_is_noted() {
    let project = Project::new(format!(
        "#if __CUDA_ARCH__ >= 800\n#define AMPERE\n#endif\n\
         __global__ void k(int* y) {{\n#ifdef AMPERE\n*y = 1;\n#endif\n}}\n{SCALE}"
    ));
    let printed = project.succeeds(&[]);
    assert_has(&printed, &["k.cu:4: note: `k` has other code for sm_80"]);
    assert!(!printed.contains("`scale`"), "{printed}");
}

#[test]
#[ignore = "needs clang"]
fn windows_and_formatters_make_no_difference() {
    let project = Project::new(
        "#include \"sub\\outer.cuh\"\nvoid f(int* y) { k << <1,\n 1 >> > (y); }\n\
         __global__ void text() { printf(\"<< <1>> >(\"); }",
    );
    project.0.write(
        "sub/outer.cuh",
        "#include \"..\\sub\\inner.cuh\"\nvoid g(long* y) { k<long> << <1, 1>> >(y); }",
    );
    project.0.write("sub/inner.cuh", "template <class T> __global__ void k(T* y) { *y = 1; }");
    project.succeeds(&[]);
    assert_has(&project.0.read("out/src/k.rs"), &["fn k_i32(", "fn k_i64(", "<< <1>> >("]);
}

#[test]
#[ignore = "needs clang"]
fn hip_is_cuda() {
    let code = translated(
        "#include <hip/hip_runtime.h>\n\
         template <class T, int N> __global__ void k(T* y) { y[hipThreadIdx_x] = __fadd_rz(*y, N); }\n\
         void f(float* y, hipStream_t s) { hipLaunchKernelGGL(HIP_KERNEL_NAME(k<float, 2>), 1, 1, 0, s, y); }",
        &[],
    );
    assert_has(&code, &["fn k_f32_2(", "rounding = \"rz\"", "thread_idx_x()"]);
}

#[test]
#[ignore = "needs clang"]
fn a_database_gives_each_file_its_flags() {
    let project =
        Project::new("#include <size.h>\n__global__ void k(float* y) { *y = *y * SIZE + GAIN; }");
    project.0.write("my include/size.h", "#define SIZE 3\n").write("other.cu", SCALE);
    project.0.write("build/includes.rsp", "-I\"../my include\"\r\n");
    let entries = serde_json::json!([
        { "directory": ".", "file": "../k.cu", "command": "ccache nvcc -forward-unknown-to-host-compiler \
            \"-DGAIN=(1 + 4)\" --options-file includes.rsp -arch=native --ftz=true -Wall -x cu -c ../k.cu -o k.o" },
        { "directory": project.0.path(""), "file": "other.cu", "arguments": ["nvcc", "-c", "other.cu"] },
        { "directory": ".", "file": "../main.cpp", "command": "c++ -std=c++23 -c ../main.cpp" },
    ]);
    project.0.write("build/compile_commands.json", &entries.to_string());
    project.fails_with(&["-p", "build"], "name the GPU");
    assert_has(&project.succeeds(&["-p", "build", "-arch", "sm_80"]), &["translated 1 of 1"]);
    let program = env!("CARGO_BIN_EXE_cargo-gpu-math");
    let line = "migrate build/compile_commands.json -o all -arch sm_80 -fmad=false";
    succeeds(&mut project.0.command(program, line));
    assert_has(
        &project.0.read("all/src/k.rs"),
        &["#[gpu_math(ftz)]", "SIZE: i32 = 3", "GAIN: i32 = 1 + 4"],
    );
    assert_has(&project.0.read("all/src/other.rs"), &["#[gpu_math]\n"]);
}

#[test]
#[ignore = "needs clang"]
fn a_device_function_may_be_in_another_file() {
    let project = Project::new(
        "#define LIMIT 1\n__device__ int far(int), limited();\nstatic __device__ int own(int x) { return x + 11; }\n\
         __global__ void k(int* y) { *y = far(own(*y)); }\n__global__ void changed(int* y) { *y = limited(); }",
    );
    project.0.write(
        "b.cu",
        &format!(
            "#ifndef LIMIT\n#define LIMIT 2\n#endif\n__device__ int limited() {{ return LIMIT; }}\n\
             __device__ int farther(int);\nstatic __device__ int own(int x) {{ return x + 22; }}\n\
             __device__ int far(int x) {{ return farther(own(x)); }}\n{SCALE}"
        ),
    );
    project.0.write("c.cu", "__device__ int farther(int x) { return x + 33; }");
    project.fails_with(&[], "none of the given files defines it");
    let printed = fails(&mut project.command(&["b.cu", "c.cu"]));
    assert_has(&printed, &["b.cu:4: refused `changed`: a macro or a name", "translated 2 of 3"]);
    let code = project.0.read("out/src/k.rs");
    assert_has(
        &code,
        &["x + 11", "x + 22", "x + 33", "farther(own_of_file1(x))", "far(own(y.get(0)))"],
    );
    assert!(!code.contains("fn scale"), "{code}");
}
