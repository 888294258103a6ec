//! Keeps the lanes of a warp together in code that talks through `volatile` memory.
//!
//! Each such access waits for the lanes that are with it (`cuda_c::Lockstep`). That leaves branches:
//! a lane that skips `if (lane < 16) v[lane] += v[lane + 16]` must not run ahead to read the sum.
//! So the lanes that enter a branch or a loop together wait for each other after it.

use super::function::Lowering;
use super::usage::{is_call, is_construction, is_reference, is_volatile};
use crate::clang::Node;
use crate::error::Outcome;
use crate::rust::syntax::{Expr, Stmt};
use crate::types::Type;

/// What code does, itself or in the functions that it calls.
#[derive(Clone, Copy, Default)]
pub struct Exchange {
    uses_volatile: bool,
    stores_volatile: bool,
    uses_atomics: bool,
    /// A shuffle, a vote or a barrier.
    waits: bool,
    branches: bool,
    /// It has a loop that may wait for another thread, perhaps for a lane that has skipped the loop.
    spins: bool,
}

impl Exchange {
    fn or(self, other: Self) -> Self {
        Self {
            uses_volatile: self.uses_volatile || other.uses_volatile,
            stores_volatile: self.stores_volatile || other.stores_volatile,
            uses_atomics: self.uses_atomics || other.uses_atomics,
            waits: self.waits || other.waits,
            branches: self.branches || other.branches,
            spins: self.spins || other.spins,
        }
    }

    fn polls(self) -> bool {
        self.uses_volatile || self.uses_atomics
    }
}

fn is_loop(node: &Node) -> bool {
    matches!(node.kind.as_str(), "ForStmt" | "CXXForRangeStmt" | "WhileStmt" | "DoStmt")
}

/// Whether `node` has one of `jumps` whose target is outside it.
pub fn leaves(node: &Node, jumps: &[&str]) -> bool {
    let stays = |jump: &&str| match *jump {
        "BreakStmt" => is_loop(node) || node.kind == "SwitchStmt",
        "ContinueStmt" => is_loop(node),
        _ => node.kind == "LambdaExpr",
    };
    let outer: Vec<_> = jumps.iter().copied().filter(|jump| !stays(jump)).collect();
    jumps.contains(&node.kind.as_str()) || node.inner.iter().any(|child| leaves(child, &outer))
}

impl<'a> Lowering<'_, 'a> {
    /// Whether `place` is volatile, and is not part of a local variable.
    fn is_shared_volatile(&self, place: &Node) -> bool {
        let mut root = place.bare();
        while let ("MemberExpr" | "ArraySubscriptExpr", Some(base)) =
            (root.kind.as_str(), root.inner.first())
        {
            root = base.cast_operand("ArrayToPointerDecay").unwrap_or(base.bare());
        }
        let is_local = |variable: &Node| {
            self.index.scope(variable).is_some_and(Node::is_function)
                && variable.text("storageClass").is_empty()
                && !variable.has("CUDASharedAttr")
                && !is_reference(variable)
        };
        place.is_place()
            && is_volatile(place)
            && !root.named().and_then(|id| self.index.get(id)).is_some_and(is_local)
    }

    fn function_exchange(&mut self, function: &'a Node) -> Exchange {
        if let Some(known) = self.unit.exchanges.get(&function.id) {
            return *known;
        }
        // A recursive call adds nothing.
        self.unit.exchanges.insert(function.id, Exchange::default());
        let exchange = self.exchange(function, function);
        self.unit.exchanges.insert(function.id, exchange);
        exchange
    }

    fn exchange(&mut self, node: &'a Node, function: &'a Node) -> Exchange {
        let opcode = node.text("opcode");
        let assigns = node.kind == "CompoundAssignOperator" || matches!(opcode, "=" | "++" | "--");
        let mut all = Exchange {
            uses_volatile: self.is_shared_volatile(node),
            stores_volatile: assigns && self.is_shared_volatile(&node.inner[0]),
            branches: is_loop(node)
                || matches!(node.kind.as_str(), "IfStmt" | "SwitchStmt" | "ConditionalOperator")
                || matches!(opcode, "&&" | "||"),
            ..Exchange::default()
        };
        if node.kind == "GCCAsmStmt" {
            let has = |words: &[&str]| self.assembly_has(node, words);
            all.uses_volatile = has(&[".volatile", ".relaxed", ".acquire", ".release"]);
            all.stores_volatile = all.uses_volatile && has(&["st."]);
            (all.uses_atomics, all.waits) = (has(&["atom."]), has(&[".sync"]));
        }
        if (is_call(node) || is_construction(node))
            && let Some(call) = self.unit.analysis.call(node, function)
        {
            let name = if self.index.is_builtin(call.callee) { call.callee.name() } else { "" };
            all.uses_atomics = name.trim_start_matches('_').starts_with("atomic");
            all.waits = name.contains("sync") || name == "__activemask";
            all = all.or(self.function_exchange(call.callee));
        }
        let parts: Vec<_> = node.inner.iter().map(|child| self.exchange(child, function)).collect();
        all = parts.iter().copied().fold(all, Exchange::or);
        let condition = match node.kind.as_str() {
            "ForStmt" => 2,
            "WhileStmt" => parts.len() - 2,
            "DoStmt" => 1,
            _ => return all,
        };
        let is_counted = node.kind == "ForStmt" && !node.inner[condition].kind.is_empty();
        let is_declared = node.flag("hasVar") && parts[0].polls();
        all.spins |= parts[condition].polls()
            || is_declared
            || !is_counted && all.polls() && !all.stores_volatile;
        all
    }

    /// Whether lanes may part within `node`, and must meet again after it. `jumps` would skip that
    /// meeting, so the lanes then meet after an outer statement, as they do in hardware.
    fn needs_meeting(&mut self, node: &'a Node, jumps: &[&str]) -> bool {
        if !self.uses_volatile() {
            return false;
        }
        // Nobody waits for a lane that has left the kernel.
        let returns = (!self.output.is_kernel).then_some("ReturnStmt");
        let jumps: Vec<_> = jumps.iter().copied().chain(returns).chain(["GotoStmt"]).collect();
        let it = self.exchange(node, self.scope);
        (it.uses_volatile || it.waits) && it.branches && !it.spins && !leaves(node, &jumps)
    }

    pub fn uses_volatile(&mut self) -> bool {
        self.function_exchange(self.scope).uses_volatile
    }

    /// Whether the lanes that `continue` must wait for the others at the end of a loop's `body`.
    pub fn meets_after_round(&mut self, body: &'a Node) -> bool {
        self.needs_meeting(body, &["BreakStmt"]) && leaves(body, &["ContinueStmt"])
    }

    /// Makes the lanes that reach `out[start]` together wait for each other at the end of `out`.
    pub fn meet_after(&mut self, start: usize, out: &mut Vec<Stmt>) {
        let lanes = self.local("lanes", Type::U32, true);
        out.insert(start, Stmt::Let(lanes, Expr::call("warp::activemask", [])));
        out.push(Stmt::Expr(Expr::call("warp::sync_warp", [Expr::Local(lanes)])));
    }

    pub fn statement_in_step(
        &mut self,
        node: &'a Node,
        block: Option<&'a Node>,
        out: &mut Vec<Stmt>,
    ) -> Outcome<()> {
        let start = out.len();
        self.bare_statement(node, block, out)?;
        let has_own_branch = match node.kind.as_str() {
            "CompoundStmt" | "AttributedStmt" | "LabelStmt" => false,
            // One with a constant condition has become the statements of one branch.
            "IfStmt" => out[start..].iter().any(|it| it.contains(&|it| matches!(it, Stmt::If(..)))),
            _ => true,
        };
        if has_own_branch && self.needs_meeting(node, &["BreakStmt", "ContinueStmt"]) {
            self.meet_after(start, out);
        }
        Ok(())
    }
}
