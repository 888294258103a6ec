//! Decides whether a kernel checks, as the CPU backend does, that its threads meet at each barrier
//! and warp operation. `runtime/src/kernel/meeting.rs` has the checks.
//!
//! They take time, so a kernel has them only if the threads of a block may part before one of those
//! calls. A marker shows where the calls are once the kernel is optimised. The same analysis finds
//! the kernels whose barriers can be *aligned*, as `__syncthreads` is.

use std::collections::HashSet;

use gpu_math_protocol::symbol;

use super::early::OWN_MEMORY;
use super::flow::{Flow, Origins};
use super::{defined, symbols};
use crate::llvm::{Attribute, Builder, Module, Place, Value};

const MARKER: &str = symbol!(meeting);
const IS_CHECKED: &str = symbol!(checks_meetings);
const BARRIERS: [&str; 2] = ["barrier.sync", "barrier.red.popc"];

pub fn has_any(module: &Module<'_>) -> bool {
    module.global(MARKER).is_some()
}

pub fn prepare(module: &Module<'_>, is_checked: bool) {
    for call in module.global(IS_CHECKED).into_iter().flat_map(Value::calls) {
        call.replace_with(call.ty().constant(is_checked.into()));
        call.erase();
    }
    if let Some(marker) = module.global(MARKER) {
        let flags = ["convergent", "willreturn", "nounwind"].map(Attribute::Flag);
        marker.add_attributes(module.context, Place::Function, &flags);
        marker.add_attributes(module.context, Place::Function, &[OWN_MEMORY]);
    }
}

/// Removes the markers, and gives whether only some threads of a block may reach one.
pub fn may_be_missed(module: &Module<'_>, entry: &str) -> bool {
    let (Some(marker), Some(entry)) = (module.global(MARKER), module.global(entry)) else {
        return false;
    };
    let calls = marker.calls();
    let may_be_missed = may_miss_any(entry, &calls, &DiffersByThread);
    calls.into_iter().for_each(Value::erase);
    marker.erase();
    may_be_missed
}

/// Tells ptxas that all threads wait at the same instruction, if that is so of every barrier.
///
/// Otherwise it makes a second copy of a barrier for warps that have diverged, and
/// `compute-sanitizer` reports a block whose warps wait at different copies.
pub fn align_barriers(module: &Module<'_>, entry: &str, may_race: bool) {
    let aligned = |call: Value| {
        let template = call.callee()?.as_assembly()?;
        let barrier = BARRIERS.into_iter().find(|barrier| template.contains(barrier))?;
        Some((call, template.replace(barrier, &format!("{barrier}.aligned"))))
    };
    let (calls, templates): (Vec<_>, Vec<_>) =
        defined(module).flat_map(Value::instructions).filter_map(aligned).unzip();
    let may_part = |entry| may_miss_any(entry, &calls, &DiffersOrRaces { may_race });
    if calls.is_empty() || module.global(entry).is_none_or(may_part) {
        return;
    }
    for (call, template) in calls.into_iter().zip(templates) {
        let arguments = call.arguments();
        let signature = call.ty().function(&Vec::from_iter(arguments.iter().map(|it| it.ty())));
        let assembly = symbols::assembly(signature, &template, true);
        let new = Builder::before(module.context, call).call_as(signature, assembly, &arguments);
        new.add_attributes(module.context, Place::Function, &[Attribute::Flag("convergent")]);
        call.supersede(new);
    }
}

fn may_miss_any(entry: Value, calls: &[Value], origins: &impl Origins) -> bool {
    let flow = Flow::of(entry);
    let regions = flow.dependent_regions(origins);
    let may_miss = |&call: &Value| {
        call.function() != entry || regions.iter().any(|region| region.contains(call))
    };
    calls.iter().any(may_miss)
}

/// What may differ between the threads of a block. A load differs if its address does.
struct DiffersByThread;

impl Origins for DiffersByThread {
    fn is_origin(&self, value: Value) -> bool {
        value.is_alloca() || value.is_instruction() && tells_threads_apart(value)
    }

    fn is_immune(&self, value: Value) -> bool {
        let assembly = value.is_instruction().then(|| value.callee()?.as_assembly()).flatten();
        assembly.is_some_and(|template| template.contains("barrier.red"))
    }
}

/// That, and what a load that may race gives, which `races` has frozen. An aligned barrier that some
/// threads miss is undefined, and a race must harm only values.
struct DiffersOrRaces {
    /// Without this, every `freeze` is the optimiser's own.
    may_race: bool,
}

impl Origins for DiffersOrRaces {
    fn is_origin(&self, value: Value) -> bool {
        DiffersByThread.is_origin(value) || self.may_race && value.is_freeze()
    }

    fn is_immune(&self, value: Value) -> bool {
        DiffersByThread.is_immune(value)
    }
}

/// Whether it, or anything that it calls, may give threads different results for the same operands.
fn tells_threads_apart(instruction: Value) -> bool {
    let (mut seen, mut pending) = (HashSet::new(), vec![instruction]);
    while let Some(instruction) = pending.pop() {
        if symbols::communicates(instruction) || instruction.is_indirect_call() {
            return true;
        }
        let Some(callee) = instruction.callee() else { continue };
        if callee.name().contains(".sreg.tid.") {
            return true;
        }
        if callee.is_function() && seen.insert(callee) {
            pending.extend(callee.instructions());
        }
    }
    false
}
