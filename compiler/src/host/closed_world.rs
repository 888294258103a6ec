//! Turns one kernel's module into code that needs no Rust symbol from the program.
//!
//! The module holds a second copy of each crate, whose statics are not the program's. So what needs
//! the program goes through `runtime/src/cpu/proxy.rs`, and any other mutable static is refused.

use std::collections::HashMap;

use gpu_math_protocol::paths::{INTRINSICS, RUNTIME};
use gpu_math_protocol::symbol;

use super::vector_forms;
use crate::library::Library;
use crate::link::link_needed;
use crate::llvm::{Attribute, Linkage, Module, Place, Value};
use crate::lower::{fast_math, flatten, instruction_using};
use crate::symbol::{demangled, is_in, is_rust};
use crate::{Entry, Error, Kernel, Toolchain, Violation, markers};

/// Starts the name of a mutable static that the kernel must not reach. Its path follows.
const FORBIDDEN: &str = concat!(symbol!(ours), "static ");

/// The crates whose statics may have a copy: ours know of it, and `std_detect` caches a constant.
const MAY_HAVE_STATE: [&str; 3] = [RUNTIME, INTRINSICS, "std_detect"];

pub fn is_stand_in(global: Value) -> bool {
    global.name().starts_with(symbol!(stand_in))
}

/// Declares the runtime's replacements for functions of Rust's own crates, so that they get linked.
pub fn declare_stand_ins<'c>(
    module: &Module<'c>,
    libraries: &'c [Library],
) -> Result<Vec<Value>, Error> {
    let mut declared = Vec::new();
    for runtime in libraries.iter().filter(|library| library.crate_name == RUNTIME) {
        let runtime = Module::parse_lazily(module.context, runtime.bitcode()?)?;
        let stand_ins = runtime.functions().into_iter().filter(|&function| is_stand_in(function));
        declared.extend(stand_ins.map(|it| module.declare(&it.name(), it.signature())));
    }
    Ok(declared)
}

/// [`close`], if that can be done with a loop that calls the math library's vector forms.
pub fn close_vectorised<'c>(
    module: &Module<'c>,
    kernel: &Kernel,
    toolchain: &'c Toolchain,
) -> Result<Option<Module<'c>>, Error> {
    let module = module.clone();
    prepare(&module, kernel)?;
    module.strip_debug_info();
    if !vector_forms::optimise(&module)? {
        return Ok(None);
    }
    link_precompiled(&module, &kernel.entry, toolchain)?;
    find_use_of_program(&module, &kernel.entry).is_none().then(|| finish(module)).transpose()
}

/// The optimised module, whose only external definition is the entry's function.
pub fn close<'c>(
    module: Module<'c>,
    kernel: &Kernel,
    level: &str,
    toolchain: &'c Toolchain,
) -> Result<Result<Module<'c>, Violation>, Error> {
    let entry = &kernel.entry;
    prepare(&module, kernel)?;
    vector_forms::discard(&module)?;
    let attempt = |level, keeps_lines: bool| {
        let module = module.clone();
        if !keeps_lines {
            module.strip_debug_info();
        }
        optimise(&module, level)?;
        link_precompiled(&module, entry, toolchain)?;
        Ok::<_, Error>((find_use_of_program(&module, entry), module))
    };
    // As on a GPU, a branch that the optimiser removes may hold anything.
    let module = match attempt(level, false)? {
        (None, module) => module,
        _ => match attempt("3", true)? {
            (None, module) => module,
            (Some(violation), _) => return Ok(Err(violation)),
        },
    };
    finish(module).map(Ok)
}

fn finish(module: Module<'_>) -> Result<Module<'_>, Error> {
    module.strip_debug_info();
    for function in module.functions().into_iter().filter(|it| !it.is_declaration()) {
        // A panic unwinds through every frame, though none has a landing pad.
        function.add_attributes(
            module.context,
            Place::Function,
            &[Attribute::Number("uwtable", 2)],
        );
    }
    module.verify()?;
    Ok(module)
}

fn prepare(module: &Module<'_>, Kernel { entry, needs, .. }: &Kernel) -> Result<(), Error> {
    markers::remove(module);
    fast_math::remove_flags(module);
    for call in markers::calls(module, symbol!(may_wait)) {
        call.replace_with(call.ty().constant(needs.may_wait.into()));
        call.erase();
    }
    call_stand_ins(module);
    // Otherwise LLVM would take a static that the kernel only reads for a constant.
    forbid_statics(module);
    // An unoptimised build, too, needs only one of the two loops over threads.
    module.run("function(simplifycfg)")?;
    let function = entry.function(module);
    module.keep(|global| global == function || is_stand_in(global))
}

fn optimise(module: &Module<'_>, level: &str) -> Result<(), Error> {
    // LLVM is dropping the pipelines for size. rustc has marked no function for them either.
    let level = if matches!(level, "s" | "z") { "2" } else { level };
    if level == "3" {
        // Otherwise a `zip` of two arrays stays in memory, and a long body is not inlined into the
        // loop over threads, which alone has FMA.
        flatten(module)?;
    }
    module.run(&format!("default<O{level}>,globaldce"))
}

/// Rust's own crates come optimised, and a kernel needs them for little but its panics.
fn link_precompiled<'c>(
    module: &Module<'c>,
    entry: &Entry,
    toolchain: &'c Toolchain,
) -> Result<(), Error> {
    link_needed(module, &toolchain.precompiled, |global| {
        is_rust(global) && !demangled(global).starts_with("__rustc::")
    })?;
    call_stand_ins(module);
    forbid_statics(module);
    module.globals().for_each(Value::clear_section);
    let function = entry.function(module);
    module.keep(|global| global == function)
}

fn call_stand_ins(module: &Module<'_>) {
    let path = |function: Value| {
        Some((function.name().strip_prefix(symbol!(stand_in))?.to_owned(), function))
    };
    let stand_ins = HashMap::<_, _>::from_iter(module.functions().into_iter().filter_map(path));
    for function in module.functions() {
        if let Some(&stand_in) = stand_ins.get(&demangled(function)) {
            function.replace_with(stand_in);
        }
    }
}

/// Makes each mutable static a declaration, which is an error if the kernel still uses it in the end.
fn forbid_statics(module: &Module<'_>) {
    for variable in module.variables() {
        let path = demangled(variable);
        let is_allowed = MAY_HAVE_STATE.iter().any(|name| is_in(&path, name));
        if !variable.is_declaration() && !variable.is_read_only() && !is_allowed {
            variable.set_initializer(None);
            variable.set_linkage(Linkage::External);
            variable.rename(&format!("{FORBIDDEN}{path}"));
        }
    }
}

/// The first use of a forbidden static, or of a Rust symbol that has no bitcode. The linker finds C's.
fn find_use_of_program(module: &Module<'_>, entry: &Entry) -> Option<Violation> {
    let is_missing = |global: &Value| {
        global.is_declaration() && (is_rust(*global) || global.name().starts_with(FORBIDDEN))
    };
    let violations = module.globals().filter(is_missing).filter_map(|global| {
        let problem = format!(
            "the CPU runs a separate copy of this kernel, which cannot use the program's `{}`",
            demangled(global).trim_start_matches(FORBIDDEN)
        );
        let remedy = "do this outside the kernel; or, so that it needs no copy, put `#[gpu_math]` on \
                      every function with float operations that it reaches, and do without `deep`";
        let user = instruction_using(global)?;
        Some(Violation::in_kernel(module, entry, user, |_| (problem, remedy.to_owned())))
    });
    violations.min_by_key(Violation::line)
}
