//! Rust names for symbols. A crate's name can be trusted: see `identity.rs`.

use gpu_math_protocol::paths::{
    BYTEMUCK, DISPATCH, INTRINSICS, NARROW, NARROW_OPERATIONS, POLICY, RUNTIME, TYPEID,
};

use crate::llvm::Value;

/// Without hashes. A symbol that Rust did not mangle is unchanged.
pub fn demangled(global: Value) -> String {
    format!("{:#}", rustc_demangle::demangle(&global.name()))
}

/// [`demangled`], if Rust mangled it. Reading a symbol is slow, and this reads it once.
pub fn rust_name(global: Value) -> Option<String> {
    rustc_demangle::try_demangle(&global.name()).ok().map(|name| format!("{name:#}"))
}

pub fn is_rust(global: Value) -> bool {
    rustc_demangle::try_demangle(&global.name()).is_ok()
}

/// Whether `path` is in `module`. A demangled method counts if its type or its trait is.
pub fn is_in(path: &str, module: &str) -> bool {
    let starts = |path: &str| within(path, module).is_some();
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
    is_standard(crate_name) || matches!(crate_name, RUNTIME | INTRINSICS | BYTEMUCK)
}

/// Whether this is what the macros expand to, or a narrow float's operator or method. Either folds
/// away and leaves an operation.
pub fn is_dispatch(path: &str) -> bool {
    [DISPATCH, POLICY, TYPEID].iter().any(|module| is_in(path, module))
        || is_in(path, NARROW) && !is_in(path, NARROW_OPERATIONS)
}

/// Whether this is one of our operations, which say how they round.
pub fn is_operation(path: &str) -> bool {
    is_in(path, INTRINSICS) && !is_dispatch(path)
}

/// The rest of a path from debug information, if it is in `module`.
pub fn within<'p>(path: &'p str, module: &str) -> Option<&'p str> {
    path.strip_prefix(module)?.strip_prefix("::")
}

/// The last name in a path.
pub fn last_name(path: &str) -> &str {
    path.rsplit("::").next().unwrap_or(path)
}
