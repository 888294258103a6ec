//! Takes an expression apart.

use syn::{Attribute, Expr};

pub fn peel(expr: &Expr) -> &Expr {
    match expr {
        Expr::Paren(inner) => peel(&inner.expr),
        Expr::Group(inner) => peel(&inner.expr),
        _ => expr,
    }
}

pub fn peel_mut(expr: &mut Expr) -> &mut Expr {
    match expr {
        Expr::Paren(inner) => peel_mut(&mut inner.expr),
        Expr::Group(inner) => peel_mut(&mut inner.expr),
        _ => expr,
    }
}

pub fn take(expr: &mut Expr) -> Expr {
    std::mem::replace(expr, Expr::PLACEHOLDER)
}

/// Removes the attributes written before an expression. syn gives an operator's to its first operand.
pub fn take_attributes(mut expr: &mut Expr) -> Vec<Attribute> {
    let mut taken = Vec::new();
    loop {
        let (attributes, first) = match expr {
            Expr::Binary(expr) => (&mut expr.attrs, Some(&mut *expr.left)),
            Expr::Cast(expr) => (&mut expr.attrs, Some(&mut *expr.expr)),
            Expr::Call(expr) => (&mut expr.attrs, None),
            Expr::Field(expr) => (&mut expr.attrs, None),
            Expr::Index(expr) => (&mut expr.attrs, None),
            Expr::Lit(expr) => (&mut expr.attrs, None),
            Expr::MethodCall(expr) => (&mut expr.attrs, None),
            Expr::Paren(expr) => (&mut expr.attrs, None),
            Expr::Path(expr) => (&mut expr.attrs, None),
            Expr::Unary(expr) => (&mut expr.attrs, None),
            Expr::Block(expr) => (&mut expr.attrs, None),
            Expr::Const(expr) => (&mut expr.attrs, None),
            Expr::Assign(expr) => (&mut expr.attrs, Some(&mut *expr.left)),
            Expr::Closure(expr) => (&mut expr.attrs, None),
            Expr::ForLoop(expr) => (&mut expr.attrs, None),
            Expr::If(expr) => (&mut expr.attrs, None),
            Expr::Loop(expr) => (&mut expr.attrs, None),
            Expr::Match(expr) => (&mut expr.attrs, None),
            Expr::Unsafe(expr) => (&mut expr.attrs, None),
            Expr::While(expr) => (&mut expr.attrs, None),
            _ => return taken,
        };
        taken.extend(
            attributes.extract_if(.., |attribute| matches!(attribute.style, syn::AttrStyle::Outer)),
        );
        let Some(first) = first else { return taken };
        expr = first;
    }
}

pub fn is_block_like(expr: &Expr) -> bool {
    use Expr::{Block, Const, ForLoop, If, Loop, Match, Unsafe, While};
    matches!(
        expr,
        Block(_) | Const(_) | ForLoop(_) | If(_) | Loop(_) | Match(_) | Unsafe(_) | While(_)
    )
}
