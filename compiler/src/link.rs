//! Gathers a target's kernels and annotated functions, and all that they reach, in one module.

use std::collections::HashSet;

use gpu_math_protocol::symbol;

use crate::abi::Entry;
use crate::library::Library;
use crate::llvm::{Attribute, Module, Place, Value};
use crate::{Error, Toolchain, builtins, portable};

/// Starts the names of the variables that [`hold`] makes.
pub const HELD: &str = concat!(symbol!(ours), "held");

const HOST_ATTRIBUTES: [&str; 7] = [
    "target-cpu",
    "target-features",
    "tune-cpu",
    "probe-stack",
    "frame-pointer",
    "uwtable",
    "nonlazybind",
];

/// Drops what neither the kernels nor `roots` reach, and adds all that they need, in portable form.
pub fn link<'c>(
    module: &Module<'c>,
    roots: &[Value],
    dependencies: &'c [Library],
) -> Result<(), Error> {
    let entries = Entry::all_in(module);
    let mut held = roots.to_vec();
    if !entries.is_empty() {
        held.extend(builtins::declare_all(module));
    }
    let exported = Vec::from_iter(entries.iter().flat_map(|entry| entry.symbols(module)));
    held.extend(exported.iter().filter(|symbol| symbol.is_declaration()));
    let mut kept = HashSet::from([hold(module, &held)]);
    kept.extend(exported);
    module.keep(|global| kept.contains(&global))?;
    link_needed(module, dependencies, |_| true)?;
    portable::translate_intrinsics(module);
    Ok(())
}

/// A new variable that refers to `globals`. Nothing else would keep a declaration until it is linked.
pub fn hold(module: &Module<'_>, globals: &[Value]) -> Value {
    let list = module.context.pointer().constant_array(globals);
    let variable = module.add_variable(HELD, list.ty(), 0);
    variable.set_initializer(Some(list));
    variable
}

/// Links the functions of the precompiled `core` that `is_wanted` picks.
pub fn link_core<'c>(
    module: &Module<'c>,
    toolchain: &'c Toolchain,
    is_wanted: fn(Value) -> bool,
) -> Result<(), Error> {
    let defined = || module.functions().into_iter().filter(|function| !function.is_declaration());
    let own = HashSet::<String>::from_iter(defined().map(Value::name));
    link_needed(module, &toolchain.precompiled, is_wanted)?;
    // Inlined and unrolled, the code that prints a float takes the driver many seconds to compile.
    for function in defined().filter(|function| !own.contains(&function.name())) {
        let flags = ["minsize", "optsize"].map(Attribute::Flag);
        function.add_attributes(module.context, Place::Function, &flags);
    }
    Ok(())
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
    // A kernel runs no destructor after a panic, and the audit does not follow unwinding.
    module.run("function(lower-invoke,unreachableblockelim)")?;
    for function in module.functions() {
        function.clear_personality();
        if !module.context.is_for_cpu {
            HOST_ATTRIBUTES.iter().for_each(|attribute| function.remove_attribute(attribute));
        }
    }
    Ok(())
}
