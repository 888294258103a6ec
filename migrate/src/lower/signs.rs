//! Finds the pointers that may get a negative index. The host may pass a pointer into the middle of
//! a buffer, so that `x[-1]` is a halo, and a slice has nothing there. A safe kernel then takes the whole
//! buffer, and the index at which the pointer was.
//!
//! Overflow is left out of account: an index that has wrapped is outside the buffer in CUDA too.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::declaration::mentions;
use super::usage::{Analysis, THIS, Usage, is_call, is_construction, is_reference};
use crate::clang::{Node, NodeId, Position};
use crate::types::{Int, Type, integer};

/// A pointer that is passed deeper than this counts as negatively indexed.
const MAX_CALLS: usize = 8;

/// The parameter of each such pointer, and one place where it is so used.
pub type Halos = HashMap<NodeId, Option<Position>>;

struct Signs<'s, 'a> {
    analysis: &'s Analysis<'a>,
    function: &'a Node,
    usage: Rc<Usage>,
    depth: usize,
    /// Each pointer or reference that may lead into a buffer of the host's, with that parameter.
    given: HashSet<(NodeId, NodeId)>,
    /// The integers that may be negative, and the pointers that may be before the host's.
    signed: HashSet<NodeId>,
    /// The integers that never change, each with a lower bound that a condition around this code gives it.
    guarded: Vec<(NodeId, i128)>,
    assignments: HashMap<NodeId, usize>,
    halos: Halos,
}

pub fn negatively_indexed<'a>(analysis: &Analysis<'a>, kernel: &'a Node) -> Halos {
    let Some(mut signs) = Signs::new(analysis, kernel, 0) else { return Halos::new() };
    for parameter in kernel.children("ParmVarDecl") {
        match signs.int(parameter) {
            Some(int) => signs.signed.extend(int.is_signed.then_some(parameter.id)),
            None => signs
                .given
                .extend(signs.is_pointer(parameter).then_some((parameter.id, parameter.id))),
        }
    }
    signs.run()
}

/// The pointer and the index, which C takes in either order.
fn subscript(node: &Node) -> Option<(&Node, &Node)> {
    let ("ArraySubscriptExpr", [first, second]) = (node.kind.as_str(), &node.inner[..]) else {
        return None;
    };
    Some(if second.type_text().contains('*') { (second, first) } else { (first, second) })
}

impl<'s, 'a> Signs<'s, 'a> {
    fn new(analysis: &'s Analysis<'a>, function: &'a Node, depth: usize) -> Option<Self> {
        let usage = analysis.function(function).filter(|_| depth <= MAX_CALLS)?;
        let (given, signed, guarded, assignments, halos) = Default::default();
        Some(Self { analysis, function, usage, depth, given, signed, guarded, assignments, halos })
    }

    /// Each variable counts as never negative until an assignment shows otherwise.
    fn run(mut self) -> Halos {
        loop {
            let known = self.signed.len() + self.given.len();
            self.assignments.clear();
            self.visit(self.function);
            for (id, it) in &self.usage.variables {
                if it.escapes || it.writes > self.assignments.get(id).copied().unwrap_or(0) {
                    self.signed.insert(*id);
                }
            }
            if self.signed.len() + self.given.len() == known {
                return self.halos;
            }
        }
    }

    fn int(&self, node: &Node) -> Option<Int> {
        match self.analysis.types.of(node, self.function).ok()?.ty.without_reference() {
            Type::Bool => Some(Int { bits: 1, is_signed: false }),
            ty => ty.int(),
        }
    }

    fn is_pointer(&self, node: &Node) -> bool {
        self.analysis.types.of(node, self.function).is_ok_and(|it| it.ty.is_pointer())
    }

    /// The kernel's parameters into whose buffers a pointer or a place may lead.
    fn sources(&self, node: &Node) -> Vec<NodeId> {
        let node = node.bare();
        let variable = node.named().or((node.kind == "CXXThisExpr").then_some(THIS));
        match subscript(node) {
            _ if variable.is_some() => {
                self.given.iter().filter(|it| Some(it.0) == variable).map(|it| it.1).collect()
            }
            Some((base, _)) => self.sources(base),
            None if node.is_place() || self.is_pointer(node) => {
                node.inner.iter().flat_map(|it| self.sources(it)).collect()
            }
            None => Vec::new(),
        }
    }

    /// Whether adding it to a pointer moves that forward. An unsigned index of 32 bits gets zeros on its left.
    fn is_forward(&self, offset: &Node) -> bool {
        self.int(offset).is_some_and(|it| !it.is_signed && it.bits <= 32) || self.is_natural(offset)
    }

    /// Whether a pointer is at or after the one that the host has passed.
    fn is_inside(&self, pointer: &Node) -> bool {
        let pointer = pointer.bare();
        match (pointer.kind.as_str(), pointer.text("opcode"), &pointer.inner[..]) {
            ("DeclRefExpr", ..) => pointer.named().is_some_and(|id| !self.signed.contains(&id)),
            // The place itself is looked at as an access.
            ("UnaryOperator", "&", _) | ("CXXThisExpr", ..) => true,
            _ if pointer.text("castKind") == "ArrayToPointerDecay" => true,
            _ if pointer.text("castKind") == "NullToPointer" => true,
            ("BinaryOperator", "+", both) => {
                both.iter().all(|it| self.is_natural(it) || self.is_forward(it))
            }
            ("ConditionalOperator", _, [_, a, b]) => self.is_inside(a) && self.is_inside(b),
            ("UnaryOperator", "++", [operand]) => self.is_inside(operand),
            (_, _, [.., operand]) if pointer.attribute("castKind").is_some() => {
                self.is_inside(operand)
            }
            _ => false,
        }
    }

    /// A number that a natural value is known not to be below.
    fn least(&self, node: &Node) -> i128 {
        let node = node.bare();
        let variable = node.cast_operand("LValueToRValue").and_then(Node::named);
        let bounds = self.guarded.iter().filter(|it| Some(it.0) == variable).map(|it| it.1);
        integer(node).or(bounds.max()).unwrap_or(0)
    }

    /// Whether the value is zero or more, also where an unsigned one is read as signed.
    fn is_natural(&self, node: &Node) -> bool {
        let node = node.bare();
        let Some(int) = self.int(node) else {
            return self.is_pointer(node) && self.is_inside(node);
        };
        let natural = |node| self.is_natural(node);
        match (node.kind.as_str(), node.text("opcode"), &node.inner[..]) {
            _ if int.bits < 32 => !int.is_signed,
            ("IntegerLiteral", ..) => integer(node).is_some_and(|it| it >> (int.bits - 1) == 0),
            ("UnaryExprOrTypeTraitExpr", ..) => true,
            ("SubstNonTypeTemplateParmExpr", _, [.., value]) => natural(value),
            (_, _, [.., operand]) if node.attribute("castKind").is_some() => {
                let is_widened = |from: Int| !from.is_signed && from.bits < int.bits;
                self.int(operand).is_some_and(|from| natural(operand) || is_widened(from))
            }
            ("BinaryOperator", "+" | "*" | "/" | "|" | "^", [a, b]) => natural(a) && natural(b),
            ("BinaryOperator", "-", [a, b]) => {
                natural(a) && integer(b.bare()).is_some_and(|it| it <= self.least(a))
            }
            ("BinaryOperator", "%" | "<<" | ">>", [a, _]) | ("UnaryOperator", "+" | "++", [a]) => {
                natural(a)
            }
            ("BinaryOperator", "&", [a, b]) => natural(a) || natural(b),
            ("ConditionalOperator", _, [_, a, b]) => natural(a) && natural(b),
            ("CallExpr", _, [callee, a, b]) => {
                let callee = callee.cast_operand("FunctionToPointerDecay").and_then(Node::named);
                let index = self.analysis.types.index;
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
            ("DeclRefExpr", ..) => node.named().is_some_and(|id| self.holds_natural(id)),
            ("MemberExpr" | "ArraySubscriptExpr", ..) => !int.is_signed,
            _ => false,
        }
    }

    fn holds_natural(&self, id: NodeId) -> bool {
        let types = self.analysis.types;
        let Some(variable) = types.index.get(id) else { return false };
        let is_own = types.index.scope(variable).is_some_and(|it| it.id == self.function.id)
            && variable.text("storageClass").is_empty()
            && !variable.has("CUDASharedAttr")
            && !is_reference(variable);
        let is_const = || types.of(variable, variable).is_ok_and(|it| it.is_const);
        match variable.kind.as_str() {
            _ if self.guarded.iter().any(|it| it.0 == id) => true,
            "EnumConstantDecl" => types.enumerator(variable).is_some_and(|it| it >= 0),
            "ParmVarDecl" | "VarDecl" if is_own => !self.signed.contains(&id),
            _ if types.index.is_builtin(variable) && variable.name() == "warpSize" => true,
            _ => variable
                .initializer()
                .is_some_and(|it| is_const() && !mentions(it, id) && self.is_natural(it)),
        }
    }

    /// Notes what follows from `condition` being `truth`: `i < n` leaves `n` greater than `i`.
    fn assume(&mut self, condition: &Node, truth: bool) {
        let condition = condition.bare();
        let opcode = condition.text("opcode");
        let (low, high) = match (opcode, truth, &condition.inner[..]) {
            ("!", _, [operand]) => return self.assume(operand, !truth),
            ("&&", true, both) | ("||", false, both) => {
                return both.iter().for_each(|part| self.assume(part, truth));
            }
            ("<" | "<=", true, [a, b]) | (">" | ">=", false, [a, b]) => (a, b),
            ("<" | "<=", false, [a, b]) | (">" | ">=", true, [a, b]) => (b, a),
            _ => return,
        };
        let is_fixed = |id: &NodeId| {
            let (it, declaration) = (self.usage.of(*id), self.analysis.types.index.get(*id));
            it.writes == 0
                && !it.escapes
                && declaration.is_some_and(|it| !is_reference(it) && !it.has("CUDASharedAttr"))
        };
        let variable = high.cast_operand("LValueToRValue").and_then(Node::named).filter(is_fixed);
        // An unsigned number that is large here may be negative once it is read as signed.
        if self.is_natural(low)
            && (self.int(high).is_some_and(|int| int.is_signed) || self.is_natural(high))
        {
            let least = self.least(low) + i128::from(opcode.ends_with('=') != truth);
            self.guarded.extend(variable.map(|id| (id, least)));
        }
    }

    fn assign(&mut self, variable: NodeId, value: &Node) {
        self.given.extend(self.sources(value).into_iter().map(|it| (variable, it)));
        self.signed.extend((!self.is_natural(value)).then_some(variable));
    }

    fn access(&mut self, pointer: &Node, index: Option<&Node>, place: &Node) {
        // An index into a struct's own array stays in that struct.
        let is_member =
            pointer.cast_operand("ArrayToPointerDecay").is_some_and(|it| it.kind == "MemberExpr");
        if !(is_member || self.is_inside(pointer) && index.is_none_or(|it| self.is_forward(it))) {
            self.note_halo(pointer, place);
        }
    }

    fn note_halo(&mut self, pointer: &Node, place: &Node) {
        for source in self.sources(pointer) {
            self.halos.entry(source).or_insert(place.position());
        }
    }

    fn call(&mut self, node: &'a Node) {
        let Some(call) = self.analysis.call(node, self.function) else {
            // A function that was passed as an argument may do anything with these.
            let is_indirect =
                node.inner.first().is_some_and(|it| it.text("castKind") != "BuiltinFnToFnPtr");
            return node
                .inner
                .iter()
                .filter(|_| is_indirect)
                .for_each(|it| self.note_halo(it, node));
        };
        let parameters = call.callee.children("ParmVarDecl").map(|it| it.id);
        let object = call.object.map(|(object, _)| (THIS, object));
        let operands: Vec<_> = parameters.zip(call.arguments).chain(object).collect();
        if operands.iter().all(|(_, it)| self.sources(it).is_empty()) {
            return;
        }
        if call.callee.body().is_none() {
            let pointers: Vec<_> = call.arguments.iter().filter(|it| self.is_pointer(it)).collect();
            return pointers.into_iter().for_each(|it| self.access(it, None, node));
        }
        let Some(mut callee) = Self::new(self.analysis, call.callee, self.depth + 1) else {
            return operands.iter().for_each(|(_, it)| self.note_halo(it, node));
        };
        for (parameter, argument) in operands {
            callee.given.extend(self.sources(argument).into_iter().map(|it| (parameter, it)));
            callee.signed.extend((!self.is_natural(argument)).then_some(parameter));
        }
        self.halos.extend(callee.run());
    }

    fn visit(&mut self, node: &'a Node) {
        let depth = self.guarded.len();
        match (node.kind.as_str(), node.text("opcode"), &node.inner[..]) {
            ("LambdaExpr", _, [_, captures @ .., _]) => {
                return captures.iter().for_each(|it| self.visit(it));
            }
            ("UnaryExprOrTypeTraitExpr", ..) => return,
            ("VarDecl", ..) if let Some(value) = node.initializer() => self.assign(node.id, value),
            (kind, opcode, [target, value @ ..])
                if (kind == "CompoundAssignOperator" || matches!(opcode, "=" | "++" | "--"))
                    && let Some(id) = target.named() =>
            {
                *self.assignments.entry(id).or_default() += 1;
                self.signed.extend(opcode.starts_with('-').then_some(id));
                value.iter().for_each(|it| self.assign(id, it));
            }
            _ if let Some((base, index)) = subscript(node) => self.access(base, Some(index), node),
            ("UnaryOperator", "*", [pointer]) => self.access(pointer, None, node),
            ("MemberExpr", _, [pointer]) if node.flag("isArrow") => {
                self.access(pointer, None, node)
            }
            _ if is_call(node) || is_construction(node) => self.call(node),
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
                ("BinaryOperator", 1) if let opcode @ ("&&" | "||") = node.text("opcode") => {
                    self.assume(&node.inner[0], opcode == "&&")
                }
                ("WhileStmt", 1) if !node.flag("hasVar") => self.assume(&node.inner[0], true),
                ("ForStmt", 3) => self.assume(&node.inner[2], true),
                _ if matches!(child.kind.as_str(), "CaseStmt" | "DefaultStmt" | "LabelStmt") => {
                    self.guarded.truncate(depth)
                }
                _ => {}
            }
            self.visit(child);
            let leaves = |it: &Node| matches!(it.kind.as_str(), "ReturnStmt" | "ContinueStmt");
            if let [condition, then] = &child.inner[..]
                && node.kind == "CompoundStmt"
                && is_plain_if(child)
                && (leaves(then) || then.kind == "CompoundStmt" && then.inner.iter().any(leaves))
            {
                self.assume(condition, false);
            }
        }
        self.guarded.truncate(depth);
    }
}
