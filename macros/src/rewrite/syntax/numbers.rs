//! Whether an expression may be a float, is an integer, or is no number at all.

use syn::{Block, Expr, ExprLit, Lit, Stmt, Type, UnOp};

use super::names::{is_constructor, is_integer_name, last_name, type_name};
use super::peel;

/// A literal, or the negation of one.
pub fn literal(expr: &Expr) -> Option<&Lit> {
    match peel(expr) {
        Expr::Lit(ExprLit { lit, .. }) => Some(lit),
        Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => literal(&unary.expr),
        _ => None,
    }
}

/// Whether this is a number literal that is neither zero nor subnormal, even as an f32.
pub fn is_normal_literal(expr: &Expr) -> bool {
    let value = match literal(expr) {
        Some(Lit::Float(float)) => float.base10_parse::<f32>(),
        Some(Lit::Int(int)) => int.base10_parse(),
        _ => return false,
    };
    value.is_ok_and(|value| value >= f32::MIN_POSITIVE)
}

/// Whether the value is certainly of an integer type.
pub fn is_integer(expr: &Expr) -> bool {
    match peel(expr) {
        Expr::Lit(ExprLit { lit: Lit::Int(int), .. }) => !int.suffix().starts_with('f'),
        Expr::Unary(unary) => is_integer(&unary.expr),
        Expr::Binary(binary) => is_integer(&binary.right) && is_integer(&binary.left),
        Expr::Cast(cast) => type_name(&cast.ty).is_some_and(is_integer_name),
        _ => false,
    }
}

/// Whether the value is certainly neither a number nor a shared reference to one.
pub fn is_not_a_number(expr: &Expr) -> bool {
    match peel(expr) {
        Expr::Lit(ExprLit { lit, .. }) => !matches!(lit, Lit::Float(_) | Lit::Int(_)),
        Expr::Reference(reference) => is_not_a_number(&reference.expr),
        Expr::Index(index) => matches!(peel(&index.index), Expr::Range(_)),
        Expr::Path(path) => is_constructor(path),
        Expr::Block(block) if block.label.is_none() => ends_in_no_number(&block.block),
        Expr::If(choice) => {
            ends_in_no_number(&choice.then_branch)
                || matches!(&choice.else_branch, Some((_, other)) if is_not_a_number(other))
        }
        // These may need the type that their place expects, as `Box::new(|x| x.len())` does.
        Expr::Call(call) => {
            matches!(&*call.func, Expr::Path(path) if is_constructor(path))
                || call.args.iter().any(|argument| matches!(argument, Expr::Closure(_)))
                    && matches!(&*call.func, Expr::Path(path) if last_name(path) == "new")
        }
        Expr::Macro(call) => ["todo", "unimplemented", "unreachable", "panic", "vec", "format"]
            .iter()
            .any(|name| call.mac.path.is_ident(name)),
        Expr::Array(_)
        | Expr::Async(_)
        | Expr::Break(_)
        | Expr::Closure(_)
        | Expr::Continue(_)
        | Expr::Range(_)
        | Expr::RawAddr(_)
        | Expr::Repeat(_)
        | Expr::Return(_)
        | Expr::Struct(_)
        | Expr::Tuple(_) => true,
        _ => false,
    }
}

/// A jump or a macro may only diverge, and leave another branch to give a number.
fn ends_in_no_number(block: &Block) -> bool {
    use Expr::{Break, Continue, Macro, Return};
    let Some(Stmt::Expr(last, None)) = block.stmts.last() else { return false };
    !matches!(peel(last), Break(_) | Continue(_) | Macro(_) | Return(_)) && is_not_a_number(last)
}

/// Whether this is an integer literal that f32 may not hold. One too large for `i32` is not cast to
/// a float at all, or the cast would overflow.
pub fn may_round_as_f32(expr: &Expr) -> bool {
    let Some(Lit::Int(int)) = literal(expr) else { return false };
    int.base10_parse::<i32>().is_ok_and(|value| value > 1 << f32::MANTISSA_DIGITS)
}

pub fn may_be_float(expr: &Expr) -> bool {
    !is_integer(expr) && !is_not_a_number(expr)
}

/// Whether `as ty` might give a float, through an alias or inference.
pub fn may_be_float_type(ty: &Type) -> bool {
    matches!(ty, Type::Infer(_) | Type::Macro(_))
        || type_name(ty)
            .is_some_and(|name| !is_integer_name(name) && name != "char" && name != "bool")
}
