//! `interval!` and `constant!`, whose literals keep their exact values.

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::{Error, Lit, Result, Token, Type};

use crate::literal::SignedLiteral;

/// The expansion of the macro with this name, or `None` if it is neither of the two.
pub fn expansion(name: &str, input: TokenStream) -> Option<Result<TokenStream>> {
    match name {
        "interval" => Some(interval.parse2(input)),
        "constant" => Some(constant.parse2(input)),
        _ => None,
    }
}

pub fn expand(name: &str, input: TokenStream) -> TokenStream {
    let expansion = expansion(name, input).expect("it is called with the name of one of the two");
    expansion.unwrap_or_else(Error::into_compile_error)
}

fn interval(input: ParseStream) -> Result<TokenStream> {
    let usage = "`interval!` takes one or two decimal numbers, as in `interval!(-0.1, 0.2)`; \
        for other values, call `Interval::new`";
    let lo = SignedLiteral::up_to(input, usage, |rest| rest.is_empty() || rest.peek(Token![,]))?;
    input.parse::<Option<Token![,]>>()?;
    let second = || SignedLiteral::up_to(input, usage, |rest| rest.is_empty());
    let hi = (!input.is_empty()).then(second).transpose()?;
    let hi = hi.as_ref().unwrap_or(&lo);
    if lo.exceeds(hi) {
        return Err(Error::new(hi.span(), "this upper end is below the lower one; swap them"));
    }
    let (witnesses, lo, hi) = ([lo.witness(), hi.witness()], exact(&lo)?, exact(hi)?);
    Ok(quote!((const { ::gpu_math::__private::interval_literal([#(#witnesses),*], #lo, #hi) })))
}

fn constant(input: ParseStream) -> Result<TokenStream> {
    let usage =
        "`constant!` takes a decimal number, as in `constant!(-0.1)` or `constant!(T, -0.1)`";
    let mut scalar = quote!(_);
    if !(input.peek(Lit) || input.peek(Token![-])) {
        let named = input.parse::<Type>().and_then(|ty| input.parse::<Token![,]>().map(|_| ty));
        let named = named.map_err(|error| Error::new(error.span(), usage))?;
        scalar = quote!(#named);
    }
    let number = exact(&SignedLiteral::up_to(input, usage, |rest| rest.is_empty())?)?;
    Ok(quote!(<#scalar as ::gpu_math::Scalar>::from_constant(#number)))
}

fn exact(literal: &SignedLiteral) -> Result<TokenStream> {
    let parts = literal.parts()?;
    Ok(quote!(::gpu_math::Constant::new(#parts)))
}
