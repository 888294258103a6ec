//! Gives generated tokens the spans that keep errors, lints and panics on the user's code.

use std::borrow::Cow;

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::{quote_spanned, ToTokens};
use syn::{BinOp, Expr, Ident};

use super::peel;
use crate::build_output::is_device_build;

/// A span that hides generated names from the user's code, and reports errors at `span`.
pub fn generated(span: Span) -> Span {
    Span::mixed_site().located_at(span)
}

/// `Spanned` would print the operator to find this.
pub fn span_of(op: BinOp) -> Span {
    macro_rules! first_spans {
        ($($variant:ident)*) => {
            match op {
                $(BinOp::$variant(token) => token.spans[0],)*
                _ => syn::spanned::Spanned::span(&op),
            }
        };
    }
    first_spans!(Add Sub Mul Div AddAssign SubAssign MulAssign DivAssign Eq Ne Lt Le Gt Ge And Or)
}

pub fn parentheses(tokens: TokenStream, span: Span) -> Group {
    let mut group = Group::new(Delimiter::Parenthesis, tokens);
    group.set_span(span);
    group
}

/// A span for the first and last tokens of a generated call.
///
/// A line table gives the call the attribute's line unless they have the user's span, `site`. Only
/// the device build's lines reach the PTX, and in any other build that span would invite lints.
pub fn on_line_of(site: Span) -> Span {
    if is_device_build() {
        site
    } else {
        generated(site)
    }
}

/// A call of the function at this path in `__private`, for the user's token at `site`.
pub fn dispatch(function: TokenStream, arguments: TokenStream, site: Span) -> TokenStream {
    let function = quote_spanned!(generated(site)=> ::gpu_math::__private::#function);
    quote_spanned!(on_line_of(site)=> (#function)(#arguments))
}

/// An operand as the argument of a call, where rustc would call its parentheses or braces needless.
pub fn argument(operand: &Expr) -> Cow<'_, Expr> {
    match operand {
        Expr::Paren(inner) => argument(&inner.expr),
        Expr::Block(_) => {
            Cow::Owned(Expr::Verbatim(quote_spanned!(Span::mixed_site()=> (#operand))))
        }
        _ => Cow::Borrowed(operand),
    }
}

/// A variable of the expansion that is an operand of the user's operator.
///
/// A panic reports the line of the attribute if its expression starts or ends with a generated
/// token. So this has the user's span, and a name that no user would choose.
pub fn local(name: &str, span: Span) -> Ident {
    Ident::new(&format!("__gpu_math_{name}"), span)
}

/// The span of `operator`, moved to where `operand` starts, which is the line that a panic reports.
pub fn at_start(operator: Span, mut operand: &Expr) -> Span {
    // Printing the whole operand at each operator would take quadratic time.
    loop {
        operand = match operand {
            Expr::Binary(binary) => &binary.left,
            Expr::Call(call) => &call.func,
            Expr::Cast(cast) => &cast.expr,
            Expr::Field(field) => &field.base,
            Expr::Index(index) => &index.expr,
            Expr::MethodCall(call) => &call.receiver,
            Expr::Paren(inner) => return operator.located_at(inner.paren_token.span.open()),
            Expr::Lit(lit) => return operator.located_at(lit.lit.span()),
            Expr::Path(path) => match path.path.get_ident() {
                Some(name) => return operator.located_at(name.span()),
                None => break,
            },
            _ => break,
        };
    }
    let first = operand.to_token_stream().into_iter().next();
    first.map_or(operator, |token| operator.located_at(token.span()))
}

/// Gives the parentheses around an expansion the user's span, for the same reason. Only an operand
/// may have it, since rustc would call them needless elsewhere.
pub fn anchor(operand: &mut Expr, span: Span) {
    let Expr::Verbatim(tokens) = operand else { return };
    let anchored = std::mem::take(tokens).into_iter().map(|mut token| {
        if matches!(&token, TokenTree::Group(group) if group.delimiter() == Delimiter::Parenthesis)
        {
            token.set_span(span.located_at(token.span()));
        }
        token
    });
    *tokens = anchored.collect();
}

/// `expr`, with each of its tokens at `place`.
pub fn moved_to(place: Span, expr: &Expr) -> Expr {
    let moved = peel(expr).to_token_stream().into_iter().map(|mut token| {
        token.set_span(token.span().located_at(place));
        token
    });
    Expr::Verbatim(moved.collect())
}
