//! Ends the loops that may be waiting for a thread that has panicked.
//!
//! A thread that panics exits, and never sets the flag, releases the lock or casts the vote that
//! others loop on. So it also enters its launch in a table. A loop whose end depends on other threads
//! looks there now and then, and exits too. Other loops are left as they are.

use std::collections::HashSet;

use gpu_math_protocol::paths::MATH;
use gpu_math_protocol::ptx::FAILED_LAUNCHES;

use super::flow::{Flow, Origins};
use super::{defined, symbols};
use crate::Error;
use crate::llvm::{Block, Builder, Module, TypeKind, Value};
use crate::symbol::{demangled, is_in};

const TABLE: &str = FAILED_LAUNCHES.name();
/// Launches that fail at the same time need a slot each.
const SLOTS: u64 = 256;
/// The table is in global memory, which is slow beside a turn of a short loop.
const TURNS_BETWEEN_LOOKS: u32 = 1024;

/// Puts this launch's mark, which is never 0, in `mark`, and its place in the table in `slot`.
fn find_slot() -> String {
    format!(
        ".reg .b64 mark, slot, table; mov.u64 mark, %gridid; and.b64 slot, mark, {}; \
         mov.u64 table, {TABLE}; mad.lo.u64 slot, slot, 8, table; not.b64 mark, mark;",
        SLOTS - 1
    )
}

/// What a thread that panics must run before it exits.
pub fn announcement(module: &Module<'_>) -> String {
    let store = |_| format!(" {} st.volatile.global.u64 [slot], mark;", find_slot());
    module.global(TABLE).map(store).unwrap_or_default()
}

/// For an optimised kernel that can panic, and whose threads communicate.
pub fn end_on_panic(module: &Module<'_>, entry: &str) -> Result<(), Error> {
    let (context, counter) = (module.context, module.context.integer(32));
    let look = format!(
        "{{ .reg .pred p; .reg .b32 phase; add.u32 $0, $1, 1; and.b32 phase, $0, {}; \
         setp.ne.u32 p, phase, 0; @p bra GO_ON; {} ld.volatile.global.u64 slot, [slot]; \
         setp.eq.u64 p, slot, mark; @p exit; GO_ON: }}",
        TURNS_BETWEEN_LOOKS - 1,
        find_slot()
    );
    let signature = counter.function(&[counter]);
    let (look, mut has_looks) = (signature.assembly(&look, "=r,r", true), false);
    // The math library waits for no thread. A look in its rare paths would let a warp that has diverged
    // there stay so, since ptxas makes a loop with a volatile load yield to the other threads.
    for function in defined(module).filter(|&function| !is_in(&demangled(function), MATH)) {
        let heads = waiting_loops(function, function.name() == entry);
        if heads.is_empty() {
            continue;
        }
        has_looks = true;
        let start = Builder::before(context, function.instructions()[0]);
        let turns = start.spill(context, counter, &[counter.zero()]);
        for head in heads {
            let builder = Builder::before(context, head.terminator());
            builder.store(builder.call_as(signature, look, &[builder.load(counter, turns)]), turns);
        }
    }
    if !has_looks {
        return Ok(());
    }
    let slots = context.integer(64).array(SLOTS);
    module.add_variable(TABLE, slots, 1).set_initializer(Some(slots.zero()));
    module.run("function(sroa)")
}

fn waiting_loops(function: Value, is_entry: bool) -> Vec<Block> {
    let flow = Flow::of(function);
    let regions = flow.dependent_regions(&FromOtherThreads { is_entry });
    let heads = regions.iter().flat_map(|region| region.loop_heads()).chain(flow.endless_loops());
    let heads = HashSet::<Block>::from_iter(heads);
    function.blocks().into_iter().filter(|block| heads.contains(block)).collect()
}

/// What another thread may have given. Values are not followed through memory or into calls.
struct FromOtherThreads {
    is_entry: bool,
}

impl Origins for FromOtherThreads {
    fn is_origin(&self, value: Value) -> bool {
        if !value.is_instruction() {
            return !self.is_entry;
        }
        let is_defined = |callee: Value| callee.is_function() && !callee.is_declaration();
        symbols::communicates(value)
            || value.is_indirect_call()
            || value.callee().is_some_and(is_defined)
            || value.is_load() && !is_read_only(value.operands()[0])
    }

    /// A guard may be all that keeps a loop from running for ever, unless the loop counts.
    fn follows_guard(&self, phi: Value) -> bool {
        let is_step = |(next, _): (Value, Block)| {
            next.is_sum()
                && matches!(next.operands()[..], [from, step] if from == phi && step.is_constant())
        };
        !phi.incoming().any(is_step)
    }
}

/// Whether it points into a slice parameter, an array parameter or a constant.
fn is_read_only(pointer: Value) -> bool {
    let (mut seen, mut pending) = (HashSet::new(), vec![pointer]);
    while let Some(pointer) = pending.pop() {
        if !seen.insert(pointer) {
            continue;
        }
        let is_known = if pointer.is_variable() {
            pointer.is_read_only()
        } else if pointer.is_instruction() || pointer.is_constant() {
            let bases = pointer.operands().into_iter();
            let bases = Vec::from_iter(bases.filter(|it| it.ty().kind() == TypeKind::Pointer));
            pending.extend(&bases);
            let is_call = pointer.is_instruction() && pointer.callee().is_some();
            !(bases.is_empty() || pointer.is_load() || is_call)
        } else {
            ["noalias", "readonly"].iter().all(|name| pointer.is_parameter_with(name))
        };
        if !is_known {
            return false;
        }
    }
    true
}
