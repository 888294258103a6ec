//! A C header with the PTX of any crate's kernels.

use std::fmt::Write;

const START: &str = "\
// Written by `cargo gpu-math header`. It needs CUDA 12.8 or later.
#pragma once

#include <cuda_runtime_api.h>

#ifndef GPU_MATH_LOAD
#define GPU_MATH_LOAD
struct gpu_math_kernel {
    const char *entry, *ptx;
};

// Loads a kernel for every GPU. Call it once, and pass the result to `cudaLaunchKernel` as its function.
static inline cudaError_t gpu_math_load(const struct gpu_math_kernel *code, cudaKernel_t *kernel) {
    cudaLibrary_t library;
    cudaError_t error = cudaLibraryLoadData(&library, code->ptx, 0, 0, 0, 0, 0, 0);
    return error == cudaSuccess ? cudaLibraryGetKernel(kernel, library, code->entry) : error;
}
#endif
";

/// The name in C of the kernel with this path in Rust.
pub fn c_name(path: &str) -> String {
    let path = path.replace("::", "_");
    path.escape_default().filter(|&c| c == '_' || c.is_ascii_alphanumeric()).collect()
}

/// A literal that holds exactly `text`. A `?` is escaped, since two may start a trigraph.
pub fn c_string(text: &str) -> String {
    let byte = |byte: u8| match byte {
        b'\n' => r"\n".to_owned(),
        b'\t' => r"\t".to_owned(),
        b'"' | b'\\' | b'?' => format!("\\{}", byte as char),
        b' '..=b'~' => (byte as char).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", String::from_iter(text.bytes().map(byte)))
}

/// A header for kernels, each given by the path of its module, the name of its entry, and its PTX.
///
/// ```
/// let header = gpu_math_migrate::c_header([("app::filters", "blur", ".version 6.3\n")]);
/// assert!(header.contains("struct gpu_math_kernel app_filters_blur"));
/// ```
pub fn c_header<'k>(kernels: impl IntoIterator<Item = (&'k str, &'k str, &'k str)>) -> String {
    let mut text = START.to_owned();
    for (module, entry, ptx) in kernels {
        let lines = String::from_iter(
            ptx.split_inclusive('\n').map(|it| format!("\n    {}", c_string(it))),
        );
        let (name, entry) = (c_name(&format!("{module}::{entry}")), c_string(entry));
        // Writing to a string never fails.
        let _ =
            writeln!(text, "\nstatic const struct gpu_math_kernel {name} = {{{entry},{lines}}};");
    }
    text
}
