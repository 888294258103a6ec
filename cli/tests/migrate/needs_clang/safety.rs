//! A kernel is safe only where that keeps its meaning, and otherwise says why it is not.

use super::*;

const HELPERS: &str = "__device__ void back(int& j) { j--; }\n\
    __device__ int at(const int* p, int j) { return p[j]; }\n\
    __device__ int* later() { extern __shared__ int w[]; return w + 1; }\n\
    __device__ void meet(int j) { if (j < 9) __syncthreads(); }\n\
    __device__ int apply(int (*f)(const int*, int), const int* p) { return f(p, -1); }\n\
    __device__ void both(int& a, int& b) { a = 1; b = 2; }\n\
    __device__ void before(int& r) { (&r)[-1] = 0; }\n\
    __device__ int total(const int* p) { __shared__ int s; return s += *p; }\n";

/// Not a reason, but a part of the signature.
const HALO: &str = "_start: usize";
const UNSET: &str = "may read a large array before writing it";
const BARRIER: &str = "may skip a barrier";

/// The body of a kernel, and a part of the reason why it is `unsafe`.
const CASES: &[(&str, &str)] = &[
    ("*y = x[i + 1];", ""),
    ("for (int j = 0; j < n; j++) *y += x[i * n + j];", ""),
    ("if (i >= n) return; *y = x[i + n];", ""),
    ("*y = x[threadIdx.x - 1];", ""),
    ("if (i > 0) *y = x[i - 1];", ""),
    ("*y = at(x + i, 2);", ""),
    ("if (i > 0) *y = x[i - 2];", HALO),
    ("if (i >= 0) *y = x[i - 1];", HALO),
    ("*y = x[i - 1];", HALO),
    ("*y = x[i + n];", HALO),
    ("if (i < n) *y = 0; else *y = x[n];", HALO),
    ("int j = threadIdx.x - 1; *y = x[j];", HALO),
    ("size_t j = i; *y = x[j - 1];", HALO),
    ("for (int j = -1; j < 2; j++) *y += x[i + j];", HALO),
    ("int j = i; for (int r = 0; r < 2; r++) { int k = j; *y += x[k]; j--; }", HALO),
    ("*y = x[*y];", HALO),
    ("*y = at(x, -1);", HALO),
    ("const int* p = x + i; p--; *y = *p;", HALO),
    ("atomicAdd(y - 1, 1);", HALO),
    ("int j = 0; back(j); *y = x[j];", HALO),
    ("before(y[i]);", HALO),
    ("*y = apply(at, x);", HALO),
    ("int& r = y[i]; (&r)[n] = 0;", HALO),
    ("*y = ((const short*)x)[i - 1];", HALO),
    ("const int* p = y; if (n) p = x; *y = p[-1];", HALO),
    ("*y = ((const int2*)x + i)->y;", ""),
    ("both(y[0], y[0]);", ""),
    ("both(i, n); *y = i;", ""),
    ("both(n, n);", "two references to one variable"),
    ("int a[2]; both(a[0], a[i]);", "two references to one variable"),
    ("int* p = &n; *y = *p;", "the address of a variable"),
    ("*y = total(&i) + total(y);", "pointers of two kinds"),
    ("atomicAdd((int*)((char*)y + ((size_t)y & 2)), 1);", "the address of an atomic"),
    ("int a[300]; for (int j = 0; j < 300; j++) a[j] = j; *y = a[n];", ""),
    (
        "int a[300]; for (int j = 0; j < n; j++) a[j] = j; for (int j = 0; j < n; j++) *y += a[j];",
        "",
    ),
    ("int a[300], h = 0; a[h++] = 1; *y = a[h - 1];", ""),
    ("int a[300]; *y = a[n];", UNSET),
    ("int a[300]; for (int j = 0; j < 299; j++) a[j] = j; *y = a[n];", UNSET),
    ("int a[300]; for (int j = 1; j < 300; j++) a[j] = j; *y = a[n];", UNSET),
    ("int a[300]; for (int j = 0; j < 300; j++) a[j] += j;", UNSET),
    (
        "int a[300]; for (int j = 0; j < 300; j++) { if (j == n) break; a[j] = j; } *y = a[9];",
        UNSET,
    ),
    ("int a[300]; if (n) for (int j = 0; j < 300; j++) a[j] = j; *y = a[9];", UNSET),
    (
        "int a[300]; for (int j = 0; j < n; j++) a[j] = j; n++; for (int j = 0; j < n; j++) *y += a[j];",
        UNSET,
    ),
    ("int a[300], h = 0; a[h++] = 1; h++; *y = a[--h];", UNSET),
    ("int a[300], h = 1; a[h++] = 1; h--; *y = a[--h];", UNSET),
    ("for (int j = 0; j < n; j++) { if (i < j) *y = j; __syncthreads(); }", ""),
    ("if (blockIdx.x > 3) return; meet(n); if (i > 3) return; *y = 1;", ""),
    ("if (i >= n) return; __syncthreads();", BARRIER),
    ("for (int j = i; j < n; j += 32) __syncthreads();", BARRIER),
    ("for (int j = 0; j < n; j++) { __syncthreads(); if (x[i] == j) break; }", BARRIER),
    ("int j = 0; if (i == 0) j = 9; meet(j);", BARRIER),
    ("int a[1] = {}; a[0] = i; meet(a[0]);", BARRIER),
    ("if (x) *y = 1;", ""),
    ("*(char*)y = 1;", ""),
    ("*y = at(&i, 1);", "the address of a variable"),
    ("__shared__ int2 s[2]; s[0].x = 1;", ""),
    ("__shared__ volatile int s[2]; s[0] = 1;", ""),
    ("volatile int j = 1; *y = j;", "volatile"),
    ("extern __shared__ char s[]; *y = ((int*)s)[i];", ""),
    ("extern __shared__ char s[]; *y = *(int*)(s + 4);", ""),
    ("__shared__ char s[8]; *y = *(int*)s;", ""),
    ("*y = *later();", ""),
    ("__shared__ int* s; *y = 1;", "other than numbers"),
];

fn project() -> Project {
    let kernel = |(number, (body, _)): (usize, &(&str, &str))| {
        format!(
            "__global__ void k{number}(const int* __restrict__ x, int* y, int n) {{ int i = threadIdx.x; {body} }}\n"
        )
    };
    Project::new(HELPERS.to_owned() + &String::from_iter(CASES.iter().enumerate().map(kernel)))
}

#[test]
#[ignore = "needs clang"]
fn each_unsafe_kernel_has_its_reason() {
    let project = project();
    project.succeeds(&["--json", "summary.json"]);
    let summary: Value = serde_json::from_str(&project.0.read("summary.json")).unwrap();
    let code = project.0.read("out/src/k.rs");
    for (number, (body, reason)) in CASES.iter().enumerate() {
        let given =
            summary["files"][0]["kernels"][number]["why_unsafe"].as_str().unwrap_or_default();
        let signature =
            code.split(&format!("fn k{number}(")).nth(1).unwrap().split('{').next().unwrap();
        let is_safe = code.contains(&format!("pub fn k{number}("));
        assert_eq!(is_safe, ["", HALO].contains(reason), "{body}: {given}");
        assert!(is_safe || given.contains(reason) && code.contains(given), "{body}: {given}");
        assert_eq!(signature.contains(HALO), *reason == HALO, "{body}: {signature}");
    }
}

#[test]
#[ignore = "needs clang"]
fn each_pointer_that_may_reach_back_has_a_start() {
    let source = "template <class I> __global__ void k(const int* a, const int* b, int* y, I n) {\
        const int* p = *y ? a : b; *y = p[n]; }";
    let flags = ["--instantiate", "k<int>", "--instantiate", "k<unsigned>"];
    let code = translated(source, &flags);
    let counts = ["a_start: usize", "b_start: usize", "y_start"].map(|it| code.matches(it).count());
    assert_eq!(counts, [2, 2, 0], "{code}");
    let glued = translated(source, &[&flags[..], &["--glue"]].concat());
    assert_has(&glued, &["pub unsafe fn k_u32(a: *const i32", "an index may be negative"]);
}

#[test]
#[ignore = "needs clang"]
fn a_pointer_that_loses_its_const_is_no_slice() {
    let source = "__device__ void set(const int* p) { *(int*)p = 1; }\n\
        __global__ void k(const int* __restrict__ x) { set(x); }";
    assert_has(&translated(source, &[]), &["pub fn k(x: &Scatter<i32>)"]);
}

#[test]
#[ignore = "needs clang"]
fn a_buffer_that_a_stored_pointer_may_write_is_no_slice() {
    let source = "__device__ int* far;\n\
        __global__ void alone(const int* x, float* y) { y[0] = x[0]; }\n\
        __global__ void listed(const int* x, int* const* y) { y[0][0] = x[0]; }\n\
        __global__ void global(const int* x) { *far = x[0]; }";
    assert_has(
        &translated(source, &[]),
        &["fn alone(x: &[i32]", "fn listed(x: *const i32", "fn global(x: *const i32"],
    );
}

#[test]
#[ignore = "needs clang"]
fn flags_make_more_kernels_safe_or_none() {
    let source = "__global__ void k(const int* x, int* y, int n) { *y = x[n]; }";
    assert_has(
        &translated(source, &["--no-halos", "--restrict"]),
        &["pub fn k(x: &[i32], y: &Scatter<i32>"],
    );
    assert_has(&translated(SCALE, &["--raw-pointers"]), &["pub unsafe fn scale(x: *mut f32)"]);
    assert_has(
        &translated(source, &["--no-halos", "--restrict", "--raw-pointers"]),
        &["(x: &[i32], y: *mut i32", "*y = *x.as_ptr().at(n);"],
    );
}
