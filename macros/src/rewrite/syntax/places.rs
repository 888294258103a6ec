//! Place expressions: which may be named twice, and which may be borrowed.

use proc_macro2::{Span, TokenStream};
use quote::quote_spanned;
use syn::{Expr, UnOp};

use super::{is_capitalised, literal, peel};

/// A lone lower-case name, which by convention is a variable and not a constant.
pub fn is_variable(expr: &Expr) -> bool {
    let Expr::Path(path) = peel(expr) else { return false };
    path.path.get_ident().is_some_and(|name| !is_capitalised(name))
}

pub fn is_variable_or_field(expr: &Expr) -> bool {
    match peel(expr) {
        Expr::Field(field) => is_variable_or_field(&field.base),
        other => is_variable(other),
    }
}

/// A place that can be named twice, since reaching it computes nothing.
pub fn is_plain_place(expr: &Expr) -> bool {
    match peel(expr) {
        Expr::Path(_) => true,
        Expr::Field(field) => is_plain_place(&field.base),
        Expr::Unary(unary) => matches!(unary.op, UnOp::Deref(_)) && is_plain_place(&unary.expr),
        Expr::Index(index) => is_plain_place(&index.expr) && is_plain_value(&index.index),
        _ => false,
    }
}

pub fn is_plain_value(expr: &Expr) -> bool {
    literal(expr).is_some() || is_plain_place(expr)
}

/// A plain place that may lie in a packed struct, and so may not be borrowed.
pub fn may_be_unaligned(expr: &Expr) -> bool {
    fn has_address(expr: &Expr) -> bool {
        match peel(expr) {
            Expr::Field(field) => has_address(&field.base),
            Expr::Index(_) | Expr::Unary(_) => true,
            other => is_variable(other),
        }
    }
    match peel(expr) {
        Expr::Field(_) => is_plain_place(expr) && has_address(expr),
        Expr::Index(index) => is_plain_value(&index.index) && may_be_unaligned(&index.expr),
        _ => false,
    }
}

/// A copy of such a place, or a reference to it. See `dispatch::Field`.
pub fn read_field(place: &Expr, span: Span) -> TokenStream {
    quote_spanned!(span=> { use ::gpu_math::__private::Field as _; #place.__gpu_math_field() })
}
