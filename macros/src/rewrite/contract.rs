//! `contract`: a sum of a product becomes one fma.
//!
//! The product is still computed in its turn, for other types, and beside it go copies of the
//! factors. Holding the factors themselves would keep `&m * &n + m` from compiling.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned, ToTokens};
use syn::spanned::Spanned;
use syn::{BinOp, Expr, ExprBinary, ExprUnary, UnOp};

use super::arithmetic::{as_right_of, name, native, parenthesised};
use super::assignment::{assign_in_const, keeping_order, operator_of, update_place};
use super::syntax::{self, generated, may_be_float, peel, peel_mut, span_of, take};
use super::Rewriter;

/// `left * right` or `-(left * right)`, as an operand of a sum.
pub struct Product {
    minus: Option<UnOp>,
    pub left: Expr,
    op: BinOp,
    pub right: Expr,
}

impl Product {
    pub fn is(expr: &Expr) -> bool {
        let product = match peel(expr) {
            Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => peel(&unary.expr),
            other => other,
        };
        matches!(product, Expr::Binary(ExprBinary { op: BinOp::Mul(_), left, right, .. })
            if may_be_float(left) && may_be_float(right))
    }

    pub fn take(expr: &mut Expr) -> Option<Self> {
        if !Self::is(expr) {
            return None;
        }
        let (minus, product) = match peel_mut(expr) {
            Expr::Unary(unary) => (Some(unary.op), peel_mut(&mut unary.expr)),
            other => (None, other),
        };
        let Expr::Binary(product) = product else { return None };
        Some(Self {
            minus,
            left: take(&mut product.left),
            op: product.op,
            right: take(&mut product.right),
        })
    }
}

fn factor_names(op: BinOp) -> [Expr; 2] {
    ["a", "b"].map(|text| name(text, span_of(op)))
}

impl Rewriter<'_> {
    /// The product of the variables `a` and `b`, for operands that turn out not to be floats.
    fn unfused_product(&self, product: &Product, [a, b]: &[Expr; 2]) -> Expr {
        let mut value = self.unfused(a, product.op, b);
        let Some(op) = product.minus else { return value };
        let span = op.span();
        syntax::anchor(&mut value, span);
        let negation = ExprUnary { attrs: Vec::new(), op, expr: Box::new(value) };
        parenthesised(self.negation(&negation).unwrap_or_else(|| negation.to_token_stream()), span)
    }

    /// The pair of a `dispatch::Factors` and the unfused product.
    fn factors_and_product(&self, product: &Product) -> TokenStream {
        let names @ [a, b] = &factor_names(product.op);
        let (value, is_negated) = (self.unfused_product(product, names), product.minus.is_some());
        let Product { left, right, op, .. } = product;
        let right = as_right_of(a, *op, right);
        quote_spanned!(generated(span_of(*op))=> match (#left) {
            #a => match (#right) {
                #b => (::gpu_math::__private::Factors::new(&#a, &#b, #is_negated), #value),
            },
        })
    }

    /// `product op addend`, or the reverse unless `is_first`.
    pub(super) fn fused(
        &self,
        product: Product,
        is_first: bool,
        op: BinOp,
        addend: &Expr,
    ) -> TokenStream {
        let (span, policy) = (generated(span_of(op)), self.policy().to_type());
        let subtracts = matches!(op, BinOp::Sub(_));
        let (negate_product, negate_addend) = (subtracts && !is_first, subtracts && is_first);
        let c = name("addend", syntax::at_start(span_of(op), addend));
        let sum = |product| {
            if is_first {
                self.unfused(product, op, &c)
            } else {
                self.unfused(&c, op, product)
            }
        };
        if self.context.is_const {
            let in_order = |product, addend| {
                if is_first {
                    quote!(#product, #addend)
                } else {
                    quote!(#addend, #product)
                }
            };
            let factors @ [a, b] = &factor_names(op);
            let value = self.unfused_product(&product, factors);
            let (Product { left, right, minus, .. }, native) = (&product, sum(&value));
            let (operands, names) =
                (in_order(quote!(#left, #right), addend), in_order(quote!(#a, #b), &c));
            let negate_product = negate_product != minus.is_some();
            let attempt = quote!(fma::<#policy, _>(#a, #b, #c, [#negate_product, #negate_addend]));
            let value = self.or_native(attempt, native.into_token_stream(), span);
            return quote_spanned!(span=> match (#operands) { (#names) => #value });
        }
        let value = name("product", syntax::at_start(span_of(op), &product.left));
        let (pair, native) = (self.factors_and_product(&product), sum(&value));
        let call = syntax::dispatch(
            quote_spanned!(span=> try_fma::<#policy, _, _>),
            quote_spanned!(span=> factors, &#c, [#negate_product, #negate_addend]),
            span_of(op),
        );
        let sum = quote_spanned!(span=>
            match #call {
                ::gpu_math::__private::None => #native,
                ::gpu_math::__private::Some(result) => result,
            }
        );
        if is_first {
            let addend = as_right_of(&value, op, addend);
            quote_spanned!(span=> match #pair { (factors, #value) => match (#addend) { #c => #sum } })
        } else {
            quote_spanned!(span=> match (#addend, #pair) { (#c, (factors, #value)) => #sum })
        }
    }

    /// `place op product`, where `op` is `+=` or `-=`.
    pub(super) fn fused_assignment(
        &self,
        place: &Expr,
        op: BinOp,
        product: Product,
    ) -> TokenStream {
        let (span, policy) = (generated(span_of(op)), self.policy().to_type());
        let Product { left, right, minus, op: times } = &product;
        if self.context.is_const {
            let [a, b] = &factor_names(op);
            let product =
                || Product { minus: *minus, left: a.clone(), op: *times, right: b.clone() };
            let update = |old: &Expr| self.fused(product(), false, operator_of(op), old);
            return assign_in_const(place, quote!(#left, #right), quote!(#a, #b), update, span);
        }
        let operator = if matches!(op, BinOp::SubAssign(_)) { quote!(Sub) } else { quote!(Add) };
        let types = quote!(#policy, ::gpu_math::__private::op::#operator);
        let (pair, value) = (self.factors_and_product(&product), name("product", span_of(op)));
        let arguments = quote_spanned!(span=> &#value, factors);
        let update =
            update_place(place, &types, arguments, |place| quote!(#place #op #value), span_of(op));
        let rewritten = quote_spanned!(span=> match #pair { (factors, #value) => #update });
        let product = Expr::Verbatim(quote_spanned!(span=> (#pair).1));
        let native = || native(place.clone(), op, product).into_token_stream();
        keeping_order(place, [left, right], rewritten, native, span)
    }
}
