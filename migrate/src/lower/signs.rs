//! Finds the pointers that may get a negative index. The host may pass a pointer into the middle of
//! a buffer, so that `x[-1]` is a halo, and a slice has nothing there.
//!
//! Overflow is left out of account: an index that has wrapped is outside the buffer in CUDA too.

use std::collections::{HashMap, HashSet};

use super::function::Lowering;
use super::usage::is_reference;
use crate::clang::{Node, NodeId};
use crate::types::{Int, Type, integer};

struct Signs<'s, 'u, 'a> {
    lowering: &'s Lowering<'u, 'a>,
    /// The variables that may be negative.
    signed: HashSet<NodeId>,
    /// Those that never change, and that a condition around this code has shown not to be.
    guarded: Vec<NodeId>,
    assignments: HashMap<NodeId, usize>,
}

pub fn negatively_indexed(lowering: &Lowering) -> HashSet<NodeId> {
    let (guarded, assignments) = Default::default();
    let mut signs = Signs { lowering, signed: HashSet::new(), guarded, assignments };
    // Each variable counts as never negative until an assignment shows otherwise.
    loop {
        let (known, mut pointers) = (signs.signed.len(), HashSet::new());
        signs.assignments.clear();
        signs.visit(lowering.scope, &mut pointers);
        for (id, it) in &lowering.usage.variables {
            if it.escapes || it.writes > signs.assignments.get(id).copied().unwrap_or(0) {
                signs.signed.insert(*id);
            }
        }
        if signs.signed.len() == known {
            return pointers;
        }
    }
}

impl Signs<'_, '_, '_> {
    fn int(&self, node: &Node) -> Option<Int> {
        match self.lowering.type_of(node).ok()? {
            Type::Bool => Some(Int { bits: 1, is_signed: false }),
            ty => ty.int(),
        }
    }

    /// Whether the value is zero or more, also where an unsigned one is read as signed.
    fn is_natural(&self, node: &Node) -> bool {
        let node = node.bare();
        let Some(int) = self.int(node) else { return false };
        let natural = |node| self.is_natural(node);
        match (node.kind.as_str(), node.text("opcode"), &node.inner[..]) {
            _ if int.bits < 32 => !int.is_signed,
            ("IntegerLiteral", ..) => integer(node).is_some_and(|it| it >> (int.bits - 1) == 0),
            ("UnaryExprOrTypeTraitExpr", ..) => true,
            ("SubstNonTypeTemplateParmExpr", _, [.., value]) => natural(value),
            (_, _, [.., operand]) if node.attribute("castKind").is_some() => {
                natural(operand)
                    || self.int(operand).is_some_and(|it| !it.is_signed && it.bits < int.bits)
            }
            ("BinaryOperator", "+" | "*" | "/" | "|" | "^", [a, b]) => natural(a) && natural(b),
            ("BinaryOperator", "%" | "<<" | ">>", [a, _]) | ("UnaryOperator", "+" | "++", [a]) => {
                natural(a)
            }
            ("BinaryOperator", "&", [a, b]) => natural(a) || natural(b),
            ("ConditionalOperator", _, [_, a, b]) => natural(a) && natural(b),
            ("CallExpr", _, [callee, a, b]) => {
                let callee = callee.cast_operand("FunctionToPointerDecay").and_then(Node::named);
                let index = self.lowering.index;
                match callee
                    .and_then(|id| index.get(id))
                    .filter(|it| index.is_builtin(it))
                    .map(Node::name)
                {
                    Some("max") => natural(a) || natural(b),
                    Some("min" | "__mul24" | "__umul24") => natural(a) && natural(b),
                    _ => false,
                }
            }
            ("DeclRefExpr", ..) => node.named().is_some_and(|id| self.holds_natural(id, int)),
            ("MemberExpr" | "ArraySubscriptExpr", ..) => !int.is_signed,
            _ => false,
        }
    }

    fn holds_natural(&self, id: NodeId, int: Int) -> bool {
        let Lowering { index, types, scope, .. } = self.lowering;
        let Some(variable) = index.get(id) else { return false };
        let is_own = index.scope(variable).is_some_and(|it| it.id == scope.id)
            && variable.text("storageClass").is_empty()
            && !variable.has("CUDASharedAttr")
            && !is_reference(variable);
        let is_const = || types.of(variable, variable).is_ok_and(|it| it.is_const);
        match variable.kind.as_str() {
            _ if self.guarded.contains(&id) => true,
            "EnumConstantDecl" => types.enumerator(variable).is_some_and(|it| it >= 0),
            "ParmVarDecl" => !int.is_signed && !self.signed.contains(&id),
            "VarDecl" if is_own => !self.signed.contains(&id),
            _ if index.is_builtin(variable) && variable.name() == "warpSize" => true,
            _ => variable.initializer().is_some_and(|it| {
                is_const() && !super::declaration::mentions(it, id) && self.is_natural(it)
            }),
        }
    }

    /// Notes what follows from `condition` being `truth`: `i < n` leaves `n` no less than `i`.
    fn assume(&mut self, condition: &Node, truth: bool) {
        let condition = condition.bare();
        let (low, high) = match (condition.text("opcode"), truth, &condition.inner[..]) {
            ("!", _, [operand]) => return self.assume(operand, !truth),
            ("&&", true, both) | ("||", false, both) => {
                return both.iter().for_each(|part| self.assume(part, truth));
            }
            ("<" | "<=", true, [a, b]) | (">" | ">=", false, [a, b]) => (a, b),
            ("<" | "<=", false, [a, b]) | (">" | ">=", true, [a, b]) => (b, a),
            _ => return,
        };
        let is_fixed = |id: &NodeId| {
            let (it, declaration) = (self.lowering.usage.of(*id), self.lowering.index.get(*id));
            it.writes == 0
                && !it.escapes
                && declaration.is_some_and(|it| !is_reference(it) && !it.has("CUDASharedAttr"))
        };
        let variable = high.cast_operand("LValueToRValue").and_then(Node::named).filter(is_fixed);
        if self.is_natural(low) && self.int(high).is_some_and(|int| int.is_signed) {
            self.guarded.extend(variable);
        }
    }

    fn visit(&mut self, node: &Node, pointers: &mut HashSet<NodeId>) {
        let depth = self.guarded.len();
        match (node.kind.as_str(), node.text("opcode"), &node.inner[..]) {
            ("LambdaExpr", _, [_, captures @ .., _]) => {
                return captures.iter().for_each(|it| self.visit(it, pointers));
            }
            ("VarDecl", ..) if node.initializer().is_some_and(|it| !self.is_natural(it)) => {
                self.signed.insert(node.id);
            }
            (kind, opcode, [target, value @ ..])
                if (kind == "CompoundAssignOperator" || matches!(opcode, "=" | "++" | "--"))
                    && let Some(id) = target.named() =>
            {
                *self.assignments.entry(id).or_default() += 1;
                if opcode.starts_with('-') || !value.iter().all(|it| self.is_natural(it)) {
                    self.signed.insert(id);
                }
            }
            ("ArraySubscriptExpr", _, [first, second]) => {
                let (base, index) = if second.type_text().contains('*') {
                    (second, first)
                } else {
                    (first, second)
                };
                // An unsigned index of 32 bits gets zeros on its left.
                let is_unsigned = self.int(index).is_some_and(|it| !it.is_signed && it.bits <= 32);
                if !is_unsigned && !self.is_natural(index) {
                    pointers.extend(base.cast_operand("LValueToRValue").and_then(Node::named));
                }
            }
            _ => {}
        }
        let is_plain_if =
            |it: &Node| it.kind == "IfStmt" && !it.flag("hasInit") && !it.flag("hasVar");
        for (position, child) in node.inner.iter().enumerate() {
            match (node.kind.as_str(), position) {
                ("IfStmt" | "ConditionalOperator", 1 | 2)
                    if node.kind != "IfStmt" || is_plain_if(node) =>
                {
                    self.guarded.truncate(depth);
                    self.assume(&node.inner[0], position == 1);
                }
                ("WhileStmt", 1) => self.assume(&node.inner[0], true),
                ("ForStmt", 3) => self.assume(&node.inner[2], true),
                _ if matches!(child.kind.as_str(), "CaseStmt" | "DefaultStmt" | "LabelStmt") => {
                    self.guarded.truncate(depth)
                }
                _ => {}
            }
            self.visit(child, pointers);
            if let [condition, then] = &child.inner[..]
                && node.kind == "CompoundStmt"
                && is_plain_if(child)
                && [then].into_iter().chain(&then.inner).any(|it| {
                    it.kind == "ReturnStmt" && (it.id == then.id || then.kind == "CompoundStmt")
                })
            {
                self.assume(condition, false);
            }
        }
        self.guarded.truncate(depth);
    }
}
