//! Keeps a small variable in registers although it is read at an index that is not constant.
//!
//! Registers cannot be indexed, so one such read puts the whole variable in local memory, where every
//! store goes on to the L2 cache. That halves the speed of a random number generator with a buffer of
//! four words. So each such read becomes a choice between the places that it could read.

use super::defined;
use super::flow::Flow;
use crate::Error;
use crate::llvm::{Binary, Builder, Module, Opcode, Value};

/// Each place costs a read one instruction, unless a bounds check rules it out.
const MOST_PLACES: u64 = 16;

/// A load, and the chain of `getelementptr` from its variable.
type Read = (Value, Vec<Value>);

#[derive(Default)]
struct Uses {
    indexed_reads: Vec<Read>,
    writes: Vec<Value>,
}

/// For an optimised module.
pub fn keep_in_registers(module: &Module<'_>) -> Result<(), Error> {
    let mut has_changed = false;
    for function in defined(module) {
        let variables = function.blocks()[0].instructions().filter(|each| each.is_alloca());
        for variable in Vec::from_iter(variables) {
            let (size, mut uses) =
                (module.context.size_of(variable.allocated_type()), Uses::default());
            if uses.add(variable, &[]) && uses.are_worth_it(variable, size) {
                uses.indexed_reads.iter().for_each(|read| choose(module, variable, size, read));
                has_changed = true;
            }
        }
    }
    if has_changed { module.run("function(sroa),default<O3>") } else { Ok(()) }
}

impl Uses {
    /// Adds those of `pointer`, which `chain` computes. It fails if one would keep the variable in memory.
    fn add(&mut self, pointer: Value, chain: &[Value]) -> bool {
        let is_indexed =
            chain.iter().any(|step| !step.operands()[1..].iter().all(|it| it.is_constant()));
        pointer.users().into_iter().all(|user| {
            let callee = user.callee().map(Value::name).unwrap_or_default();
            let is_bulk =
                ["llvm.memcpy.", "llvm.memset."].iter().any(|name| callee.starts_with(name));
            if user.opcode() == Opcode::Offset {
                self.add(user, &[chain, &[user]].concat())
            } else if user.is_load() {
                self.indexed_reads.extend(is_indexed.then(|| (user, chain.to_vec())));
                !user.is_volatile_load() && !user.is_atomic()
            } else if user.is_store() && user.operands()[0] != pointer
                || is_bulk && user.arguments()[2].is_constant()
            {
                self.writes.push(user);
                !is_indexed
            } else {
                callee.starts_with("llvm.lifetime.")
            }
        })
    }

    /// A table that is filled once and then read in a loop is better left in memory.
    fn are_worth_it(&self, variable: Value, size: u64) -> bool {
        let is_short = |(load, _): &Read| size / u64::from(step_of(*load, variable)) <= MOST_PLACES;
        if self.indexed_reads.is_empty() || !self.indexed_reads.iter().all(is_short) {
            return false;
        }
        let flow = Flow::of(variable.function());
        let deepest_write = self.writes.iter().map(|write| flow.depth(write.block())).max();
        self.indexed_reads.iter().all(|(load, _)| Some(flow.depth(load.block())) <= deepest_write)
    }
}

/// The distance between the places in `variable` that `load` may read.
fn step_of(load: Value, variable: Value) -> u32 {
    load.alignment().min(variable.alignment())
}

/// Replaces the read by loads from every place that its alignment allows, and a choice between them.
fn choose(module: &Module<'_>, variable: Value, size: u64, (load, chain): &Read) {
    let (context, builder) = (module.context, Builder::before(module.context, *load));
    let (offset, step) = (builder.offset_of(context, chain), step_of(*load, variable));
    let end = (size + 1).saturating_sub(context.size_of(load.ty()));
    let mut values = Vec::from_iter((0..end).step_by(step as usize).map(|place| {
        let place = builder.element(context, context.integer(8), variable, place);
        let value = builder.load(load.ty(), place);
        value.set_alignment(step);
        value
    }));
    // Each bit of the offset, from the lowest up, halves the places.
    let mut bit = u64::from(step);
    while values.len() > 1 {
        let test =
            [builder.binary(Binary::And, offset, offset.ty().constant(bit)), offset.ty().zero()];
        let choose = |pair: &[Value]| builder.select_equal(test, pair[0], pair[pair.len() - 1]);
        (values, bit) = (values.chunks(2).map(choose).collect(), 2 * bit);
    }
    let chosen = values.pop().unwrap_or(load.ty().undefined());
    load.replace_with(chosen);
    load.erase();
    for step in chain.iter().rev().take_while(|step| step.users().is_empty()) {
        step.erase();
    }
}
