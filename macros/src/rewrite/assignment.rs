//! The expansions of `+=`, `x.add_assign(y)` and their like.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned, ToTokens};
use syn::{BinOp, Expr, Ident};

use super::arithmetic::{as_right_of, name, native};
use super::intercept::{Bindings, Operand};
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

    /// The policy and operator for the method `name`, if it may assign `value` to a float.
    pub(super) fn assigning_method(&self, name: &Ident, value: &Expr) -> Option<TokenStream> {
        let op = operator_of_method(&name.to_string(), name.span())?;
        self.operator_types(op).filter(|_| !self.context.is_const && syntax::may_be_float(value))
    }

    /// `place.add_assign(value)` or its like, which `native` writes. The method is called on
    /// `receiver` unless a `function` is given, which then takes it as its first argument.
    pub(super) fn method_assignment(
        &self,
        types: TokenStream,
        method: &Ident,
        function: Option<&Ident>,
        mut operands: [Operand; 2],
        native: impl FnOnce([&Expr; 2]) -> TokenStream,
    ) -> TokenStream {
        let (span, mut bindings) = (generated(method.span()), Bindings::new(method.span()));
        operands.iter_mut().for_each(|operand| bindings.settle(operand));
        let [place, value] = [operands[0].expr(), operands[1].expr()];
        let probe = syntax::local(&method.to_string(), span);
        let witness = quote_spanned!(span=> ::gpu_math::__private::type_of(&#place).#probe());
        let is_floats = function.map_or_else(
            || quote!(true),
            |function| quote_spanned!(span=> ::gpu_math::__private::is_float_function(&#function)),
        );
        let (copy, native) = (operands[1].copy(span), native([place, value]));
        bindings.around(quote_spanned!(span=> match (#copy, #witness) {
            (copy, witness) => {
                use ::gpu_math::__private::Assignee as _;
                let done = match #is_floats {
                    true => #place.__gpu_math_assign::<#types, _, _>(copy, witness),
                    false => ::gpu_math::__private::None,
                };
                match done {
                    ::gpu_math::__private::None => #native,
                    ::gpu_math::__private::Some(result) => result,
                }
            }
        }))
    }
}

/// The compound assignment that the method `name` of `core::ops` does.
pub fn operator_of_method(name: &str, span: Span) -> Option<BinOp> {
    Some(match name {
        "add_assign" => BinOp::AddAssign(syn::Token![+=](span)),
        "sub_assign" => BinOp::SubAssign(syn::Token![-=](span)),
        "mul_assign" => BinOp::MulAssign(syn::Token![*=](span)),
        "div_assign" => BinOp::DivAssign(syn::Token![/=](span)),
        "rem_assign" => BinOp::RemAssign(syn::Token![%=](span)),
        _ => return None,
    })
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
        let call = syntax::dispatch(
            quote_spanned!(span=> try_update::<#types, _, _>),
            quote_spanned!(span=> #old, #arguments),
            operator,
        );
        return quote_spanned!(span=> match #call {
            ::gpu_math::__private::None => #native,
            ::gpu_math::__private::Some(result) => #place = result,
        });
    }
    let borrowed = name("place", operator);
    let native = native(quote_spanned!(operator=> *#borrowed));
    let call = syntax::dispatch(
        quote_spanned!(span=> try_assign::<#types, _, _>),
        quote_spanned!(span=> #borrowed, #arguments),
        operator,
    );
    quote_spanned!(span=> {
        #[allow(static_mut_refs)]
        match &mut #place {
            #borrowed => if !#call { #native },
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
