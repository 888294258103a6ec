//! What a path or a type is called, and what Rust's conventions say of that name.

use gpu_math_protocol::paths::NARROW_FLOATS;
use syn::{Expr, ExprPath, Ident, Type};

use super::peel;

pub fn function_name(callee: &Expr) -> Option<&Ident> {
    let Expr::Path(path) = peel(callee) else { return None };
    path.path.segments.last().map(|segment| &segment.ident)
}

pub(super) fn last_name(path: &ExprPath) -> String {
    path.path.segments.last().map(|segment| segment.ident.to_string()).unwrap_or_default()
}

/// A variant of `Option` or `Result`, whose type may be known only from its place.
pub(super) fn is_constructor(path: &ExprPath) -> bool {
    matches!(last_name(path).as_str(), "None" | "Some" | "Ok" | "Err")
}

/// Whether the path goes through a type, and so names a value and not a place.
pub fn is_associated(path: &ExprPath) -> bool {
    let mut owners = path.path.segments.iter().rev().skip(1);
    path.qself.is_some() || owners.any(|owner| is_capitalised(&owner.ident))
}

pub fn is_capitalised(name: &Ident) -> bool {
    name.to_string().starts_with(char::is_uppercase)
}

pub fn type_name(ty: &Type) -> Option<&Ident> {
    match ty {
        Type::Group(group) => type_name(&group.elem),
        Type::Paren(paren) => type_name(&paren.elem),
        Type::Path(path) => path.path.segments.last().map(|segment| &segment.ident),
        _ => None,
    }
}

pub fn is_float_name(name: &Ident) -> bool {
    name == "f32" || name == "f64"
}

pub fn is_narrow_name(name: &Ident) -> bool {
    NARROW_FLOATS.iter().any(|(narrow, _)| name == narrow)
}

pub(super) fn is_integer_name(name: &Ident) -> bool {
    let name = name.to_string();
    name.strip_prefix(['i', 'u'])
        .is_some_and(|width| matches!(width, "8" | "16" | "32" | "64" | "128" | "size"))
}

/// `f32::MAX`, `f64::consts::PI` and their like.
pub fn is_float_constant(path: &ExprPath) -> bool {
    let mut names = path.path.segments.iter().rev().map(|segment| &segment.ident);
    names.next().is_some_and(is_capitalised) && names.any(is_float_name)
}
