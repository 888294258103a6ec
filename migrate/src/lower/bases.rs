//! Casts between a class and its bases.

use super::function::Lowering;
use super::place::Place;
use super::usage::Access;
use super::value::Value;
use crate::clang::{Node, NodeId};
use crate::error::{Outcome, refuse};
use crate::rust::syntax::Expr;
use crate::types::{Field, Type};

impl<'a> Lowering<'_, 'a> {
    /// The part of `derived`, which is an object or a pointer to one, that is a `base`.
    pub fn base_class(&mut self, derived: &'a Node, base: &Type, access: Access) -> Outcome<Place> {
        let &Type::Record(id) = base else { refuse!("cannot tell which class this is") };
        let is_empty = self.types.record(id)?.fields.is_empty();
        if is_empty && !self.is_cast_down(id) {
            let value = Expr::Zero(id).after(self.effects_of_finding(derived)?);
            return Ok(Place::temporary(Value::new(value, base.clone())));
        }
        let derived = match self.type_of(derived)?.is_pointer() {
            true => self.pointee(derived, access)?,
            false => self.place(derived, access)?,
        };
        if !is_empty {
            return self.base_field(derived, id);
        }
        let (is_const, address) = (derived.is_const, self.address(derived)?);
        let pointer = self.convert(address, &base.clone().pointer(is_const))?;
        self.dereference(pointer)
    }

    fn base_field(&mut self, derived: Place, base: NodeId) -> Outcome<Place> {
        let Type::Record(id) = &derived.ty else { refuse!("cannot tell which class this is") };
        if *id == base {
            return Ok(derived);
        }
        let record = self.types.record(*id)?;
        let leads_there = |field: &&Field| {
            field.ty == Type::Record(field.id) && self.types.inherits(field.id, base)
        };
        let Some(field) = record.fields.iter().find(leads_there) else {
            refuse!("cannot find this base class")
        };
        let part = self.field(derived, field.id)?;
        self.base_field(part, base)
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
