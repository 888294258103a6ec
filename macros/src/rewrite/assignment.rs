//! The expansion of `+=` and its like.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned, ToTokens};
use syn::{BinOp, Expr};

use super::arithmetic::{as_right_of, name, native};
use super::syntax::{self, generated, span_of};
use super::Rewriter;

impl Rewriter<'_> {
    pub(super) fn assignment(&self, place: &Expr, op: BinOp, value: &Expr) -> Option<TokenStream> {
        let types = self.operator_types(op)?;
        let span = generated(span_of(op));
        let a = name("value", span_of(op));
        if self.context.is_const {
            let update = |old: &Expr| self.unfused(old, operator_of(op), &a).into_token_stream();
            return Some(assign_in_const(place, quote!(#value,), quote!(#a,), update, span));
        }
        let arguments = quote_spanned!(span=> &#a, ());
        let update =
            update_place(place, &types, arguments, |place| quote!(#place #op #a), span_of(op));
        let expected = as_right_of(place, op, value);
        let rewritten = quote_spanned!(span=> match (#expected,) { (#a,) => #update });
        Some(keeping_order(
            place,
            [value],
            rewritten,
            || native(place.clone(), op, value.clone()).into_token_stream(),
            span,
        ))
    }
}

/// The operator that a compound assignment applies.
pub fn operator_of(assignment: BinOp) -> BinOp {
    let span = span_of(assignment);
    match assignment {
        BinOp::AddAssign(_) => BinOp::Add(syn::Token![+](span)),
        BinOp::SubAssign(_) => BinOp::Sub(syn::Token![-](span)),
        BinOp::MulAssign(_) => BinOp::Mul(syn::Token![*](span)),
        BinOp::DivAssign(_) => BinOp::Div(syn::Token![/](span)),
        _ => BinOp::Rem(syn::Token![%](span)),
    }
}

/// Offers `place` to `try_assign`, and otherwise runs `native` on it.
pub fn update_place(
    place: &Expr,
    types: &TokenStream,
    arguments: TokenStream,
    native: impl FnOnce(TokenStream) -> TokenStream,
    operator: Span,
) -> TokenStream {
    let span = generated(operator);
    if syntax::may_be_unaligned(place) {
        let native = native(place.to_token_stream());
        let old = syntax::read_field(place, span);
        return quote_spanned!(span=> match ::gpu_math::__private::try_update::<#types, _, _>(#old, #arguments) {
            ::gpu_math::__private::None => #native,
            ::gpu_math::__private::Some(result) => #place = result,
        });
    }
    let borrowed = name("place", operator);
    let native = native(quote_spanned!(operator=> *#borrowed));
    quote_spanned!(span=> {
        #[allow(static_mut_refs)]
        match &mut #place {
            #borrowed => if !::gpu_math::__private::try_assign::<#types, _, _>(#borrowed, #arguments) { #native },
        }
    })
}

/// Rust evaluates the right side of `+=` first for primitives, and last for other types. If both
/// sides compute something, only floats take `rewritten`, which evaluates the right side first.
pub fn keeping_order<const N: usize>(
    place: &Expr,
    values: [&Expr; N],
    rewritten: TokenStream,
    native: impl FnOnce() -> TokenStream,
    span: Span,
) -> TokenStream {
    let is_plain = syntax::is_plain_place(place) || matches!(place, Expr::Verbatim(_));
    if is_plain || values.into_iter().all(syntax::is_plain_value) {
        return rewritten;
    }
    let native = native();
    quote_spanned!(span=> {
        let type_of = ::gpu_math::__private::TypeOf::UNKNOWN;
        if false {
            type_of.learn(&#place);
            loop {}
        }
        if ::gpu_math::__private::is_float(type_of) { #rewritten } else { #native }
    })
}

pub fn assign_in_const(
    place: &Expr,
    values: TokenStream,
    names: TokenStream,
    update: impl Fn(&Expr) -> TokenStream,
    span: Span,
) -> TokenStream {
    if syntax::is_plain_place(place) {
        let new = update(place);
        return quote_spanned!(span=> match (#values) { (#names) => #place = #new });
    }
    let new = update(&Expr::Verbatim(quote_spanned!(span=> *place)));
    quote_spanned!(span=> match (#values) { (#names) => match &mut #place { place => *place = #new } })
}
