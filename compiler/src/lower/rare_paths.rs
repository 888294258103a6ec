//! Lets neighbouring math functions share one branch to their rare paths.
//!
//! A branch costs a GPU three issue slots even if no thread takes it, and the driver overlaps nothing
//! across one. So where two calls do not depend on each other, both usual paths come first. One branch
//! then skips both rare paths, each of which keeps its own test.

use std::collections::{HashMap, HashSet};

use gpu_math_protocol::paths::INTRINSICS;

use super::defined;
use crate::llvm::{Binary, Block, Builder, Context, Module, Opcode, TypeKind, Value};
use crate::symbol::{demangled, is_in};

/// More would need registers, and gain little.
const MOST_CALLS: usize = 4;

/// A branch around code that touches no memory, and calls one of our slow functions.
struct Detour {
    start: Block,
    /// Which successor of `start` is `join`.
    usual_way: usize,
    rare: HashSet<Block>,
    join: Block,
}

type Predecessors = HashMap<Block, Vec<Block>>;

/// An optimiser would sink the usual paths again, so this comes after the last one.
pub fn share_branches(module: &Module<'_>) {
    for function in defined(module) {
        let mut predecessors = predecessors(function);
        for block in function.blocks() {
            let mut is_first = true;
            for _ in 1..MOST_CALLS {
                let Some(first) = Detour::at(block, &predecessors) else { break };
                let Some(second) = Detour::at(first.join, &predecessors) else { break };
                let Some(later) = work_after(&first, &second) else { break };
                if std::mem::take(&mut is_first) {
                    repeat_test(module.context, &first, &mut predecessors);
                }
                merge(module.context, &first, &second, &later, &mut predecessors);
            }
        }
    }
}

fn predecessors(function: Value) -> Predecessors {
    let mut all = Predecessors::new();
    for block in function.blocks() {
        block.successors().for_each(|next| all.entry(next).or_default().push(block));
    }
    all
}

impl Detour {
    fn at(start: Block, predecessors: &Predecessors) -> Option<Self> {
        start.terminator().condition()?;
        (0..2).find_map(|usual_way| Self::around(start, usual_way, predecessors))
    }

    fn around(start: Block, usual_way: usize, predecessors: &Predecessors) -> Option<Self> {
        let ways = Vec::from_iter(start.successors());
        let (join, mut pending) = (ways[usual_way], vec![ways[1 - usual_way]]);
        let (mut rare, mut has_call) = (HashSet::new(), false);
        while let Some(block) = pending.pop() {
            if block == join || !rare.insert(block) {
                continue;
            }
            let is_harmless = |it: Value| is_slow_function(it) || depends_on_operands_alone(it);
            let goes_on = block != start && block.successors().next().is_some();
            if !goes_on || rare.len() > 16 * MOST_CALLS || !block.instructions().all(is_harmless) {
                return None;
            }
            has_call |= block.instructions().any(is_slow_function);
            pending.extend(block.successors());
        }
        let is_inside = |block: &Block| *block == start || rare.contains(block);
        let is_closed = rare.iter().chain([&join]).all(|it| predecessors[it].iter().all(is_inside));
        (has_call && is_closed && join != start).then_some(Self { start, usual_way, rare, join })
    }
}

/// Whether this calls one of our operations, and gives it no memory to read or write.
fn is_slow_function(instruction: Value) -> bool {
    let is_ours = |callee: Value| callee.is_function() && is_in(&demangled(callee), INTRINSICS);
    instruction.callee().is_some_and(is_ours)
        && instruction.arguments().iter().all(|argument| argument.ty().kind() != TypeKind::Pointer)
}

fn depends_on_operands_alone(instruction: Value) -> bool {
    let reads_table = || {
        let mut address = instruction.operands()[0];
        while address.is_instruction() && address.opcode() == Opcode::Offset {
            address = address.operands()[0];
        }
        while address.is_constant() && !address.is_variable() && !address.operands().is_empty() {
            address = address.operands()[0];
        }
        address.is_variable() && address.is_read_only()
    };
    instruction.is_pure() && (!instruction.is_load() || reads_table())
}

/// What lies between the two detours and must stay after the first, unless the second needs that.
fn work_after(first: &Detour, second: &Detour) -> Option<HashSet<Value>> {
    let (mut later, mut has_effects) = (HashSet::new(), false);
    for instruction in first.join.instructions() {
        has_effects |= !instruction.is_pure();
        if instruction.is_phi()
            || !instruction.is_pure()
            || has_effects && !depends_on_operands_alone(instruction)
            || instruction.operands().iter().any(|operand| later.contains(operand))
        {
            later.insert(instruction);
        }
    }
    let phis = second.join.instructions().filter(|it| it.is_phi());
    let mut needs = second.rare.iter().flat_map(|block| block.instructions()).chain(phis);
    let is_needed = later.contains(&first.join.terminator())
        || needs.any(|it| it.operands().iter().any(|operand| later.contains(operand)));
    (!is_needed && second.join != first.start).then_some(later)
}

/// Starts the rare path with a copy of its branch, so that the original is free to test more.
fn repeat_test(context: &Context, detour: &Detour, predecessors: &mut Predecessors) {
    let (start, branch) = (detour.start, detour.start.terminator());
    let (builder, again) = Builder::in_new_block(context, branch.function());
    retest(context, builder.repeat(branch));
    for next in start.successors() {
        let keeps_start = next == detour.join;
        next.rebuild_phis(context, |incoming| {
            incoming.push((value_from(incoming, start), again));
            incoming.retain(|(_, from)| keeps_start || *from != start);
        });
        let sources = predecessors.entry(next).or_default();
        sources.push(again);
        sources.retain(|from| keeps_start || *from != start);
    }
    branch.set_successor(1 - detour.usual_way, again);
    predecessors.insert(again, vec![start]);
}

/// Computes the condition of `branch` anew beside it. A GPU has only seven registers for conditions.
fn retest(context: &Context, branch: Value) {
    fn copy(builder: &Builder, value: Value, depth: u32) -> Value {
        let is_condition = value.ty().kind() == TypeKind::Integer(1) && value.is_instruction();
        if !is_condition || depth == 0 || value.is_phi() || value.is_load() || !value.is_pure() {
            return value;
        }
        let operands = value.operands().into_iter().map(|it| copy(builder, it, depth - 1));
        let (operands, fresh) = (Vec::from_iter(operands), builder.repeat(value));
        operands.into_iter().enumerate().for_each(|(index, it)| fresh.set_operand(index, it));
        fresh
    }
    branch.set_operand(0, copy(&Builder::before(context, branch), branch.operands()[0], 6));
}

/// Makes the first branch skip the second detour too.
fn merge(
    context: &Context,
    first: &Detour,
    second: &Detour,
    later: &HashSet<Value>,
    predecessors: &mut Predecessors,
) {
    let (start, middle, end) = (first.start, first.join, second.join);
    let (branch, second_branch) = (start.terminator(), middle.terminator());
    let work = middle.instructions().filter(|&it| it != second_branch && !it.is_phi());
    let (after, before): (Vec<_>, Vec<_>) = work.partition(|it| later.contains(it));
    let rest_of_end = Vec::from_iter(end.instructions().filter(|it| !it.is_phi()));
    before.into_iter().chain([branch]).for_each(|it| start.append(context, it));
    after.into_iter().chain(rest_of_end).for_each(|it| end.append(context, it));

    let builder = Builder::before(context, branch);
    let [test, mut other] = [branch, second_branch].map(|it| it.operands()[0]);
    if first.usual_way != second.usual_way {
        other = builder.binary(Binary::Xor, other, other.ty().ones());
    }
    let both = if first.usual_way == 0 { Binary::And } else { Binary::Or };
    branch.set_operand(0, builder.binary(both, test, other));
    branch.set_successor(first.usual_way, end);
    retest(context, second_branch);

    end.rebuild_phis(context, |incoming| incoming.push((value_from(incoming, middle), start)));
    // The first results now reach the end without passing the middle.
    for phi in Vec::from_iter(middle.instructions().filter(|it| it.is_phi())) {
        let (users, usual) = (phi.users(), value_from(&Vec::from_iter(phi.incoming()), start));
        let others = predecessors[&end].iter().map(|&from| (phi, from));
        let builder = Builder::before(context, end.instructions().next().expect("it has a branch"));
        let joined = builder.phi(phi.ty(), &Vec::from_iter(others.chain([(usual, start)])));
        for user in users {
            let places = user.operands().into_iter().enumerate().filter(|(_, it)| *it == phi);
            places.for_each(|(index, _)| user.set_operand(index, joined));
        }
    }
    middle.rebuild_phis(context, |incoming| incoming.retain(|(_, from)| *from != start));
    predecessors.entry(middle).or_default().retain(|from| *from != start);
    predecessors.entry(end).or_default().push(start);
}

fn value_from(incoming: &[(Value, Block)], block: Block) -> Value {
    incoming.iter().find(|(_, from)| *from == block).expect("it is a predecessor").0
}
