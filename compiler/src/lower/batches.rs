//! Runs several turns of a loop that only reads at once, so that their loads overlap.
//!
//! Neither LLVM nor ptxas unrolls a loop that a bounds check may leave, and each turn then waits for
//! its own loads. So a second loop goes before it. That one first works out whether any of the next
//! few turns would leave, and if none would, runs them with no branch between them. Otherwise the
//! original loop takes over, and so it is still the one that panics.

use std::collections::{HashMap, HashSet};

use super::{defined, symbols};
use crate::Error;
use crate::llvm::{Binary, Block, Builder, Context, Module, Value};

const MOST_TURNS: usize = 8;
/// A load in flight holds registers.
const MOST_LOADS: usize = 16;
/// Of one turn. A longer one has work of its own to do while it waits.
const MOST_INSTRUCTIONS: usize = 32;

pub fn add(module: &Module<'_>) -> Result<(), Error> {
    let loops = || defined(module).flat_map(Value::blocks).filter_map(Loop::starting_at);
    if loops().next().is_some() {
        // Then one block leads into each loop, and only the phis at its exits use its values.
        module.run("function(loop-simplify,lcssa)")?;
        Vec::from_iter(loops()).iter().for_each(|it| it.put_batches_first(module.context));
    }
    Ok(())
}

/// A loop whose blocks all run in each whole turn.
struct Loop {
    blocks: Vec<Block>,
    /// In order. The last is at the end of a turn.
    exits: Vec<Exit>,
    turns: usize,
}

struct Exit {
    branch: Value,
    /// The value of the condition with which it leaves.
    when: bool,
    target: Block,
}

impl Loop {
    fn starting_at(head: Block) -> Option<Self> {
        let first = head.instructions().next().filter(|it| it.is_phi())?;
        let [(_, a), (_, b)] = Vec::from_iter(first.incoming())[..] else { return None };
        let blocks = [a, b].into_iter().find_map(|last| only_way(head, last))?;
        let mut exits = Vec::new();
        for (&block, &next) in blocks.iter().zip(blocks.iter().cycle().skip(1)) {
            let branch = block.terminator();
            match Vec::from_iter(block.successors())[..] {
                [_] if next != head => {}
                [yes, no] if yes != no && branch.condition().is_some() => {
                    let when = yes != next;
                    exits.push(Exit { branch, when, target: if when { yes } else { no } });
                }
                _ => return None,
            }
        }
        let body = Vec::from_iter(blocks.iter().flat_map(|it| it.instructions()));
        let loads = body.iter().filter(|it| it.is_load()).count();
        let turns = MOST_TURNS.min(MOST_LOADS.checked_div(loads)?);
        let found = Self { blocks, exits, turns: 1 << turns.checked_ilog2()? };
        let is_suited = found.turns > 1
            && found.exits.len() > 1
            && body.len() <= MOST_INSTRUCTIONS
            && found.exits.iter().all(|exit| !found.blocks.contains(&exit.target))
            && body.into_iter().all(only_reads)
            && found.exits_can_be_foreseen();
        is_suited.then_some(found)
    }

    fn contains(&self, value: Value) -> bool {
        value.is_instruction() && self.blocks.contains(&value.block())
    }

    fn last(&self) -> Block {
        self.blocks[self.blocks.len() - 1]
    }

    /// What `phi` takes at the end of a turn.
    fn after_turn(&self, phi: Value) -> Value {
        let from_end = phi.incoming().find(|it| it.1 == self.last());
        from_end.expect("a phi has a value for each block that leads to it").0
    }

    /// Whether the conditions come from arithmetic that is harmless in a turn that never runs.
    fn exits_can_be_foreseen(&self) -> bool {
        let mut pending = Vec::from_iter(self.exits.iter().flat_map(|it| it.branch.condition()));
        let mut seen = HashSet::new();
        while let Some(value) = pending.pop() {
            if !self.contains(value) || !seen.insert(value) {
                continue;
            }
            if value.is_phi() {
                pending.push(self.after_turn(value));
            } else if value.is_speculatable() {
                pending.extend(value.arguments());
            } else {
                return false;
            }
        }
        true
    }

    fn put_batches_first(&self, context: &Context) {
        let (head, function) = (self.blocks[0], self.last().terminator().function());
        let phis = head.phis();
        let from_outside = |phi: &Value| {
            phi.incoming().find(|it| it.1 != self.last()).expect("something leads into a loop")
        };
        let (builder, start) = Builder::in_new_block(context, function);
        from_outside(&phis[0]).1.terminator().set_successor(0, start);
        let states =
            Vec::from_iter(phis.iter().map(|it| builder.phi(it.ty(), &[from_outside(it)])));
        let copies = phis.iter().zip(&states).map(|(&phi, &state)| ((phi, 0), state)).collect();
        let mut batch = Batch { original: self, builder, block: start, copies };

        let (builder, hand_over) = Builder::in_new_block(context, function);
        builder.jump(head);
        let (end, checks) = self.exits.split_last().expect("it has two exits or more");
        // The end comes first, so that a short loop pays for no checks.
        batch.foresee(context, end, self.turns - 1, hand_over);
        checks.iter().for_each(|exit| batch.foresee(context, exit, self.turns, hand_over));

        for (&phi, state) in phis.iter().zip(&states) {
            state.add_incoming(batch.copy(phi, self.turns), batch.block);
        }
        for phi in end.target.phis() {
            phi.add_incoming(batch.copy(self.after_turn(phi), self.turns - 1), batch.block);
        }
        let leaves = batch.leaves(context, end, self.turns - 1);
        batch.builder.branch(leaves, end.target, start);

        let mut states = states.into_iter();
        head.rebuild_phis(context, |incoming| {
            incoming.retain(|it| it.1 == self.last());
            incoming.extend(states.next().map(|state| (state, hand_over)));
        });
    }
}

/// The blocks from `first` to `last`, if each after the first is entered only from the one before it.
fn only_way(first: Block, last: Block) -> Option<Vec<Block>> {
    let mut blocks = vec![last];
    while blocks[0] != first {
        let [before] = blocks[0].predecessors()[..] else { return None };
        // The limit also ends the search in a cycle that nothing enters.
        if blocks.len() > MOST_INSTRUCTIONS || !blocks[0].phis().is_empty() {
            return None;
        }
        blocks.insert(0, before);
    }
    Some(blocks)
}

/// A call that stays a call does not count, since no load overlaps it.
fn only_reads(instruction: Value) -> bool {
    const HINTS: [&str; 2] = ["llvm.assume", "llvm.experimental.noalias.scope.decl"];
    match instruction.callee().filter(|callee| callee.is_function()) {
        Some(callee) if HINTS.contains(&&*callee.name()) => true,
        Some(callee) => callee.name().starts_with("llvm.") && instruction.is_pure(),
        None => instruction.is_pure(),
    }
}

/// The new loop, as it is built.
struct Batch<'l> {
    original: &'l Loop,
    builder: Builder,
    block: Block,
    /// What each of the original's values is in each turn.
    copies: HashMap<(Value, usize), Value>,
}

impl Batch<'_> {
    /// Each instruction is built where it is first needed, so the loads come after all the branches.
    fn copy(&mut self, value: Value, turn: usize) -> Value {
        if !self.original.contains(value) {
            return value;
        }
        if let Some(&copy) = self.copies.get(&(value, turn)) {
            return copy;
        }
        let copy = if value.is_phi() {
            self.copy(self.original.after_turn(value), turn - 1)
        } else {
            let operands = Vec::from_iter(value.arguments().iter().map(|&it| self.copy(it, turn)));
            self.builder.repeat_on(value, &operands)
        };
        self.copies.insert((value, turn), copy);
        copy
    }

    fn leaves(&mut self, context: &Context, exit: &Exit, turn: usize) -> Value {
        let condition = self.copy(exit.branch.condition().expect("an exit has two ways"), turn);
        let inversion = context.integer(1).constant((!exit.when).into());
        self.builder.binary(Binary::Xor, condition, inversion)
    }

    /// Goes to `otherwise` if one of the next `turns` would leave by `exit`.
    fn foresee(&mut self, context: &Context, exit: &Exit, turns: usize, otherwise: Block) {
        let bit = context.integer(1);
        let (signature, mut any) = (bit.function(&[bit, bit]), bit.zero());
        // The backend would turn a plain `or` of comparisons into maxima, at twice the cost.
        let or = symbols::assembly(signature, "or.pred", false);
        for turn in 0..turns {
            // In a turn after one that leaves, the condition may be poison, and must not hide that one.
            let leaves = self.leaves(context, exit, turn);
            any = self.builder.call_as(signature, or, &[self.builder.freeze(leaves), any]);
        }
        let (builder, next) = Builder::in_new_block(context, exit.branch.function());
        self.builder.branch(any, otherwise, next);
        (self.builder, self.block) = (builder, next);
    }
}
