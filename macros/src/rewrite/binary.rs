//! The expansions of `+ - * / %`.

use std::borrow::Cow;

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned, ToTokens};
use syn::spanned::Spanned;
use syn::{BinOp, Expr, Ident};

use super::arithmetic::{as_right_of, name, native, parenthesised};
use super::syntax::{self, generated, span_of};
use super::Rewriter;
use crate::options::Library;

/// A variable that holds an operand of `op`.
fn holder(text: &str, op: BinOp, operand: &Expr) -> Expr {
    name(text, syntax::at_start(span_of(op), operand))
}

impl Rewriter<'_> {
    /// The name of the operator's type in `dispatch::op`, unless the native operator is right.
    fn operator_name(&self, op: BinOp) -> Option<&'static str> {
        let (operator, _) = syntax::arithmetic(&op)?;
        let policy = self.policy();
        if operator == "Div" && policy.uses(Library::Fast).is_some() {
            return Some("FastDiv");
        }
        let is_native = policy.is_native() || (operator == "Rem" && !policy.may_flush());
        (!is_native).then_some(operator)
    }

    /// The policy and the operator as type arguments, unless the native operator is right.
    pub(super) fn operator_types(&self, op: BinOp) -> Option<TokenStream> {
        let operator = Ident::new(self.operator_name(op)?, Span::call_site());
        let policy = self.policy().to_type();
        Some(quote!(#policy, ::gpu_math::__private::op::#operator))
    }

    /// A call in place of the operator. Its parentheses give a panic the user's line, `start`.
    pub(super) fn operator_call(
        &self,
        start: Span,
        left: &Expr,
        op: BinOp,
        right: &Expr,
    ) -> Option<TokenStream> {
        let (policy, operator, site) = (self.policy(), self.operator_name(op)?, span_of(op));
        let (span, mut arguments) = (generated(site), TokenStream::new());
        let module = match (policy.mode(), &policy.parameter) {
            (Some(mode), None) if operator != "FastDiv" => {
                ["under_", mode.name(), if policy.may_flush() { "_ftz" } else { "" }].concat()
            }
            (_, parameter) => {
                // rustc reports an error about the policy once, if all its uses have its span.
                let (span, policy) =
                    (parameter.as_ref().map_or(span, Spanned::span), policy.to_type());
                let marker = quote_spanned!(generated(span)=> ::gpu_math::__private::PolicyMarker);
                arguments = quote_spanned!(span=> <#marker<#policy>>::VALUE,);
                "under".to_owned()
            }
        };
        let (module, function) =
            (Ident::new(&module, span), Ident::new(&operator.to_ascii_lowercase(), span));
        let function = quote_spanned!(span=> ::gpu_math::__private::#module::#function);
        let (left, right) = (syntax::argument(left), syntax::argument(right));
        let arguments = quote!(#arguments #left, #right);
        let groups = [syntax::parentheses(function, start), syntax::parentheses(arguments, site)];
        Some(groups.into_iter().map(TokenTree::from).collect())
    }

    /// The expansion for any operands. Their types may be open, so it also keeps the native
    /// operator, in a branch that only inference visits.
    pub(super) fn binary(
        &self,
        start: Span,
        left: &Expr,
        op: BinOp,
        right: &Expr,
    ) -> Option<TokenStream> {
        self.operator_name(op)?;
        if self.context.is_const {
            return self.binary_in_const(left, op, right);
        }
        // Each binding adds to build times, so a name or a literal is written in both branches.
        // Such a literal has two types, which the other operand must link.
        let is_literal = |operand| syntax::literal(operand).is_some();
        let right_stays = syntax::is_variable_or_field(right) || is_literal(right);
        let left_stays = match is_literal(left) {
            true => !is_literal(right),
            false => right_stays && syntax::is_variable_or_field(left),
        };
        let l = if left_stays { Cow::Borrowed(left) } else { Cow::Owned(holder("left", op, left)) };
        let r =
            if right_stays { Cow::Borrowed(right) } else { Cow::Owned(holder("right", op, right)) };
        // rustc shows the call's type error on this operand, and only one such error at a place.
        let call = self.operator_call(start, &syntax::moved_to(span_of(op), &l), op, &r);
        let span = generated(span_of(op));
        let mut value = quote_spanned!(span=> if false { #l #op #r } else { #call });
        if !right_stays {
            let right = as_right_of(&l, op, right);
            value = quote_spanned!(span=> match (#right) { #r => #value });
        }
        if !left_stays {
            value = quote_spanned!(span=> match (#left) { #l => #value });
        }
        Some(value)
    }

    fn binary_in_const(&self, left: &Expr, op: BinOp, right: &Expr) -> Option<TokenStream> {
        let (types, span) = (self.operator_types(op)?, generated(span_of(op)));
        let (l, r) = (holder("left", op, left), holder("right", op, right));
        // A remainder is exact, so it is the native one, between flushes.
        let flushed = |value: &dyn ToTokens| match op {
            BinOp::Rem(_) => self.flushed_constant(&value),
            _ => value.to_token_stream(),
        };
        let [left, right] = [left, right].map(|operand| flushed(&syntax::argument(operand)));
        let value = self.or_native(quote!(binary::<#types, _>(#l, #r)), quote!(#l #op #r), span);
        Some(flushed(&quote_spanned!(span=> match (#left, #right) { (#l, #r) => #value })))
    }

    /// `left op right` in parentheses, rewritten if it needs to be.
    pub(super) fn unfused(&self, left: &Expr, op: BinOp, right: &Expr) -> Expr {
        let rewritten = self.binary(syntax::at_start(span_of(op), left), left, op, right);
        let native = || native(left.clone(), op, right.clone()).into_token_stream();
        parenthesised(rewritten.unwrap_or_else(native), span_of(op))
    }
}
