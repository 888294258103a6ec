//! What a safe kernel declares. A pointer parameter becomes a slice or a `Scatter`, and shared memory
//! a `Shared`. Each pointer into them is a [cursor](super::cursor), and one to a variable a
//! [reference](super::borrow). Whatever else needs a pointer is refused, and the refusal says why the
//! kernel stays `unsafe`.

use std::collections::HashSet;

use super::Unit;
use super::cursor::{flat_length, is_element};
use super::declaration::declares_shared;
use super::dynamic::is_dynamic;
use super::function::{Binding, Lowering};
use super::signature::{Specialization, This};
use super::usage::{is_call, is_construction};
use super::value::Value;
use crate::clang::{Node, NodeId};
use crate::error::{Outcome, refuse};
use crate::rust::is_plain;
use crate::rust::syntax::{Expr, Form, LocalId, Stmt};
use crate::types::Type;

impl<'a> Unit<'a> {
    /// Whether a function, or one that it calls, is written in another way for a safe kernel.
    pub(super) fn has_checked_form(&mut self, function: &'a Node) -> bool {
        if let Some(known) = self.has_checked_form.get(&function.id) {
            return *known;
        }
        self.has_checked_form.insert(function.id, false);
        let takes_pointer = self.signature(function, &Specialization::default()).is_ok_and(|it| {
            matches!(it.this, Some(This::Pointer { .. }))
                || it.parameters.iter().any(|ty| ty.pointee().is_some())
        });
        let mut differs = function.has("CUDAGlobalAttr") || takes_pointer;
        let (mut callees, mut globals) = (Vec::new(), Vec::new());
        function.walk(&mut |node| {
            let is_strided = node.kind == "ForStmt" && node.inner[3].bare().text("opcode") == "+=";
            let ty = || self.types.of(node, function).map(|it| it.ty);
            let is_pointer = (is_call(node) || node.is_variable())
                && ty().is_ok_and(|it| it.pointee().is_some());
            let is_cast =
                matches!(node.text("castKind"), "BitCast" | "LValueBitCast" | "BaseToDerived");
            differs |= declares_shared(node) || is_strided || is_pointer || is_cast;
            if is_call(node) || is_construction(node) {
                callees.extend(self.analysis.call(node, function).map(|call| call.callee));
            }
            globals.extend(node.named().and_then(|id| self.index.get(id)));
        });
        let differs = differs
            || globals.into_iter().any(|it| is_dynamic(it) || self.is_reached_by_pointer(it))
            || callees.into_iter().any(|it| it.body().is_some() && self.has_checked_form(it));
        self.has_checked_form.insert(function.id, differs);
        differs
    }

    fn keeps_const(&mut self, kernel: &'a Node) -> bool {
        let known = self.drops_const.get(&kernel.id).copied();
        let drops = known.unwrap_or_else(|| self.drops_const(kernel, &mut HashSet::new()));
        self.drops_const.insert(kernel.id, drops);
        !drops
    }

    /// Whether a function, or one that it names, casts a pointer to constants to one that may write.
    fn drops_const(&self, function: &'a Node, seen: &mut HashSet<NodeId>) -> bool {
        let is_const = |node| Some(self.types.of(node, function).ok()?.ty.pointee()?.is_const);
        let (mut drops, mut callees) = (false, Vec::new());
        function.walk(&mut |node| {
            let operand =
                node.inner.last().filter(|_| matches!(node.text("castKind"), "BitCast" | "NoOp"));
            drops |= node.kind == "CXXConstCastExpr"
                || operand
                    .is_some_and(|it| is_const(it) == Some(true) && is_const(node) != Some(true));
            let call = (is_call(node) || is_construction(node))
                .then(|| self.analysis.call(node, function))
                .flatten();
            let named =
                node.named().and_then(|id| self.index.get(id)).filter(|it| it.is_function());
            callees.extend(call.map(|it| it.callee).or(named.map(|it| self.index.definition(it))));
        });
        drops || callees.into_iter().any(|it| seen.insert(it.id) && self.drops_const(it, seen))
    }
}

impl<'a> Lowering<'_, 'a> {
    /// Gives a safe kernel's parameter, which is not only indexed as a slice, its form. With
    /// `has_halo`, the next parameter says where in the buffer the pointer was.
    pub fn checked_parameter(
        &mut self,
        declaration: &Node,
        local: LocalId,
        has_halo: bool,
        out: &mut Vec<Stmt>,
    ) -> Outcome<()> {
        let (name, ty) = (declaration.name(), self.output.locals[local.0].ty.clone());
        let Some(Binding::Direct(..)) = self.binding(declaration.id) else {
            refuse!("`{name}` is a reference")
        };
        let target = match &ty {
            Type::Pointer(target) if is_element(self.types, &target.ty) => target,
            Type::Pointer(_) => {
                refuse!("`{name}` points at something other than numbers, or structs of them")
            }
            _ if ty == Type::Bool || is_plain(self.types, &ty) => return Ok(()),
            _ => refuse!("`{name}` holds something other than numbers"),
        };
        let is_slice =
            target.is_const && self.is_restrict(declaration) && self.unit.keeps_const(self.scope);
        let element = target.ty.innermost();
        let parameter = &mut self.output.locals[local.0];
        (parameter.ty, parameter.form) = match is_slice {
            true => (element.stored().pointer(true), Form::Slice),
            false => (Type::Cursor(element.clone().into()), Form::Scatter),
        };
        let moves = has_halo || self.usage.of(declaration.id).writes > 0;
        if !is_slice && !moves && *element == target.ty {
            return Ok(());
        }
        let array = self.bound_place(Binding::Direct(local, None))?;
        let mut cursor = self.cursor_value(array);
        if is_slice {
            cursor.expr = Expr::call("Cursor::reading", [cursor.expr]);
            cursor.ty = Type::Cursor(element.clone().into());
        }
        if has_halo {
            let start = self.local(&format!("{name}_start"), Type::U64, true);
            self.output.locals[start.0].form = Form::Start;
            self.output.parameters.push(start);
            cursor = self.advance(cursor, Value::new(Expr::Local(start), Type::U64))?;
        }
        let cursor = self.cursor_cast(cursor, &target.ty)?;
        let moving = self.local(name, cursor.ty, false);
        out.push(Stmt::Let(moving, cursor.expr));
        self.bindings.push((declaration.id, Binding::Direct(moving, None)));
        Ok(())
    }

    pub fn checked_shared(
        &mut self,
        variable: &'a Node,
        ty: Type,
        out: &mut Vec<Stmt>,
    ) -> Outcome<()> {
        let element = self.shared_element(variable, &ty)?;
        let local = self.local(variable.name(), Type::Cursor(element.clone().into()), false);
        let array = if is_dynamic(variable) {
            self.dynamic_start(&element)
        } else if let Type::Cursor(_) = self.result {
            // A cursor borrows the `Shared`, which is a local.
            refuse!("it has a function that may return a pointer to its own shared memory");
        } else {
            self.output.locals[local.0].form = Form::Scatter;
            let call = format!("shared!({{}}; {})", flat_length(&ty));
            Expr::Call(call, Some(element.stored()), Vec::new())
        };
        out.push(Stmt::Let(local, array));
        self.bindings.push((variable.id, Binding::Shared(local, ty)));
        Ok(())
    }

    /// The element of a `__shared__` variable of the type `ty`, through all its dimensions.
    pub fn shared_element(&self, variable: &Node, ty: &Type) -> Outcome<Type> {
        let element = ty.innermost();
        if !is_element(self.types, element) || self.types.layout(element)?.1 > 16 {
            refuse!("`{}` holds something other than numbers", variable.name());
        }
        Ok(element.clone())
    }
}
