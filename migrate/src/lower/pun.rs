//! A variable that a safe kernel reads under another type, as in `*(int*)&x`. It needs no pointer.

use super::convert::to_usize;
use super::function::Lowering;
use super::place::{Place, Storage};
use super::usage::{Access, is_volatile};
use super::value::Value;
use crate::clang::Node;
use crate::error::Outcome;
use crate::rust::is_plain;
use crate::rust::syntax::Expr;
use crate::types::Type;

/// Each read copies the variable.
const MAX_BYTES: u64 = 64;

impl<'a> Lowering<'_, 'a> {
    /// What `node` reads, if that is a local variable under another type.
    pub fn pun(&mut self, node: &'a Node) -> Outcome<Option<Place>> {
        let address = |pointer: &'a Node| {
            let mut pointer = pointer.bare();
            pointer.cast_operand("BitCast").or(pointer.cast_operand("NoOp"))?;
            while let Some(inner) = pointer.cast_operand("BitCast").or(pointer.cast_operand("NoOp"))
            {
                pointer = inner;
            }
            let is_address = pointer.kind == "UnaryOperator" && pointer.text("opcode") == "&";
            pointer
                .cast_operand("ArrayToPointerDecay")
                .or(pointer.inner.first().filter(|_| is_address))
        };
        let (variable, index) = match (node.kind.as_str(), node.text("opcode"), &node.inner[..]) {
            ("UnaryOperator", "*", [pointer]) => (address(pointer), None),
            ("ArraySubscriptExpr", _, [pointer, index]) => (address(pointer), Some(index)),
            _ if node.text("castKind") == "LValueBitCast" => (node.inner.last(), None),
            _ => return Ok(None),
        };
        let Some(variable) = variable.filter(|it| self.is_variable(it) && !is_volatile(node))
        else {
            return Ok(None);
        };
        let (source, target) = (self.type_of(variable)?, self.type_of(node)?);
        let (bytes, each) = (self.types.layout(&source)?.0, self.types.layout(&target)?.0);
        let fits = (1..=bytes).contains(&each) && bytes <= MAX_BYTES && bytes % each == 0;
        let are_plain = is_plain(self.types, &source) && is_plain(self.types, &target);
        if !fits || !are_plain || index.is_some_and(|it| self.acts(it)) {
            return Ok(None);
        }
        let whole = self.place(variable, Access::Read)?;
        let whole = Value { range: None, ..self.load(whole)? };
        if bytes == each && index.is_none() {
            return Ok(Some(Place::temporary(self.reinterpret(whole, &target)?)));
        }
        let parts = self.reinterpret(whole, &Type::Array(target.clone().into(), bytes / each))?;
        let index = index.map_or(Ok(Value::number(0, &Type::I32)), |it| self.value(it))?;
        let part = Expr::Index(parts.expr.into(), to_usize(index).into());
        Ok(Some(Place::new(part, target, Storage::Temporary, true)))
    }
}
