//! The address of a variable, in a safe kernel. It becomes a Rust reference, which can be followed and
//! passed to a function. That function is translated for each mix of references and cursors that it gets.

use super::convert::to_usize;
use super::function::Lowering;
use super::place::{Place, Storage};
use super::value::Value;
use crate::clang::{Node, NodeId};
use crate::error::{Outcome, refuse};
use crate::rust::syntax::Expr;
use crate::types::{KEPT_ADDRESS, Qualified, Type};

/// A variable that a call borrows.
pub struct Loan {
    variable: NodeId,
    is_const: bool,
    /// The number of the argument, where the object comes first.
    operand: usize,
}

/// A slice from the start of `row` to the end of its matrix, since C code passes `m[0]` for all of `m`.
fn with_later_rows(row: Expr, is_const: bool) -> Expr {
    let Expr::Index(matrix, index) = row else { return row };
    let (matrix, open_end) = (with_later_rows(*matrix, is_const), Expr::Path(""));
    let rows = match *index {
        Expr::Int { value: 0, .. } => matrix,
        first => Expr::Index(matrix.into(), first.binary("..", open_end).into()),
    };
    rows.method(if is_const { "as_flattened" } else { "as_flattened_mut" }, [])
}

impl<'a> Lowering<'_, 'a> {
    /// `&place` or `&mut place`. With `is_slice`, the place is an array that decays to a pointer.
    pub fn borrow(&mut self, place: Place, is_slice: bool) -> Outcome<Value> {
        if place.is_packed || place.ty.is_checked_pointer() {
            refuse!("it takes the address of a pointer, or of a field of a packed struct");
        }
        if !place.is_const {
            self.mark_mutable(&place);
        }
        let ty = match &place.ty {
            Type::Array(element, _) if is_slice => (**element).clone(),
            ty => ty.clone(),
        };
        let target = Qualified { ty, is_const: place.is_const }.into();
        let expr = place.expr.prefixed(if place.is_const { "&" } else { "&mut " });
        Ok(Value::new(expr, Type::Borrow { target, is_slice }))
    }

    /// `pointer[index]`
    pub fn borrowed_element(&mut self, pointer: Value, index: Value) -> Outcome<Place> {
        let Type::Borrow { target, is_slice } = pointer.ty else {
            unreachable!("the caller has checked")
        };
        let whole = match pointer.expr {
            Expr::Unary("&" | "&mut ", place) => *place,
            slice if is_slice => slice,
            reference => reference.prefixed("*"),
        };
        let expr = match index.expr {
            _ if is_slice => Expr::Index(whole.into(), to_usize(index).into()),
            Expr::Int { value: 0, .. } => whole,
            _ => refuse!("{KEPT_ADDRESS}"),
        };
        Ok(Place::new(expr, target.ty.clone(), Storage::Elsewhere, target.is_const))
    }

    /// `pointer` as the argument number `operand`, whose parameter may promise to write nothing.
    pub fn lend(
        &self,
        pointer: Value,
        is_const: bool,
        operand: usize,
        loans: &mut Vec<Loan>,
    ) -> Outcome<Value> {
        let Type::Borrow { target, is_slice } = pointer.ty else { return Ok(pointer) };
        let is_const = is_const || target.is_const;
        let expr = match pointer.expr {
            Expr::Unary("&" | "&mut ", place) => match *place {
                Expr::Unary("*", reference) => *reference,
                place => place.prefixed(if is_const { "&" } else { "&mut " }),
            },
            reference @ Expr::Local(_) => reference,
            _ => refuse!("{KEPT_ADDRESS}"),
        };
        loans.extend(self.loan(&expr, is_const, operand));
        let expr = match expr {
            Expr::Unary(_, row) if is_slice && matches!(*row, Expr::Index(..)) => {
                with_later_rows(*row, is_const)
            }
            expr => expr,
        };
        let target = Qualified { ty: target.ty.clone(), is_const }.into();
        Ok(Value::new(expr, Type::Borrow { target, is_slice }))
    }

    /// `None` if `place` is part of a temporary or of a constant.
    pub fn loan(&self, mut place: &Expr, is_const: bool, operand: usize) -> Option<Loan> {
        while let Expr::Unary(_, inner) | Expr::Field(inner, _) | Expr::Index(inner, _) = place {
            place = inner;
        }
        let mut bindings = self.bindings.iter();
        let (variable, _) = bindings.rfind(|(_, it)| *place == Expr::Local(it.local()))?;
        Some(Loan { variable: *variable, is_const, operand })
    }

    /// Whether an operand that is passed by value uses a variable that the call has borrowed. Those
    /// must then be evaluated first. Two references that may overlap are refused.
    pub fn check_loans(&self, loans: &[Loan], operands: &[&'a Node]) -> Outcome<bool> {
        let mut is_used = false;
        for (number, operand) in operands.iter().enumerate().filter(|_| !loans.is_empty()) {
            let (usage, own) =
                (self.usage_of(&[operand]), loans.iter().find(|it| it.operand == number));
            for loan in loans.iter().filter(|it| it.operand != number) {
                let it = usage.of(loan.variable);
                let is_shared = loan.is_const && own.is_some_and(|it| it.is_const);
                match own {
                    _ if it.count == 0 || is_shared && it.writes == 0 => {}
                    Some(_) => refuse!("it passes two references to one variable"),
                    None => is_used = true,
                }
            }
        }
        Ok(is_used)
    }
}
