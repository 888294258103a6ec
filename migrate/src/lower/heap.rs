//! `new` and `malloc` of a bounded size, whose memory no other thread sees. It becomes a local array.

use super::function::{Binding, Lowering};
use super::usage::{is_call, is_reference};
use super::value::Value;
use crate::clang::{Node, NodeId};
use crate::error::{Outcome, refuse};
use crate::rust::syntax::{Expr, Stmt};
use crate::types::Type;

/// Each thread that a GPU can hold at once gets this much local memory.
const MAX_BYTES: u64 = 16 << 10;
/// How many calls deep a pointer is followed.
const MAX_CALLS: usize = 8;

fn without_casts(node: &Node) -> &Node {
    match (node.bare().text("castKind"), node.bare().inner.last()) {
        ("BitCast" | "NoOp" | "LValueToRValue", Some(inner)) => without_casts(inner),
        _ => node.bare(),
    }
}

impl<'a> Lowering<'_, 'a> {
    /// The name and the arguments, if `node` calls one of CUDA's own functions.
    fn builtin_call(&self, node: &'a Node, function: &'a Node) -> Option<(&'a str, &'a [Node])> {
        let call = self.unit.analysis.call(node, function).filter(|_| is_call(node))?;
        self.index.is_builtin(call.callee).then(|| (call.callee.name(), call.arguments))
    }

    /// Whether `node` frees memory that has become a local array.
    pub fn frees_local(&self, node: &'a Node) -> bool {
        let operand = match self.builtin_call(node, self.scope) {
            Some(("free", arguments)) => arguments.first(),
            _ => node.inner.first().filter(|_| node.kind == "CXXDeleteExpr"),
        };
        operand
            .and_then(|it| without_casts(it).named())
            .is_some_and(|id| self.allocations.contains(&id))
    }

    /// Defines `variable` if it starts as newly allocated memory, and returns whether it does.
    pub fn allocation(&mut self, variable: &'a Node, out: &mut Vec<Stmt>) -> Outcome<bool> {
        let Some(source) = variable.initializer().map(without_casts) else { return Ok(false) };
        let (size, initializer, counts_bytes) =
            match (self.builtin_call(source, self.scope), &source.inner[..]) {
                (Some(("malloc", [bytes])), _) => (Some(bytes), None, true),
                _ if source.kind != "CXXNewExpr" || source.flag("isPlacement") => return Ok(false),
                (_, [count, rest @ ..]) if source.flag("isArray") => {
                    (Some(count), rest.first(), false)
                }
                (_, rest) => (None, rest.first(), false),
            };
        let ty = self.type_of(variable)?;
        let Some(element) = ty.pointee().map(|it| it.ty.clone()) else { return Ok(false) };
        if !counts_bytes && self.type_of(source)?.pointee().is_none_or(|it| it.ty != element) {
            return Ok(false);
        }
        let element_bytes = self.types.layout(&element)?.0;
        let most = match size {
            Some(size) if self.acts(size) => refuse!("a size with side effects is not supported"),
            Some(size) => self.greatest_size(size)?,
            None => 1,
        };
        let length = if counts_bytes { most.div_ceil(element_bytes) } else { most }.max(1);
        if length.saturating_mul(element_bytes) > MAX_BYTES {
            refuse!(
                "allocating is supported only where the size is known to be at most {MAX_BYTES} bytes"
            );
        }
        if !self.stays_private(variable.id, self.scope, 0) {
            refuse!(
                "allocating is supported only where the pointer is indexed, and is never stored or changed"
            );
        }
        let array = Type::Array(element.clone().into(), length);
        let contents = match initializer {
            Some(value) if size.is_none() => {
                Expr::Array(vec![self.initial_value(value, &element)?])
            }
            Some(value) => self.initial_value(value, &array)?,
            None => self.zero(&array)?,
        };
        let memory = self.local(&format!("{}_memory", variable.name()), array, true);
        out.push(Stmt::Let(memory, contents));
        let place = self.bound_place(Binding::Direct(memory, None))?;
        let first = self.decay(place)?;
        let Value { expr, .. } = self.convert(first, &ty)?;
        let pointer = self.local(variable.name(), ty, false);
        out.push(Stmt::Let(pointer, expr));
        self.bindings.push((variable.id, Binding::Direct(pointer, None)));
        self.allocations.push(variable.id);
        Ok(true)
    }

    /// A negative count is an error in C++, so only the upper bounds of the factors matter.
    fn greatest_size(&mut self, size: &'a Node) -> Outcome<u64> {
        let size = size
            .cast_operand("IntegralCast")
            .filter(|_| size.kind == "ImplicitCastExpr")
            .unwrap_or(size.bare());
        if let ("*", [a, b]) = (size.text("opcode"), &size.inner[..])
            && [a, b].iter().any(|it| it.bare().kind == "UnaryExprOrTypeTraitExpr")
        {
            return Ok(self.greatest_size(a)?.saturating_mul(self.greatest_size(b)?));
        }
        Ok(self.aside(size)?.bounds().1.clamp(0, u64::MAX.into()) as u64)
    }

    /// Whether the pointer is only indexed, tested, freed, and passed to functions that do the same.
    fn stays_private(&self, pointer: NodeId, function: &'a Node, depth: usize) -> bool {
        let names = |node: &Node| {
            node.cast_operand("LValueToRValue").and_then(Node::named) == Some(pointer)
        };
        let is_pointee = |node: &Node| {
            let is_access = node.kind == "ArraySubscriptExpr"
                || node.flag("isArrow")
                || node.kind == "UnaryOperator" && node.text("opcode") == "*";
            is_access && node.inner.iter().any(names)
        };
        let (mut uses, mut harmless) = (0, 0);
        function.walk(&mut |node| {
            uses += usize::from(node.kind == "DeclRefExpr" && node.named() == Some(pointer));
            let is_test = node.text("castKind") == "PointerToBoolean"
                || matches!(node.text("opcode"), "==" | "!=");
            let is_released = node.kind == "CXXDeleteExpr" && depth == 0;
            if is_pointee(node) || (is_test || is_released) && node.inner.iter().any(names) {
                harmless += 1;
            } else if let Some(("free" | "memcpy" | "memset", arguments)) =
                self.builtin_call(node, function)
            {
                harmless += arguments
                    .iter()
                    .filter(|it| without_casts(it).named() == Some(pointer))
                    .count();
            } else if let Some(call) =
                self.unit.analysis.call(node, function).filter(|_| is_call(node))
            {
                let pairs = call.arguments.iter().zip(call.callee.children("ParmVarDecl"));
                harmless += (pairs
                    .filter(|(argument, parameter)| names(argument) && !is_reference(parameter)))
                .filter(|(_, parameter)| {
                    call.callee.body().is_some()
                        && depth < MAX_CALLS
                        && self.stays_private(parameter.id, call.callee, depth + 1)
                })
                .count();
            }
        });
        let usage = self.unit.analysis.function(function);
        uses == harmless && usage.is_some_and(|it| !it.of(pointer).pointee_escapes)
    }
}
