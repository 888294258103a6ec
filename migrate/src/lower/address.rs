//! Pointers to places.

use super::function::{Binding, Lowering};
use super::place::{Place, Storage};
use super::usage::{Access, THIS};
use super::value::Value;
use crate::clang::Node;
use crate::error::{Outcome, refuse};
use crate::rust::syntax::Expr;
use crate::types::Type;

impl<'a> Lowering<'_, 'a> {
    pub fn address(&mut self, place: Place) -> Outcome<Value> {
        match place.storage {
            _ if place.bits.is_some() => {
                refuse!("a bit-field that is chosen by `?:` or `,` is not supported")
            }
            Storage::Element | Storage::Fetched => return self.cursor_to(place),
            _ if place.is_volatile && self.is_checked => {
                refuse!("it has a `volatile` variable, field or reference")
            }
            Storage::Pointee => {}
            _ if self.is_checked => return self.borrow(place, false),
            _ => {}
        }
        let ty = place.ty.clone().pointer(place.is_const);
        if !place.is_const {
            self.mark_mutable(&place);
        }
        let expr = match (place.storage, place.expr, place.is_const) {
            (Storage::Pointee, Expr::Unary("*", pointer), _) => *pointer,
            (Storage::Temporary, value, true) => {
                Expr::call("core::ptr::from_ref", [value.prefixed("&")])
            }
            (Storage::Temporary, value, false) => {
                Expr::call("core::ptr::from_mut", [value.prefixed("&mut ")])
            }
            (_, place, true) => place.prefixed("&raw const "),
            (_, place, false) => place.prefixed("&raw mut "),
        };
        Ok(Value::new(expr, ty))
    }

    pub fn address_of(&mut self, node: &'a Node) -> Outcome<Value> {
        let place = self.place(node, Access::Escape)?;
        // It would not outlive the branch or the block that it is made in.
        if place.storage == Storage::Temporary && !place.is_const {
            refuse!("a reference to a temporary that is chosen by `?:` or `,` is not supported");
        }
        self.address(place)
    }

    /// A constructor builds its object in a local and then moves it, so no pointer into it may stay.
    pub fn check_kept(&self, place: &Place) -> Outcome<()> {
        let is_this = matches!((self.binding(THIS), place.storage), (Some(Binding::Direct(this, _)), Storage::Local(id)) if *this == id);
        let has_pointer = |owner| self.types.holds_pointer(&Type::Record(owner));
        if is_this
            && self.scope.kind == "CXXConstructorDecl"
            && self.output.owner.is_some_and(has_pointer)
        {
            refuse!("a constructor that takes the address of its own object is not supported");
        }
        Ok(())
    }

    pub fn kept_address(&mut self, place: Place) -> Outcome<Value> {
        self.check_kept(&place)?;
        self.address(place)
    }

    /// A pointer to the first element.
    pub fn decay(&mut self, array: Place) -> Outcome<Value> {
        let Type::Array(element, _) = array.ty.clone() else {
            refuse!("cannot tell the type of this array")
        };
        if array.storage == Storage::Element {
            let first = self.checked_row(array, Value::number(0, &Type::I32))?;
            return self.address(first);
        }
        if self.is_checked && array.storage != Storage::Pointee && !array.is_volatile {
            return self.borrow(array, true);
        }
        let ty = (*element).clone().pointer(array.is_const);
        match self.address(array)? {
            Value { expr: Expr::Method(first, "cast", ..), .. }
                if self.points_at(&first, &element) =>
            {
                Ok(Value::new(*first, ty))
            }
            address => self.convert(address, &ty),
        }
    }

    fn points_at(&self, pointer: &Expr, element: &Type) -> bool {
        let ty = match pointer {
            Expr::Local(id) => Some(self.output.locals[id.0].ty.clone()),
            Expr::Item(id) | Expr::Invoke(id, _) => self.unit.pointer_type(*id),
            _ => None,
        };
        ty.is_some_and(|ty| ty.pointee().is_some_and(|target| target.ty == *element))
    }
}
