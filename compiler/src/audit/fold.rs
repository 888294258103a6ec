//! Folds the macro's dispatch away, so that only the operations which really run are left.
//!
//! Beside each of our operations the macro keeps the native one, behind a test of types. Plain
//! operations first become calls that LLVM knows nothing about, so it cannot fold them out of sight.
//! Only the dispatch and the standard library are inlined, so each policy keeps its own function.

use std::collections::HashSet;

use super::plain::{Plain, has_floats};
use super::scope::{ENTER, LEAVE, REFUSED, SCOPE};
use crate::Error;
use crate::llvm::{Builder, Module, Value};
use crate::symbol::{crate_of, demangled, is_in, is_standard};

/// Starts the name of what stands for one of our functions: then come its path, a space and its symbol.
pub const OPERATION: &str = "gpu_math.operation ";

const SIMPLIFY: &str = "sroa,early-cse,sccp,instcombine<no-verify-fixpoint>,simplifycfg";

pub fn fold(module: &Module<'_>, roots: &[Value]) -> Result<(), Error> {
    let context = module.context;
    let make_opaque = |function: Value, name: &str| {
        function.rename("");
        function.replace_with(module.declare(name, function.signature()));
    };
    for marker in [SCOPE, ENTER, LEAVE, REFUSED] {
        module.global(marker).inspect(|&function| make_opaque(function, marker));
    }
    for (function, path) in defined(module) {
        if let Some(method) = path.strip_prefix("gpu_math_intrinsics::dispatch::float::Float::") {
            make_opaque(
                function,
                &Plain::of_function(method, function.signature()).marker(function.signature()),
            );
        } else if is_trusted(&path) {
            make_opaque(
                function,
                &format!("{OPERATION}{path} {} {}", demangled(function), function.signature()),
            );
        }
    }
    let roots = HashSet::<&Value>::from_iter(roots);
    module.keep(|global| roots.contains(&global))?;

    let mut dispatch = Vec::new();
    for (function, path) in defined(module) {
        hide_plain_operations(module, function);
        if is_dispatch(&path) {
            dispatch.push(function);
        } else if !is_standard(crate_of(&path)) {
            function.set_inlined(context, false);
        }
    }
    dispatch.into_iter().for_each(|function| function.set_inlined(context, true));
    // Comparing types takes a call through a vtable.
    module.run(&format!("cgscc(devirt<4>(inline,function({SIMPLIFY})))"))?;
    // Comparisons, const code and `contract` compute the native result too, and then drop it.
    while remove_unused(module) {
        module.run(&format!("function({SIMPLIFY})"))?;
    }
    Ok(())
}

/// Removes the float operations and comparisons that nothing uses, and says whether there were any.
fn remove_unused(module: &Module<'_>) -> bool {
    let is_operation = |call: &Value| match Plain::of_marker(*call) {
        Some(plain) => has_floats(call.ty()) || plain.is_comparison(),
        None => {
            has_floats(call.ty())
                && call.callee().is_some_and(|callee| callee.name().starts_with(OPERATION))
        }
    };
    let declared = module.functions().into_iter().filter(|function| function.is_declaration());
    let calls = declared.flat_map(Value::calls).filter(|call| call.users().is_empty());
    let unused = Vec::from_iter(calls.filter(is_operation));
    unused.iter().for_each(|call| call.erase());
    !unused.is_empty()
}

fn defined(module: &Module<'_>) -> Vec<(Value, String)> {
    let functions = module.functions().into_iter().filter(|function| !function.is_declaration());
    functions
        .map(|function| (function, function.path(module.context).unwrap_or_default()))
        .collect()
}

fn is_dispatch(path: &str) -> bool {
    ["gpu_math_intrinsics::dispatch", "gpu_math_intrinsics::policy", "typeid"]
        .iter()
        .any(|each| is_in(path, each))
}

/// Our operations, which say how they round, and our host code, which calls nothing of the user's.
fn is_trusted(path: &str) -> bool {
    !is_dispatch(path)
        && ["gpu_math_intrinsics", "gpu_math::host"].iter().any(|each| is_in(path, each))
}

fn hide_plain_operations(module: &Module<'_>, function: Value) {
    for instruction in function.instructions() {
        let Some(plain) = Plain::of(instruction) else { continue };
        let marker = |signature| module.declare(&plain.marker(signature), signature);
        Builder::replace(module.context, instruction, marker);
    }
}
