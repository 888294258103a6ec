//! Instruments a kernel for `cargo gpu-math stability`, after `rewrite` has finished with it.
//!
//! Each operation that rounds to nearest stays as it is. A call follows it, which takes its result and
//! its operands, and may give the other neighbour of the true value instead. That is
//! `runtime/src/stability/perturb.rs`. `docs/stability.md` describes the steps.

mod perturbed;
mod sites;
mod walk;

use std::collections::{BTreeMap, HashSet};

use gpu_math_protocol::paths::RUNTIME;
use gpu_math_protocol::stability::{CONTROL, CONTROL_BYTES, MAX_SITES};
use gpu_math_protocol::symbol;

pub use sites::Site;

use crate::abi::{Entry, MAX_THREADS};
use crate::llvm::{Attribute, Module, Place, Value};
use crate::rewrite::{Operations, edit, keep_external, linked_names};
use crate::{Error, Violation};

/// Instruments the kernel if this is such a build, and gives its sites in the order of their numbers.
///
/// Both devices must number them alike, so the CPU's code is given those that are `known` from the PTX.
pub fn instrument<'c>(
    module: &Module<'c>,
    entry: &Entry,
    operations: &Operations<'c>,
    known: Option<Vec<Site>>,
) -> Result<Result<Vec<Site>, Violation>, Error> {
    if !operations.replay.is_instrumented() {
        return Ok(Ok(Vec::new()));
    }
    let external = linked_names(module);
    edit::prepare_pointees(module);
    edit::expose(module);
    let (plan, planned) = walk::plan(module, entry.function(module));
    edit::carry_out(module, &plan)?;
    keep_external(module, &external)?;

    let symbols = BTreeMap::from_iter(planned.into_iter().map(|it| (it.symbol(), it)));
    let calls = sites::live_calls(module, entry, &symbols)?;
    let table = known.unwrap_or_else(|| sites::table(calls.iter().map(|(_, site)| site)));
    if table.len() > MAX_SITES {
        let problem = format!(
            "`{entry}` has {} float operations, and the stability check allows {MAX_SITES}",
            table.len()
        );
        let remedy = "split the kernel, or put a part of it in `plain!(..)`".to_owned();
        return Ok(Err(Violation::new(Some(entry.attribute.clone()), Vec::new(), problem, remedy)));
    }
    sites::number(&calls, &table);

    let used =
        HashSet::<String>::from_iter(calls.iter().filter_map(|it| it.0.callee()).map(Value::name));
    let used = symbols.iter().filter(|(symbol, _)| used.contains(*symbol)).map(|(_, it)| *it);
    // The wrappers must share the thread-locals of the CPU code.
    edit::expose(module);
    for source in perturbed::sources(used) {
        operations.link_generated(module, &source, RUNTIME)?;
    }
    // The CPU backend has up to four copies of a kernel's body, and those would take long to compile.
    let functions = symbols.keys().filter_map(|symbol| module.global(symbol));
    for function in functions.filter(|function| !function.is_declaration()) {
        function.set_inlined(module.context, !module.context.is_for_cpu);
    }
    keep_external(module, &external)?;
    Ok(Ok(table))
}

/// If a GPU's module is instrumented, gives it the variable that the host sets before each launch.
pub fn finish_for_gpu(module: &Module<'_>, entry: &Entry) {
    const CONSTANT_SPACE: u32 = 4;
    let Some(function) = module.global(symbol!(control)) else { return };
    let ty = module.context.integer(64).array(CONTROL_BYTES as u64 / 8);
    let variable = module.add_variable(CONTROL.name(), ty, CONSTANT_SPACE);
    variable.set_initializer(Some(ty.zero()));
    variable.set_externally_initialized();
    variable.set_read_only();
    variable.set_alignment(8);
    let address = variable.cast_to(module.context.pointer());
    function.calls().into_iter().for_each(|call| call.supersede(address));

    // The wrappers take registers. With no bound, a block that fitted before might now be too large.
    let kernel = module.global(&entry.name).filter(|it| it.text_attribute(MAX_THREADS).is_none());
    let bound = [Attribute::Text(MAX_THREADS, "1024")];
    kernel.inspect(|kernel| kernel.add_attributes(module.context, Place::Function, &bound));
}
