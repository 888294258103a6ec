//! What can be told about an expression without its types.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, BinOp, Expr, ExprLit, Ident, ImplItem, Item, ItemImpl, Lit, Type, UnOp};

/// A span that hides generated names from the user's code, and reports errors at `span`.
pub fn generated(span: Span) -> Span {
    Span::mixed_site().located_at(span)
}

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

/// Whether any token, at any depth, is the identifier `name`.
pub fn mentions<N: ?Sized>(tokens: &impl ToTokens, name: &N) -> bool
where
    Ident: PartialEq<N>,
{
    tokens.to_token_stream().into_iter().any(|token| match token {
        TokenTree::Ident(ident) => ident == *name,
        TokenTree::Group(group) => mentions(&group.stream(), name),
        _ => false,
    })
}

/// Whether there is a `break` or `continue` with no label, which a labelled block may not hold.
pub fn has_bare_jump(tokens: TokenStream) -> bool {
    let mut tokens = tokens.into_iter().peekable();
    while let Some(token) = tokens.next() {
        let found = match token {
            TokenTree::Ident(ident) if ident == "break" || ident == "continue" => {
                !matches!(tokens.peek(), Some(TokenTree::Punct(next)) if next.as_char() == '\'')
            }
            TokenTree::Group(group) => has_bare_jump(group.stream()),
            _ => false,
        };
        if found {
            return true;
        }
    }
    false
}

/// A literal, or the negation of one.
pub fn literal(expr: &Expr) -> Option<&Lit> {
    match peel(expr) {
        Expr::Lit(ExprLit { lit, .. }) => Some(lit),
        Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => literal(&unary.expr),
        _ => None,
    }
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
        Expr::Macro(call) => ["todo", "unimplemented", "unreachable", "panic"]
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

pub fn may_be_float(expr: &Expr) -> bool {
    !is_integer(expr) && !is_not_a_number(expr)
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

fn is_integer_name(name: &Ident) -> bool {
    let name = name.to_string();
    name.strip_prefix(['i', 'u'])
        .is_some_and(|width| matches!(width, "8" | "16" | "32" | "64" | "128" | "size"))
}

/// Whether `as ty` might give a float, through an alias or inference.
pub fn may_be_float_type(ty: &Type) -> bool {
    matches!(ty, Type::Infer(_) | Type::Macro(_))
        || type_name(ty)
            .is_some_and(|name| !is_integer_name(name) && name != "char" && name != "bool")
}

/// A lone lower-case name, which by convention is a variable and not a constant.
pub fn is_variable(expr: &Expr) -> bool {
    let Expr::Path(path) = peel(expr) else { return false };
    path.path.get_ident().is_some_and(|name| !name.to_string().starts_with(char::is_uppercase))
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

/// Whether Rust would promote `&expr` to `'static`, counting named constants only on request.
pub fn is_promotable(expr: &Expr, with_names: bool) -> bool {
    let check = |expr: &Expr| is_promotable(expr, with_names);
    match peel(expr) {
        Expr::Lit(_) => true,
        Expr::Path(_) => with_names && !is_variable(expr),
        Expr::Unary(unary) => !matches!(unary.op, UnOp::Deref(_)) && check(&unary.expr),
        Expr::Binary(binary) => check(&binary.right) && check(&binary.left),
        Expr::Cast(cast) => check(&cast.expr),
        Expr::Array(array) => array.elems.iter().all(check),
        Expr::Tuple(tuple) => tuple.elems.iter().all(check),
        Expr::Repeat(repeat) => check(&repeat.expr),
        _ => false,
    }
}

/// The name of the operator's type in `dispatch::op`, and whether it assigns.
pub fn arithmetic(op: &BinOp) -> Option<(&'static str, bool)> {
    Some(match op {
        BinOp::Add(_) => ("Add", false),
        BinOp::Sub(_) => ("Sub", false),
        BinOp::Mul(_) => ("Mul", false),
        BinOp::Div(_) => ("Div", false),
        BinOp::Rem(_) => ("Rem", false),
        BinOp::AddAssign(_) => ("Add", true),
        BinOp::SubAssign(_) => ("Sub", true),
        BinOp::MulAssign(_) => ("Mul", true),
        BinOp::DivAssign(_) => ("Div", true),
        BinOp::RemAssign(_) => ("Rem", true),
        _ => return None,
    })
}

/// The name of the method that a comparison calls.
pub fn comparison(op: &BinOp) -> Option<&'static str> {
    Some(match op {
        BinOp::Eq(_) => "eq",
        BinOp::Ne(_) => "ne",
        BinOp::Lt(_) => "lt",
        BinOp::Le(_) => "le",
        BinOp::Gt(_) => "gt",
        BinOp::Ge(_) => "ge",
        _ => return None,
    })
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

/// The trait and name of each method in the item's own `impl Trait for f32` or `f64`.
pub fn own_float_methods(item: &mut Item) -> Vec<(Ident, Ident)> {
    struct Finder(Vec<(Ident, Ident)>);

    impl VisitMut for Finder {
        fn visit_item_impl_mut(&mut self, item: &mut ItemImpl) {
            let name = item.trait_.as_ref().and_then(|(path, _)| path.segments.last());
            if let (Some(name), true) = (name, type_name(&item.self_ty).is_some_and(is_float_name))
            {
                self.0.extend(item.items.iter().filter_map(|member| match member {
                    ImplItem::Fn(method) => Some((name.ident.clone(), method.sig.ident.clone())),
                    _ => None,
                }));
            }
            visit_mut::visit_item_impl_mut(self, item);
        }

        fn visit_expr_mut(&mut self, _: &mut Expr) {}
    }

    let mut finder = Finder(Vec::new());
    finder.visit_item_mut(item);
    finder.0
}
