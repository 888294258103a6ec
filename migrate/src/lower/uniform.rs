//! Finds the barriers that some threads of a block may skip. The hardware lets a thread return before
//! one, and CUDA code relies on that. In a safe kernel it is an error.

use std::collections::HashSet;

use super::usage::{Analysis, is_call, is_construction, is_reference};
use crate::clang::{Node, NodeId};
use crate::error::{Outcome, Problem};

/// Calls deeper than this count as having a barrier that threads may skip.
const MAX_CALLS: usize = 16;

pub fn check_barriers<'a>(analysis: &Analysis<'a>, kernel: &'a Node) -> Outcome<()> {
    Function::check(analysis, kernel, HashSet::new(), false, 0)
}

struct Function<'f, 'a> {
    analysis: &'f Analysis<'a>,
    definition: &'a Node,
    depth: usize,
    /// The variables that may differ between threads, and the loops that only some threads leave.
    varying: HashSet<NodeId>,
    /// The loops and switches around the current statement.
    targets: Vec<NodeId>,
    /// Whether some threads may have returned by now.
    has_parted: bool,
}

impl<'f, 'a> Function<'f, 'a> {
    /// With `is_apart`, only some threads may call it.
    fn check(
        analysis: &'f Analysis<'a>,
        definition: &'a Node,
        mut varying: HashSet<NodeId>,
        is_apart: bool,
        depth: usize,
    ) -> Outcome<()> {
        let Some(usage) = analysis.function(definition).filter(|it| it.waits_for_block) else {
            return Ok(());
        };
        varying.extend(usage.variables.iter().filter(|(_, it)| it.escapes).map(|(id, _)| id));
        let mut this =
            Self { analysis, definition, depth, varying, targets: Vec::new(), has_parted: false };
        loop {
            let known = this.varying.len();
            this.has_parted = false;
            this.visit(definition, is_apart)?;
            if this.varying.len() == known {
                return Ok(());
            }
        }
    }

    /// Memory counts as the same for all threads that read it at one place.
    fn varies(&self, node: &'a Node) -> bool {
        let index = self.analysis.types.index;
        let is_own = match node.link("referencedDecl") {
            Some(it) => {
                it.name() == "threadIdx"
                    || self.varying.contains(&it.id)
                    || it.kind == "BindingDecl"
            }
            None if is_call(node) || is_construction(node) => {
                let callee = self.analysis.call(node, self.definition).map(|it| it.callee);
                !callee.is_some_and(|it| index.is_builtin(it) && matches!(it.name(), "min" | "max"))
            }
            None => matches!(node.kind.as_str(), "CXXThisExpr" | "LambdaExpr"),
        };
        is_own || node.inner.iter().any(|it| self.varies(it))
    }

    fn visit(&mut self, node: &'a Node, is_apart: bool) -> Outcome<()> {
        let is_apart = is_apart || self.has_parted;
        let (kind, opcode) = (node.kind.as_str(), node.text("opcode"));
        let is_target =
            matches!(kind, "ForStmt" | "CXXForRangeStmt" | "WhileStmt" | "DoStmt" | "SwitchStmt");
        let condition = match kind {
            "ForStmt" => Some(2),
            "CXXForRangeStmt" => Some(4),
            "DoStmt" => Some(1),
            "IfStmt" | "WhileStmt" | "SwitchStmt" => {
                Some(usize::from(node.flag("hasInit")) + usize::from(node.flag("hasVar")))
            }
            _ => (kind == "ConditionalOperator" || matches!(opcode, "&&" | "||")).then_some(0),
        };
        match kind {
            "LambdaExpr" => return Ok(()),
            "ReturnStmt" | "GotoStmt" if is_apart => {
                self.has_parted = true;
                self.varying.extend(&self.targets);
            }
            "BreakStmt" => self.varying.extend(self.targets.last().filter(|_| is_apart)),
            "ContinueStmt" if is_apart => self.varying.extend(&self.targets),
            "GCCAsmStmt" => self.note_writes(node),
            "VarDecl"
                if is_reference(node) || node.initializer().is_some_and(|it| self.varies(it)) =>
            {
                self.varying.insert(node.id);
            }
            _ if is_call(node) || is_construction(node) => self.call(node, is_apart)?,
            _ if !opcode.is_empty()
                && (node.is_place() || node.flag("isPostfix"))
                && (is_apart || self.varies(node)) =>
            {
                self.note_writes(node)
            }
            _ => {}
        }
        let parts = condition.is_some_and(|at| self.varies(&node.inner[at]))
            || self.varying.contains(&node.id) && is_target;
        self.targets.extend(is_target.then_some(node.id));
        for (position, child) in node.inner.iter().enumerate() {
            let is_controlled = is_target || condition.is_some_and(|at| position > at);
            self.visit(child, is_apart || parts && is_controlled)?;
        }
        self.targets.pop_if(|_| is_target);
        Ok(())
    }

    fn note_writes(&mut self, node: &'a Node) {
        let usage = self.analysis.part(&[node], &[], self.definition);
        let is_shared = |id: NodeId| {
            self.analysis.types.index.get(id).is_some_and(|it| it.has("CUDASharedAttr"))
        };
        self.varying.extend(
            usage
                .variables
                .iter()
                .filter(|(id, it)| it.writes > 0 && !is_shared(**id))
                .map(|it| it.0),
        );
    }

    fn call(&mut self, node: &'a Node, is_apart: bool) -> Outcome<()> {
        self.note_writes(node);
        let skipped = || Problem::new("some threads may skip a barrier").at(node);
        let Some(call) = self.analysis.call(node, self.definition) else { return Err(skipped()) };
        if is_apart && call.callee.name().starts_with("__syncthreads") || self.depth > MAX_CALLS {
            return Err(skipped());
        }
        let pairs = call.callee.children("ParmVarDecl").zip(call.arguments);
        let varying = pairs.filter(|(_, argument)| self.varies(argument)).map(|(it, _)| it.id);
        let outcome =
            Self::check(self.analysis, call.callee, varying.collect(), is_apart, self.depth + 1);
        outcome.map_err(|_| skipped())
    }
}
