//! Whether a loop over `owned()` gives the same result for every launch shape.
//!
//! It does if each thread takes all of its items, and carries nothing from one to the next. Then it
//! makes no difference which items share a thread.

use std::collections::{HashMap, HashSet, VecDeque};

use gpu_math_protocol::paths::{OWNED_COLUMNS, OWNED_ITEMS};
use gpu_math_protocol::symbol;

use super::callee_name;
use crate::llvm::{Block, Builder, Module, Opcode, TypeKind, Value};
use crate::symbol::demangled;

/// Starts the name of what stands for a step. Its path and its types follow.
const STEP: &str = concat!(symbol!(ours), "step ");

/// Ends the path of the closure that gives a thread its next item, or its next column.
const NEXT: &str = "::{closure#0}";

/// The marker that is put in the function which makes the iterator of a `Disjoint`.
const NEW_ITERATOR: &str = concat!(symbol!(ours), "new_iterator");

pub fn mark_iterator(module: &Module<'_>, function: Value) {
    let marker = module.declare(NEW_ITERATOR, module.context.void().function(&[]));
    Builder::before(module.context, function.blocks()[0].terminator()).call(marker, &[]);
}

pub fn is_step(path: &str) -> bool {
    matches!(path.strip_suffix(NEXT), Some(OWNED_ITEMS | OWNED_COLUMNS))
}

/// Makes each call of a step opaque, and keeps the iterator from it. What a loop still carries is
/// then the user's.
pub fn hide_step(module: &Module<'_>, step: Value, path: &str) {
    let marker = module.declare(&format!("{STEP}{path} {}", demangled(step)), step.signature());
    for call in step.calls() {
        let mut arguments = call.arguments();
        if let Some(iterator) = arguments.last_mut() {
            *iterator = iterator.ty().zero();
        }
        call.replace_with(Builder::before(module.context, call).call(marker, &arguments));
        call.erase();
    }
}

fn is_step_call(value: Value) -> bool {
    value.is_instruction() && callee_name(value).starts_with(STEP)
}

fn is_column_step(call: Value) -> bool {
    callee_name(call).contains(&format!("{STEP}{OWNED_COLUMNS}{NEXT}"))
}

struct Loop {
    header: Block,
    blocks: HashSet<Block>,
}

/// A kernel's steps, each with the innermost loop around it, if that is in the kernel's own function.
pub struct Loops {
    graph: Graph,
    steps: Vec<(Value, Option<Loop>)>,
    iterators: usize,
}

impl Loops {
    pub fn new(module: &Module<'_>, kernel: Value) -> Self {
        let graph = Graph::new(kernel);
        let instructions = module.functions().into_iter().flat_map(Value::instructions);
        let steps = instructions.filter(|&instruction| is_step_call(instruction));
        let steps = steps.map(|step| (step, graph.innermost_loop(step.block()))).collect();
        let iterators = module.global(NEW_ITERATOR).map_or(0, |marker| marker.calls().len());
        Self { graph, steps, iterators }
    }

    pub fn contain(&self, instruction: Value) -> bool {
        let mut loops = self.steps.iter().flat_map(|(_, around)| around);
        loops.any(|around| around.blocks.contains(&instruction.block()))
    }

    /// The step of a loop that cannot be shown to be independent of the shape.
    pub fn first_that_shows_the_shape(&self) -> Option<Value> {
        let is_independent = |step, around: &Loop| {
            self.takes_every_item(around) && !self.carries(around) && self.keeps_pace(step, around)
        };
        let mut steps = self.steps.iter();
        let found = steps
            .find(|(step, around)| !around.as_ref().is_some_and(|it| is_independent(*step, it)));
        found.map(|(step, _)| *step)
    }

    /// Whether only a panic or the last item ends the loop.
    fn takes_every_item(&self, around: &Loop) -> bool {
        let leaves = |next| !around.blocks.contains(&next) && self.graph.returning.contains(&next);
        let mut exits = around.blocks.iter().filter(|block| block.successors().any(leaves));
        exits.all(|exit| tests_for_end(exit.terminator().operands()[0], &mut HashSet::new()))
    }

    /// Whether a value, or a local array that was filled earlier, changes from one turn to the next.
    fn carries(&self, around: &Loop) -> bool {
        let changes = |local: Value| {
            let accesses = accesses(local).into_iter();
            let (inside, outside): (Vec<_>, Vec<_>) = accesses
                .filter(|(access, _)| self.graph.returning.contains(&access.block()))
                .partition(|(access, _)| around.blocks.contains(&access.block()));
            outside.iter().any(|&(_, lets_escape)| lets_escape)
                || !outside.is_empty() && inside.iter().any(|(access, _)| !only_reads(*access))
        };
        around.header.instructions().any(Value::is_phi)
            || self.graph.first.instructions().filter(|it| it.is_alloca()).any(changes)
    }

    /// Whether each other step in the loop walks a row of this step's, or is zipped with it and has
    /// the same indices.
    fn keeps_pace(&self, step: Value, around: &Loop) -> bool {
        // Steps of one type have other indices if they share an iterator, or one is over `BlockRows`.
        let can_zip = self.steps.len() <= self.iterators
            && !self.steps.iter().any(|(other, _)| is_column_step(*other));
        let others = self.steps.iter().filter(|(other, _)| *other != step);
        others.filter(|(other, _)| around.blocks.contains(&other.block())).all(|(other, theirs)| {
            if theirs.as_ref().is_some_and(|theirs| theirs.header == around.header) {
                other.callee() == step.callee() && can_zip
            } else {
                is_column_step(*other) && !is_column_step(step)
            }
        })
    }
}

/// Whether a condition comes only from the `Option`s that steps return. Where the item holds a
/// reference, `None` has become a null pointer.
fn tests_for_end(value: Value, seen: &mut HashSet<Value>) -> bool {
    if value.is_constant() || !seen.insert(value) {
        return true;
    }
    if value.ty().kind() == TypeKind::Pointer
        && !(value.is_instruction() && value.opcode() == Opcode::Choice)
    {
        return true;
    }
    if !value.is_instruction() || value.is_phi() || value.opcode() == Opcode::Call {
        return false;
    }
    let operands = value.operands();
    if value.is_load() {
        // A large item is returned through memory, which starts with the `Option`'s tag.
        return operands[0].is_alloca() && operands[0].users().into_iter().any(is_step_call);
    }
    match value.extracted_field() {
        Some(field) => field == 0 && is_step_call(operands[0]),
        None => operands.into_iter().all(|operand| tests_for_end(operand, seen)),
    }
}

/// An exact atomic addition is given the address of its `Scatter`, and changes only the elements.
fn only_reads(access: Value) -> bool {
    access.is_load()
        || callee_name(access).strip_prefix(super::OPAQUE).is_some_and(super::is_exact_atomic)
}

/// The instructions that use a local's memory, each with whether it stores the address itself.
fn accesses(local: Value) -> Vec<(Value, bool)> {
    let (mut found, mut seen, mut addresses) = (Vec::new(), HashSet::new(), vec![local]);
    while let Some(address) = addresses.pop() {
        for user in address.users() {
            if !matches!(user.opcode(), Opcode::Offset | Opcode::Choice) {
                let is_access = user.is_load() || user.is_store() || user.opcode() == Opcode::Call;
                let is_marker = callee_name(user).starts_with("llvm.lifetime");
                let lets_escape = user.is_store() && user.operands()[0] == address;
                found.extend((is_access && !is_marker).then_some((user, lets_escape)));
            } else if seen.insert(user) {
                addresses.push(user);
            }
        }
    }
    found
}

/// A function's control flow.
struct Graph {
    first: Block,
    predecessors: HashMap<Block, Vec<Block>>,
    /// The blocks that do not always end in a panic.
    returning: HashSet<Block>,
}

impl Graph {
    fn new(function: Value) -> Self {
        let (blocks, mut predecessors) = (function.blocks(), HashMap::<_, Vec<_>>::new());
        for &block in &blocks {
            block.successors().for_each(|next| predecessors.entry(next).or_default().push(block));
        }
        let mut graph = Self { first: blocks[0], predecessors, returning: HashSet::new() };
        let returns = blocks.into_iter().filter(|block| block.terminator().is_return());
        graph.returning = search(returns, |block| graph.before(block)).into_iter().collect();
        graph
    }

    fn before(&self, block: Block) -> Vec<Block> {
        self.predecessors.get(&block).cloned().unwrap_or_default()
    }

    /// A loop's blocks are those that only its header leads to, and that lead back to it.
    fn innermost_loop(&self, block: Block) -> Option<Loop> {
        search([block], |block| self.before(block)).into_iter().find_map(|header| {
            let after = |block: Block| block.successors().filter(|&it| it != header).collect();
            let start = Some(self.first).filter(|&first| first != header);
            let outside = HashSet::<Block>::from_iter(search(start, after));
            let inside_before = |block| {
                self.before(block)
                    .into_iter()
                    .filter(|it| !outside.contains(it))
                    .collect::<Vec<_>>()
            };
            let blocks = HashSet::from_iter(search(inside_before(header), inside_before));
            blocks.contains(&block).then_some(Loop { header, blocks })
        })
    }
}

/// The blocks that `next` leads to from `starts`, the nearest first.
fn search(
    starts: impl IntoIterator<Item = Block>,
    next: impl Fn(Block) -> Vec<Block>,
) -> Vec<Block> {
    let (mut found, mut seen, mut queue) =
        (Vec::new(), HashSet::new(), VecDeque::from_iter(starts));
    while let Some(block) = queue.pop_front() {
        if seen.insert(block) {
            found.push(block);
            queue.extend(next(block));
        }
    }
    found
}
