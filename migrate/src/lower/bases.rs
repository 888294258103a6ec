//! Casts between a class and its bases.

use super::function::Lowering;
use super::place::Place;
use super::value::Value;
use crate::clang::{Node, NodeId};
use crate::error::{Outcome, refuse};
use crate::rust::syntax::Expr;
use crate::types::{Field, Type};

impl<'a> Lowering<'_, 'a> {
    pub fn base_class(&mut self, derived: Place, base: &Type) -> Outcome<Place> {
        let (Type::Record(id), Type::Record(base_id)) = (&derived.ty, base) else {
            refuse!("cannot tell which class this is")
        };
        if id == base_id {
            return Ok(derived);
        }
        if self.types.record(*base_id)?.fields.is_empty() && self.is_cast_down(*base_id) {
            let (is_const, address) = (derived.is_const, self.address(derived.clone())?);
            let pointer = self.convert(address, &base.clone().pointer(is_const))?;
            return self.dereference(pointer);
        }
        if self.types.record(*base_id)?.fields.is_empty()
            && !matches!(derived.expr, Expr::Invoke(..) | Expr::Block(..))
        {
            return Ok(Place::temporary(Value::new(Expr::Zero(*base_id), base.clone())));
        }
        let record = self.types.record(*id)?;
        let leads_there = |field: &&Field| {
            field.ty == Type::Record(field.id) && self.types.inherits(field.id, *base_id)
        };
        let Some(field) = record.fields.iter().find(leads_there) else {
            refuse!("cannot find this base class")
        };
        let part = self.field(derived, field.id)?;
        self.base_class(part, base)
    }

    /// `static_cast<Derived*>(base)`, where `ty` is the new pointer's type.
    pub fn derived_class(&mut self, base: Value, ty: &Type) -> Outcome<Value> {
        let class =
            |ty: &Type| if let Type::Record(id) = ty.pointee()?.ty { Some(id) } else { None };
        let Some((derived, own)) = class(ty).zip(class(&base.ty)) else {
            refuse!("it casts a base class to a derived one");
        };
        if self.types.base_offset(derived, own)? != 0 {
            refuse!("a cast from a second base class to its derived class is not supported");
        }
        self.convert(base, ty)
    }

    /// Whether any code gets from `base`, or from a base of that, back to a derived class. An empty
    /// base must then have its object's address.
    fn is_cast_down(&mut self, base: NodeId) -> bool {
        let types = self.types;
        let sources = self.unit.downcast_classes.get_or_insert_with(|| {
            let mut sources = Vec::new();
            for &function in &types.index.functions {
                function.walk(&mut |node: &Node| {
                    let operand =
                        node.inner.last().filter(|_| node.text("castKind") == "BaseToDerived");
                    let ty = operand.and_then(|it| types.of(it, function).ok()).map(|it| it.ty);
                    if let Some(Type::Record(id)) =
                        ty.as_ref().map(|ty| ty.pointee().map_or(ty, |it| &it.ty))
                    {
                        sources.push(*id);
                    }
                });
            }
            sources
        });
        sources.iter().any(|&source| types.inherits(base, source))
    }
}
