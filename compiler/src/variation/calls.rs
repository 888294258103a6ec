//! The calls by which a kernel can learn the launch's shape, or the bits of a float.
//!
//! Our own functions and those of `f32` make such calls too, in ways that do not show. So only the
//! user's calls count, and those that the standard library makes for the user.

use std::collections::{HashSet, VecDeque};

use gpu_math_protocol::paths;

use super::SourceLine;
use crate::audit::functions_in;
use crate::llvm::{Context, TypeKind, Value};
use crate::symbol::{crate_of, demangled, is_in, is_library, last_name};

/// The first of each kind.
#[derive(Default)]
pub struct Calls {
    pub launch_shape: Option<SourceLine>,
    pub float_bits: Option<SourceLine>,
    pub scatters: bool,
}

/// `entry` must be unoptimised, since LLVM folds away what only moves bits.
pub fn find(context: &Context, entry: Value) -> Calls {
    let mut calls = Calls::default();
    let mut seen = HashSet::from([(entry, true)]);
    let mut queue = VecDeque::from([(entry, true, SourceLine::default())]);
    while let Some((function, counts, caller)) = queue.pop_front() {
        for instruction in function.instructions() {
            let at = || SourceLine::of(context, instruction).unwrap_or_else(|| caller.clone());
            if counts && transmutes_float(instruction) {
                calls.float_bits.get_or_insert_with(at);
            }
            let mut callees = Vec::new();
            functions_in(instruction, &mut HashSet::new(), &mut callees);
            for callee in callees {
                let path = callee.path(context).unwrap_or_default();
                if counts && shows_the_shape(&path) {
                    calls.launch_shape.get_or_insert_with(at);
                }
                if counts && shows_float_bits(callee, &path) {
                    calls.float_bits.get_or_insert_with(at);
                }
                calls.scatters |= is_in(&path, paths::SCATTER) && last_name(&path) == "set";
                let counts = !is_library(crate_of(&path)) || counts && !is_trusted(&path);
                if seen.insert((callee, counts)) {
                    queue.push_back((callee, counts, at()));
                }
            }
        }
    }
    calls
}

fn is_in_any<const N: usize>(path: &str, modules: [&str; N]) -> bool {
    modules.iter().any(|module| is_in(path, module))
}

fn is_trusted(path: &str) -> bool {
    is_in_any(
        path,
        [paths::INTRINSICS, paths::BYTEMUCK, "core::f32", "core::f64", "std::f32", "std::f64"],
    ) || is_in(path, paths::RUNTIME) && !is_in(path, paths::CUDA_C)
}

fn shows_the_shape(path: &str) -> bool {
    let only_orders = last_name(path) == "sync_threads" || last_name(path).ends_with("_fence");
    is_in_any(path, [paths::THREAD, paths::BLOCK, paths::WARP, paths::SHARED, paths::HARDWARE])
        && !only_orders
        && last_name(path) != "print"
        || is_in(path, paths::EXACT_IN_KERNEL) && last_name(path) == "block_sum"
}

fn shows_float_bits(function: Value, path: &str) -> bool {
    const METHODS: [&str; 8] = [
        "to_bits",
        "to_be_bytes",
        "to_le_bytes",
        "to_ne_bytes",
        "total_cmp",
        "is_sign_negative",
        "is_sign_positive",
        "copysign",
    ];
    const INTRINSICS: [&str; 8] = [
        "float_as_int",
        "float_as_uint",
        "double_as_longlong",
        "double2hiint",
        "double2loint",
        "copysignf",
        "signbitf",
        "signbit",
    ];
    const OF_ROUNDED: [&str; 5] =
        ["signbit", "is_negative", "is_positive", "integer_decode", "ulps_eq"];
    match crate_of(path) {
        paths::RUNTIME if is_in(path, paths::ROUNDED) => {
            METHODS.contains(&last_name(path)) || OF_ROUNDED.contains(&last_name(path))
        }
        "core" | "std" => is_trusted(path) && METHODS.contains(&last_name(path)),
        paths::INTRINSICS => {
            INTRINSICS.contains(&last_name(path)) || METHODS.contains(&last_name(path))
        }
        // A type with a path may be a struct of floats.
        paths::BYTEMUCK if last_name(path) != "zeroed" => demangled(function)
            .split_once("::<")
            .is_some_and(|(_, types)| ["f32", "f64", "::"].iter().any(|part| types.contains(part))),
        _ => false,
    }
}

fn transmutes_float(instruction: Value) -> bool {
    instruction.is_bit_cast()
        && matches!(instruction.operands()[0].ty().kind(), TypeKind::F32 | TypeKind::F64)
}
