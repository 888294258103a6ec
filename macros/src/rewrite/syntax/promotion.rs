//! Which expressions Rust promotes to constants.

use gpu_math_intrinsics::consts;
use syn::{Expr, ExprPath, UnOp};

use super::names::{is_constructor, is_float_constant, last_name};
use super::{is_variable, peel};

/// Whether Rust would promote `&expr` to `'static`, counting named constants only on request.
pub fn is_promotable(expr: &Expr, with_names: bool) -> bool {
    let check = |expr: &Expr| is_promotable(expr, with_names);
    match peel(expr) {
        Expr::Lit(_) => true,
        Expr::Macro(call) => call.mac.path.segments.last().is_some_and(|last| last.ident == "lit"),
        Expr::Call(call) if call.args.is_empty() => is_our_constant(&call.func),
        Expr::Path(path) => is_float_constant(path) || (with_names && !is_variable(expr)),
        Expr::Struct(value) => {
            value.rest.is_none() && value.fields.iter().all(|field| check(&field.expr))
        }
        Expr::Call(call) => {
            let is_tuple_struct =
                |path: &ExprPath| with_names && last_name(path).starts_with(char::is_uppercase);
            matches!(&*call.func, Expr::Path(path) if is_constructor(path) || is_tuple_struct(path))
                && call.args.iter().all(check)
        }
        Expr::Unary(unary) => !matches!(unary.op, UnOp::Deref(_)) && check(&unary.expr),
        Expr::Binary(binary) => check(&binary.right) && check(&binary.left),
        Expr::Cast(cast) => check(&cast.expr),
        Expr::Array(array) => array.elems.iter().all(check),
        Expr::Tuple(tuple) => tuple.elems.iter().all(check),
        Expr::Repeat(repeat) => check(&repeat.expr),
        _ => false,
    }
}

/// The `consts::pi` in `consts::pi()`.
fn is_our_constant(function: &Expr) -> bool {
    matches!(function, Expr::Path(path) if consts::NAMES.contains(&&*last_name(path))
        && path.path.segments.iter().any(|segment| segment.ident == "consts"))
}
