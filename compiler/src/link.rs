//! Gathers a target's kernels and annotated functions, and all that they reach, in one module.

use std::collections::HashSet;

use crate::Error;
use crate::abi::Entry;
use crate::audit;
use crate::library::Library;
use crate::llvm::{Context, Module, Value};
use crate::lower::builtins;

const HOST_ATTRIBUTES: [&str; 7] = [
    "target-cpu",
    "target-features",
    "tune-cpu",
    "probe-stack",
    "frame-pointer",
    "uwtable",
    "nonlazybind",
];

/// Lists every function whose address the target takes.
pub const POINTEES: &str = "gpu_math.pointees";

/// With `has_pointees`, the module also holds [`POINTEES`], which may reach much of the host's code.
pub fn link<'c>(
    context: &'c Context,
    target: &[u8],
    dependencies: &'c [Library],
    has_pointees: bool,
) -> Result<Module<'c>, Error> {
    let module = Module::parse(context, target)?;
    let entries = Entry::all_in(&module);
    let mut roots = HashSet::<Value>::from_iter(audit::annotated(&module));
    roots.extend(entries.iter().flat_map(|entry| entry.symbols(&module)));
    // Nothing else would keep a declaration until it is linked.
    let mut hold = |name, functions: &[Value]| {
        let list = context.pointer().constant_array(functions);
        let variable = module.add_variable(name, list.ty(), 0);
        variable.set_initializer(Some(list));
        roots.insert(variable);
    };
    if has_pointees {
        hold(POINTEES, &audit::address_taken(&module));
    }
    if !entries.is_empty() {
        hold("gpu_math.builtins", &builtins::declare_all(&module));
    }
    module.keep(|global| roots.contains(&global))?;
    link_needed(&module, dependencies, |_| true)?;
    Ok(module)
}

/// Links libraries until none defines a symbol that `module` lacks and `is_wanted` picks.
///
/// Cargo overlaps a crate with those that use it, so their order is only nearly that of dependence.
pub fn link_needed<'c>(
    module: &Module<'c>,
    libraries: &'c [Library],
    is_wanted: fn(Value) -> bool,
) -> Result<(), Error> {
    let mut parsed = Vec::from_iter(libraries.iter().map(|_| None));
    'again: loop {
        let missing =
            module.globals().filter(|&global| global.is_declaration() && is_wanted(global));
        let missing = Vec::from_iter(missing.map(Value::name));
        for (library, slot) in libraries.iter().zip(&mut parsed).rev() {
            let mut candidates =
                missing.iter().filter(|symbol| library.may_define(symbol)).peekable();
            if candidates.peek().is_none() || library.bitcode()?.is_empty() {
                continue;
            }
            let bitcode = library.bitcode()?;
            let source =
                slot.take().map_or_else(|| Module::parse_lazily(module.context, bitcode), Ok)?;
            let is_exported = |global: Value| !global.is_declaration() && !global.is_internal();
            if candidates.any(|symbol| source.global(symbol).is_some_and(is_exported)) {
                module.link(source)?;
                continue 'again;
            }
            *slot = Some(source);
        }
        break;
    }
    module.resolve_aliases();
    // Neither the GPU nor the audit follows unwinding.
    module.run("function(lower-invoke,unreachableblockelim)")?;
    for function in module.functions() {
        function.clear_personality();
        HOST_ATTRIBUTES.iter().for_each(|attribute| function.remove_attribute(attribute));
    }
    Ok(())
}
