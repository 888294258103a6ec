//! Walks chains of operators, and expands comparisons, negations and casts. Each of those keeps
//! the user's operator, with its span, for inference, for other types, and for the line of a panic.

use std::borrow::Cow;

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned, ToTokens};
use syn::spanned::Spanned;
use syn::visit_mut::VisitMut;
use syn::{BinOp, Expr, ExprBinary, ExprCast, ExprUnary, Lit};

use super::contract::Product;
use super::inference::Certainty;
use super::syntax::{self, generated, may_be_float, span_of, take};
use super::Rewriter;

/// A longer chain is cut into statements, since rustc recurses once for each level of nesting.
const MAX_NESTING: usize = 16;

pub fn name(text: &str, span: Span) -> Expr {
    Expr::Verbatim(syntax::local(text, span).into_token_stream())
}

pub fn parenthesised(tokens: TokenStream, span: Span) -> Expr {
    Expr::Verbatim(TokenTree::from(syntax::parentheses(tokens, generated(span))).into())
}

/// `left op right` as the user wrote it, around operands that may have been rewritten.
pub fn native(mut left: Expr, op: BinOp, mut right: Expr) -> Expr {
    syntax::anchor(&mut left, span_of(op));
    match &right {
        // rustc would call parentheses needless here.
        Expr::Verbatim(value) if syntax::is_assignment(&op) => {
            let span = span_of(op);
            let identity = quote_spanned!(generated(span)=> ::gpu_math::__private::identity);
            right = Expr::Verbatim(quote_spanned!(span=> (#identity)(#value)));
        }
        _ => syntax::anchor(&mut right, span_of(op)),
    }
    Expr::Binary(ExprBinary { attrs: Vec::new(), left: Box::new(left), op, right: Box::new(right) })
}

/// `right`, with the type that `left op` would expect of it, which a binding does not.
pub fn as_right_of<'e>(left: &Expr, op: BinOp, right: &'e Expr) -> Cow<'e, Expr> {
    if !syntax::may_need_expected_type(right) {
        return Cow::Borrowed(right);
    }
    let (expected, right) = (name("expected", span_of(op)), syntax::argument(right));
    Cow::Owned(Expr::Verbatim(quote_spanned!(generated(span_of(op))=> {
        let #expected = ::gpu_math::__private::Output::UNKNOWN;
        if false {
            let _ = #left #op #expected.value();
            loop {}
        }
        #expected.is(#right)
    })))
}

impl Rewriter<'_> {
    /// Rewrites `a + b - c ..`, which nests to the left, without recursing down it.
    pub(super) fn operator_chain(&mut self, expr: &mut Expr) -> Option<TokenStream> {
        let mut steps = Vec::new();
        let mut first = take(expr);
        let mut feeds_sum = false;
        while matches!(first, Expr::Binary(_)) && !(feeds_sum && self.fuses(&first)) {
            let Expr::Binary(binary) = first else { unreachable!() };
            feeds_sum = matches!(binary.op, BinOp::Add(_) | BinOp::Sub(_));
            steps.push((binary.op, *binary.right));
            first = *binary.left;
        }
        let start = syntax::at_start(Span::call_site(), &first);
        let is_long = steps.len() > 2 * MAX_NESTING;
        let mut statements = TokenStream::new();
        let mut so_far = self.variables.certainty(&first);
        let (mut value, mut nesting) = (first, 0);
        for (index, (op, right)) in steps.into_iter().rev().enumerate() {
            if is_long && nesting == MAX_NESTING {
                let partial = name("partial", span_of(op));
                statements.extend(quote!(let #partial = #value;));
                (value, nesting) = (partial, 0);
            }
            let certainty = self.variables.certainty(&right);
            let is_open = so_far.max(certainty) <= Certainty::Open;
            so_far = so_far.with(op, certainty);
            let start = span_of(op).located_at(start);
            value = self.operator(start, value, index == 0, op, right, is_open);
            nesting += usize::from(matches!(value, Expr::Verbatim(_)));
        }
        *expr = value;
        (!statements.is_empty()).then(|| quote!({ #statements #expr }))
    }

    /// A call into `dispatch::constant`. Only other types than floats reach `native`.
    pub(super) fn or_native(
        &self,
        attempt: TokenStream,
        native: TokenStream,
        span: Span,
    ) -> TokenStream {
        let native = self.native_result(native, span);
        quote_spanned!(span=> match ::gpu_math::__private::constant::#attempt {
            ::gpu_math::__private::None => #native,
            ::gpu_math::__private::Some(result) => result,
        })
    }

    fn fuses(&self, expr: &Expr) -> bool {
        self.policy().contract.is_some() && Product::is(expr)
    }

    /// `right` is still to be rewritten, and so is `left` if `is_first`. It begins at `start`.
    /// `is_open` says that both may have open types.
    fn operator(
        &mut self,
        start: Span,
        mut left: Expr,
        is_first: bool,
        op: BinOp,
        mut right: Expr,
        is_open: bool,
    ) -> Expr {
        let arithmetic =
            syntax::arithmetic(&op).filter(|_| may_be_float(&left) && may_be_float(&right));
        let (mut first_product, mut second_product) = (None, None);
        if let (Some(("Add" | "Sub", assigns)), Some(_)) = (arithmetic, self.policy().contract) {
            first_product = if is_first && !assigns { Product::take(&mut left) } else { None };
            second_product = if first_product.is_none() { Product::take(&mut right) } else { None };
        }
        for (product, whole, is_pending) in
            [(&mut first_product, &mut left, is_first), (&mut second_product, &mut right, true)]
        {
            match product {
                Some(product) => [&mut product.left, &mut product.right]
                    .into_iter()
                    .for_each(|factor| self.visit_expr_mut(factor)),
                None if is_pending => self.visit_expr_mut(whole),
                None => {}
            }
        }
        let assigns = arithmetic.is_some_and(|(_, assigns)| assigns);
        let tokens = match (first_product, second_product) {
            (Some(product), _) => Some(self.fused(product, true, op, &right)),
            (_, Some(product)) if assigns => Some(self.fused_assignment(&left, op, product)),
            (_, Some(product)) => Some(self.fused(product, false, op, &left)),
            _ if !may_be_float(&left) || !may_be_float(&right) => None,
            _ if assigns => self.assignment(&left, op, &right),
            _ if arithmetic.is_some() && !is_open && !self.context.is_const => {
                let call = self.operator_call(start, &left, op, &right);
                return call.map_or_else(|| native(left, op, right), Expr::Verbatim);
            }
            _ if arithmetic.is_some() => self.binary(start, &left, op, &right),
            _ => self.comparison(&left, op, &right),
        };
        match tokens {
            Some(tokens) => parenthesised(tokens, start),
            None => native(left, op, right),
        }
    }

    fn comparison(&self, left: &Expr, op: BinOp, right: &Expr) -> Option<TokenStream> {
        let method = syntax::comparison(&op).filter(|_| self.policy().may_flush())?;
        if self.context.is_const {
            let (span, policy) = (generated(span_of(op)), self.policy().to_type());
            // When the left is less, equal, greater or unordered.
            let holds = [["lt", "le", "ne"], ["eq", "le", "ge"], ["gt", "ge", "ne"], ["ne"; 3]]
                .map(|methods| methods.contains(&method));
            let attempt = quote_spanned!(span=> compare::<#policy, _>(l, r, [#(#holds),*]));
            let value = self.or_native(attempt, quote_spanned!(span=> l #op r), span);
            return Some(quote_spanned!(span=> match (#left, #right) { (l, r) => #value }));
        }
        // Zero and a subnormal are on the same side of any normal number.
        if syntax::is_normal_literal(left) || syntax::is_normal_literal(right) {
            return None;
        }
        Some(self.intercept_comparison(&format!("apply_{method}"), left.clone(), op, right.clone()))
    }

    pub(super) fn flushed_constant(&self, value: &impl ToTokens) -> TokenStream {
        let policy = self.policy().to_type();
        if !self.policy().may_flush() {
            return value.to_token_stream();
        }
        quote!(::gpu_math::__private::constant::flush::<#policy, _>(#value))
    }

    pub(super) fn negation(&self, ExprUnary { op, expr, .. }: &ExprUnary) -> Option<TokenStream> {
        if !self.policy().may_flush() || !may_be_float(expr) || syntax::literal(expr).is_some() {
            return None;
        }
        if self.context.is_const {
            let negated = self.native_result(quote!(#op #expr), generated(op.span()));
            return Some(self.flushed_constant(&negated));
        }
        if syntax::may_need_expected_type(expr) {
            return Some(self.intercept_negation(*op, (**expr).clone(), generated(op.span())));
        }
        let policy = self.policy().to_type();
        let x = name("operand", op.span());
        let span = generated(op.span());
        let call = syntax::dispatch(
            quote_spanned!(span=> try_neg::<#policy, _, _>),
            quote_spanned!(span=> &#x),
            op.span(),
        );
        Some(quote_spanned!(span=> match (#expr,) {
            (#x,) => match #call {
                ::gpu_math::__private::None => #op #x,
                ::gpu_math::__private::Some(result) => result,
            },
        }))
    }

    pub(super) fn cast(
        &self,
        ExprCast { expr, as_token, ty, .. }: &ExprCast,
    ) -> Option<TokenStream> {
        // A literal without a suffix takes its type from the cast, and would lose it in a variable.
        let literal = syntax::literal(expr).filter(|literal| literal.suffix().is_empty());
        if self.policy().is_native()
            || matches!(literal, Some(Lit::Float(_)))
            || !syntax::may_be_float_type(ty)
            || syntax::is_not_a_number(expr)
        {
            return None;
        }
        let (span, policy) = (generated(as_token.span), self.policy().to_type());
        if literal.is_some() {
            let attempt = quote!(cast::<#policy, i128, _>(#expr));
            return syntax::may_round_as_f32(expr)
                .then(|| self.or_native(attempt, quote!(#expr #as_token #ty), span));
        }
        if self.context.is_const {
            let attempt = quote_spanned!(span=> cast::<#policy, _, _>(x));
            let value = self.or_native(attempt, quote_spanned!(span=> x #as_token #ty), span);
            return Some(quote_spanned!(span=> match (#expr,) { (x,) => #value }));
        }
        let cast = |x: &Expr| {
            let call = syntax::dispatch(
                quote_spanned!(span=> try_cast::<#policy, _, _>),
                quote_spanned!(span=> &#x),
                as_token.span,
            );
            quote_spanned!(span=> match #call {
                ::gpu_math::__private::None => #x #as_token #ty,
                ::gpu_math::__private::Some(result) => result,
            })
        };
        // A variable stays in place, since binding a `&mut` would move it.
        if syntax::is_variable(expr) {
            return Some(cast(expr));
        }
        let x = name("operand", as_token.span);
        let cast = cast(&x);
        Some(quote_spanned!(span=> match (#expr,) { (#x,) => #cast }))
    }
}
