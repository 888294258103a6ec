//! Makes a race on a `Scatter` or on shared memory harm nothing but the value.
//!
//! In LLVM a load that races gives `undef`, which may be another number at each use: one for a
//! bounds check, and one for the access. So the runtime passes what it loads through a marker, which
//! becomes `freeze`, and then every use sees one value. PTX gives a load that races some value too.
//! Atomic or volatile accesses would do as well, but neither is merged into vectors or reused.

use std::collections::HashSet;

use gpu_math_protocol::symbol;

use super::defined;
use super::flow::{Flow, Origins, Region};
use crate::llvm::{Attribute, Builder, Module, Place, Value};

fn is_marker(function: Value) -> bool {
    function.name().starts_with(symbol!(freeze))
}

pub fn hold(module: &Module<'_>) {
    let attributes =
        [Attribute::NO_MEMORY, Attribute::Flag("willreturn"), Attribute::Flag("nounwind")];
    let markers = module.functions().into_iter().filter(|&function| is_marker(function));
    markers.for_each(|it| it.add_attributes(module.context, Place::Function, &attributes));
}

/// It comes after inlining, and before any load is moved out of a loop. It gives whether the kernel
/// has a load that may race.
pub fn freeze(module: &Module<'_>) -> bool {
    defined(module).for_each(keep_flags_fresh);
    let mut may_race = false;
    for marker in module.functions().into_iter().filter(|&function| is_marker(function)) {
        for call in marker.calls() {
            call.replace_with(Builder::before(module.context, call).freeze(call.arguments()[0]));
            call.erase();
            may_race = true;
        }
        marker.erase();
    }
    may_race
}

/// A loop that reads one element until it changes must read it anew on each turn, as on the CPU.
fn keep_flags_fresh(function: Value) {
    let calls = function.instructions().into_iter().filter(|it| it.callee().is_some_and(is_marker));
    let loads = Loads(calls.map(|call| call.arguments()[0]).filter(|it| it.is_load()).collect());
    if loads.0.is_empty() {
        return;
    }
    let flow = Flow::of(function);
    let repeats = |regions: &[Region<'_>], load: Value| {
        let mut loops = regions.iter().filter(|region| region.is_loop() && region.contains(load));
        loops.any(|region| is_invariant(load.operands()[0], region))
    };
    // One pass for all the loads rules out most of them.
    let regions = flow.dependent_regions(&loads);
    for &load in loads.0.iter().filter(|&&load| repeats(&regions, load)) {
        if repeats(&flow.dependent_regions(&Loads([load].into())), load) {
            load.set_volatile();
        }
    }
}

struct Loads(HashSet<Value>);

impl Origins for Loads {
    fn is_origin(&self, value: Value) -> bool {
        self.0.contains(&value)
    }
}

fn is_invariant(address: Value, region: &Region<'_>) -> bool {
    let (mut seen, mut pending) = (HashSet::new(), vec![address]);
    while let Some(value) = pending.pop() {
        if region.contains(value) && seen.insert(value) {
            pending.extend(value.operands());
        }
    }
    !seen.into_iter().any(Value::is_phi)
}
