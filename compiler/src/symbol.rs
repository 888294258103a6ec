//! Rust names for symbols.

use crate::llvm::Value;

/// Without hashes. A symbol that Rust did not mangle is unchanged.
pub fn demangled(global: Value) -> String {
    format!("{:#}", rustc_demangle::demangle(&global.name()))
}

pub fn is_rust(global: Value) -> bool {
    rustc_demangle::try_demangle(&global.name()).is_ok()
}

/// Whether `path` is in `module`. A demangled method counts if its type or its trait is.
pub fn is_in(path: &str, module: &str) -> bool {
    let starts = |path: &str| path.strip_prefix(module).is_some_and(|rest| rest.starts_with("::"));
    match path.strip_prefix('<') {
        None => starts(path),
        // A primitive type's inherent methods are in `core`.
        Some(rest) if !rest.split(">::").next().unwrap_or(rest).contains("::") => module == "core",
        Some(rest) => {
            starts(rest.trim_start_matches(['<', '&'])) || rest.split(" as ").skip(1).any(starts)
        }
    }
}

/// The crate at the start of a path from debug information.
pub fn crate_of(path: &str) -> &str {
    path.split("::").next().unwrap_or(path)
}

pub fn is_standard(crate_name: &str) -> bool {
    matches!(crate_name, "core" | "alloc" | "std" | "std_detect")
}

/// Whether this is ours or Rust's own, and so not code that the user could change.
pub fn is_library(crate_name: &str) -> bool {
    is_standard(crate_name) || matches!(crate_name, "gpu_math" | "gpu_math_intrinsics" | "bytemuck")
}
