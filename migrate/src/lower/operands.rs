//! The object and the arguments of a call, in the forms that the callee takes.

use super::borrow::Loan;
use super::function::Lowering;
use super::place::{Place, Storage};
use super::signature::{Signature, This};
use super::usage::{Access, Call, THIS, is_reference};
use super::value::Value;
use crate::clang::{Node, NodeId};
use crate::error::{Outcome, refuse};
use crate::rust::syntax::{Expr, Receiver, Stmt};
use crate::types::Type;

#[derive(Default)]
pub struct Operands<'a> {
    pub before: Vec<Stmt>,
    pub values: Vec<Value>,
    /// The expression behind each value.
    pub nodes: Vec<&'a Node>,
    /// In a safe kernel, the cursor or the reference that each parameter gets.
    pub pointers: Vec<(NodeId, Type)>,
    pub loans: Vec<Loan>,
    pub borrows_object: bool,
}

impl<'a> Operands<'a> {
    fn push(&mut self, node: &'a Node, value: Value) {
        self.nodes.push(node);
        self.values.push(value);
    }
}

impl<'a> Lowering<'_, 'a> {
    /// What a call does with the place that it gets for the reference `parameter`, or for `THIS`.
    fn access(&self, call: &Call<'a>, signature: &Signature, parameter: NodeId) -> Access {
        let usage = self.unit.analysis.function(call.callee).expect("no analysis is under way");
        match usage.of(parameter) {
            it if it.escapes || it.is_returned && signature.returns_place => Access::Escape,
            it if it.writes > 0 => Access::Write,
            // The pointer must still be to the object itself, which the callee may change by another name.
            _ => Access::Return,
        }
    }

    pub fn pass_object(
        &mut self,
        call: &Call<'a>,
        signature: &Signature,
        this: This,
        (node, is_pointer): (&'a Node, bool),
        operands: &mut Operands<'a>,
    ) -> Outcome<()> {
        let access = match this {
            This::Receiver(Receiver::Value | Receiver::Shared) => Access::Read,
            _ => self.access(call, signature, THIS),
        };
        let object =
            if is_pointer { self.pointee(node, access)? } else { self.place(node, access)? };
        let is_element = matches!(object.storage, Storage::Element | Storage::Fetched);
        let receiver = match this {
            _ if is_element && access != Access::Read => {
                let cursor = self.cursor_to(object)?;
                operands.pointers.push((THIS, cursor.ty.clone()));
                operands.push(node, cursor);
                return Ok(());
            }
            This::Receiver(receiver) => receiver,
            This::Pointer { is_const } if self.is_checked && object.storage != Storage::Pointee => {
                let is_const = is_const || object.is_const;
                let reference = self.address(Place { is_const, ..object.clone() })?;
                operands.pointers.push((THIS, reference.ty));
                if is_const { Receiver::Shared } else { Receiver::Exclusive }
            }
            _ => {
                let is_const = matches!(this, This::Pointer { is_const: true });
                let ty = object.ty.clone().pointer(is_const);
                operands.push(node, Value::new(self.reference(object, is_const)?, ty));
                return Ok(());
            }
        };
        operands.borrows_object =
            receiver != Receiver::Value || object.storage != Storage::Temporary;
        if receiver == Receiver::Exclusive {
            self.mark_mutable(&object);
        }
        if self.is_checked && !is_element {
            operands.loans.extend(self.loan(&object.expr, receiver != Receiver::Exclusive, 0));
        }
        operands.push(node, Value::new(object.expr, object.ty));
        Ok(())
    }

    /// `ty` is the parameter's type in a function that is not for a safe kernel.
    pub fn pass_argument(
        &mut self,
        call: &Call<'a>,
        signature: &Signature,
        ty: &Type,
        (position, declaration): (usize, &'a Node),
        operands: &mut Operands<'a>,
    ) -> Outcome<()> {
        let argument = self.argument(call, position)?;
        let is_copy = is_reference(declaration) && !matches!(ty, Type::Reference(_));
        let (pointer, target) = match ty {
            Type::Reference(target) => {
                let place = self.place(argument, self.access(call, signature, declaration.id))?;
                if place.ty != target.ty && !(place.ty.is_pointer() && target.ty.is_pointer()) {
                    self.types.layout(&target.ty).and(self.types.layout(&place.ty))?;
                    refuse!("cannot tell the type of this argument");
                }
                if !self.is_checked || place.storage == Storage::Pointee {
                    let pointer = self.reference(place, target.is_const)?;
                    operands.push(argument, Value::new(pointer, ty.clone()));
                    return Ok(());
                }
                let is_const = place.is_const || target.is_const;
                (self.address(Place { is_const, ..place })?, target)
            }
            Type::Pointer(target) if self.is_checked && !is_copy => {
                let pointer = self.value(argument)?;
                let wanted = match pointer.ty {
                    Type::Borrow { .. } => pointer.ty.clone(),
                    _ => Type::Cursor(target.ty.clone().into()),
                };
                (Value::new(self.coerce(pointer, &wanted)?, wanted), target)
            }
            _ => {
                operands.push(argument, Value::new(self.value_as(argument, ty)?, ty.clone()));
                return Ok(());
            }
        };
        let pointer =
            self.lend(pointer, target.is_const, operands.values.len(), &mut operands.loans)?;
        operands.pointers.push((declaration.id, pointer.ty.clone()));
        operands.push(argument, pointer);
        Ok(())
    }

    /// The pointer that stands for a reference to `place`.
    pub fn reference(&mut self, place: Place, is_const: bool) -> Outcome<Expr> {
        let ty = place.ty.clone().pointer(is_const);
        let is_const = place.is_const || is_const && place.storage != Storage::Pointee;
        let pointer = self.address(Place { is_const, ..place })?;
        self.coerce(pointer, &ty)
    }
}
