//! Folds the macro's dispatch away, so that only the operations which really run are left.
//!
//! Beside each of our operations the macro keeps the native one, behind a test of types. Plain
//! operations first become calls that LLVM knows nothing about, so it cannot fold them out of sight.
//! Only the dispatch and the standard library are inlined, so each policy keeps its own function.

use std::collections::{HashMap, HashSet};

use gpu_math_protocol::markers::Marker;
use gpu_math_protocol::paths::{
    CONSTANT_METHOD, CUDA, FLOAT, HOST, MARKERS, NARROW_OPERATIONS, ON_FLOAT, PRODUCTS,
};
use gpu_math_protocol::symbol;

use super::plain::{Plain, has_floats};
use super::pointers::Route;
use crate::llvm::{Builder, Module, Value};
use crate::narrow::PlainNarrow;
use crate::symbol::{crate_of, demangled, is_dispatch, is_in, is_operation, is_standard, within};
use crate::{Error, markers};

/// Starts the name of what stands for one of our functions: then come its path, a space and its symbol.
pub const OPERATION: &str = concat!(symbol!(ours), "operation ");

/// Starts the name of what stands for an operation whose result is not kept.
const REPLACED: &str = concat!(symbol!(ours), "replaced ");

const SIMPLIFY: &str = "sroa,early-cse,sccp,instcombine<no-verify-fixpoint>,simplifycfg";

/// `is_opaque` picks by their paths the functions whose bodies do not matter.
pub fn fold(
    module: &Module<'_>,
    roots: &[Value],
    is_opaque: fn(&str) -> bool,
) -> Result<(), Error> {
    let context = module.context;
    let make_opaque = |function: Value, name: &str| {
        function.rename("");
        function.replace_with(module.declare(name, function.signature()));
    };
    for marker in markers::ALL.into_iter().chain([symbol!(refused)]) {
        module.global(marker).inspect(|&function| make_opaque(function, marker));
    }
    for (function, path) in defined(module) {
        if let Some(method) = within(&path, FLOAT) {
            let plain =
                Plain::of_function(method, function.signature()).for_call_of(function, &path);
            make_opaque(function, &plain.marker(function.signature()));
        } else if let Some(narrow) = PlainNarrow::of(function, &path) {
            make_opaque(function, &Plain::of_narrow(narrow).marker(function.signature()));
        } else if is_opaque(&path) {
            make_opaque(
                function,
                &format!("{OPERATION}{path} {} {}", demangled(function), function.signature()),
            );
        }
    }
    let roots = HashSet::<&Value>::from_iter(roots);
    module.keep(|global| roots.contains(&global))?;

    let functions =
        module.functions().into_iter().map(|it| (it, it.path(context).unwrap_or_default()));
    let functions = Vec::from_iter(functions);
    let known =
        functions.iter().filter_map(|(it, path)| Some((*it, Plain::of_rust_function(*it, path)?)));
    let hider = Hider {
        module,
        known: known.collect(),
        replacers: functions
            .iter()
            .filter(|(it, path)| replaces_argument(*it, path))
            .map(|it| it.0)
            .collect(),
    };
    let mut dispatch = Vec::new();
    for (function, path) in functions.into_iter().filter(|(it, _)| !it.is_declaration()) {
        hider.hide_plain_operations(function);
        // The symbol of a function that drops a trait object names the trait.
        let drops = || {
            function
                .instructions()
                .into_iter()
                .any(|it| it.is_indirect_call() && Route::of(it).is_drop())
        };
        if is_dispatch(&path) {
            dispatch.push(function);
        } else if !is_standard(crate_of(&path)) || drops() {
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
    let is_float_operation = |call: &Value| match Plain::of_marker(*call) {
        Some(plain) => {
            has_floats(call.ty())
                || plain.is_comparison()
                || plain.is_narrow() && !plain.is_conversion()
        }
        None => {
            let name = call.callee().map(Value::name).unwrap_or_default();
            let path = name.strip_prefix(OPERATION);
            path.is_some_and(|path| has_floats(call.ty()) || is_in(path, NARROW_OPERATIONS))
        }
    };
    let declared = module.functions().into_iter().filter(|function| function.is_declaration());
    let calls = declared.flat_map(Value::calls).filter(|call| call.users().is_empty());
    let unused = Vec::from_iter(calls.filter(is_float_operation));
    unused.iter().for_each(|call| call.erase());
    !unused.is_empty()
}

fn defined(module: &Module<'_>) -> Vec<(Value, String)> {
    let functions = module.functions().into_iter().filter(|function| !function.is_declaration());
    functions
        .map(|function| (function, function.path(module.context).unwrap_or_default()))
        .collect()
}

/// Our operations, which say how they round, and our host code, which calls nothing of the user's.
pub fn is_trusted(path: &str) -> bool {
    is_operation(path) || [HOST, CUDA, PRODUCTS].iter().any(|module| is_in(path, module))
}

/// Whether const code passes this function a native result, to replace it under the policy.
fn replaces_argument(function: Value, path: &str) -> bool {
    within(path, MARKERS) == Some(Marker::Native.name())
        || path == CONSTANT_METHOD && demangled(function).ends_with(&format!("{ON_FLOAT}>"))
}

/// Turns plain operations into calls of markers.
struct Hider<'m> {
    module: &'m Module<'m>,
    /// The Rust functions that count as one operation.
    known: HashMap<Value, Plain>,
    replacers: HashSet<Value>,
}

impl Hider<'_> {
    fn hide_plain_operations(&self, function: Value) {
        let is_replacer =
            |user: &Value| user.callee().is_some_and(|it| self.replacers.contains(&it));
        let context = self.module.context;
        let is_std = |callee: Value| {
            callee.is_function()
                && callee.path(context).is_some_and(|it| is_standard(crate_of(&it)))
        };
        for instruction in function.instructions() {
            let callee = instruction.callee();
            let known = callee.and_then(|callee| self.known.get(&callee).cloned());
            let plain = known.or_else(|| Plain::of(instruction));
            let is_replaced = (plain.is_some() || callee.is_some())
                && instruction.users().iter().any(is_replacer)
                && (plain.is_some() || callee.is_some_and(is_std));
            let name = |signature| match plain.as_ref().filter(|_| !is_replaced) {
                Some(plain) => plain.marker(signature),
                None => format!("{REPLACED}{signature}"),
            };
            if plain.is_some() || is_replaced {
                Builder::replace(context, instruction, |it| self.module.declare(&name(it), it));
            }
        }
    }
}
