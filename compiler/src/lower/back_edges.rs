//! Gives each loop one jump back to its head.
//!
//! Rust ends each way through a loop with its own jump back, as in `for .. { if .. { .. } }`. Once
//! variables are in registers, LLVM takes those for nested loops. It can then neither count nor unroll
//! them, and the lanes of a warp may stay apart after them. LLVM's `loop-simplify` would merge the jumps
//! too, but it reshapes every other loop as well.

use std::collections::HashSet;

use super::defined;
use super::flow::postorder;
use crate::llvm::{Builder, Module};

/// For a module whose variables are still in memory.
pub fn merge(module: &Module<'_>) {
    for function in defined(module) {
        // A block comes after its successors here, unless they are in a loop with it.
        let mut seen = HashSet::new();
        for head in postorder(function.blocks()[0]) {
            seen.insert(head);
            let from_inside = head.predecessors().into_iter().filter(|it| seen.contains(it));
            let jumps = Vec::from_iter(from_inside.filter(|it| it.terminator().callee().is_none()));
            if jumps.len() < 2 || !head.phis().is_empty() {
                continue;
            }
            let (builder, end) = Builder::in_new_block(module.context, function);
            builder.jump(head);
            for block in jumps {
                let ways = block.successors().enumerate().filter(|way| way.1 == head);
                ways.for_each(|(index, _)| block.terminator().set_successor(index, end));
            }
        }
    }
}
