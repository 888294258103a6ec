//! The expansions of operators and casts. Each keeps the user's operator, with its span, for
//! inference, for other types, and for the line that an overflow reports.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned, ToTokens};
use syn::spanned::Spanned;
use syn::visit_mut::VisitMut;
use syn::{BinOp, Expr, ExprBinary, ExprCast, ExprUnary, Ident, Lit, UnOp};

use super::intercept::{Guard, Operand};
use super::syntax::{self, generated, may_be_float, peel, peel_mut, take};
use super::Rewriter;
use crate::options::Library;

/// A longer chain is cut into statements, since rustc recurses once for each level of nesting.
const MAX_NESTING: usize = 16;

/// `left * right` or `-(left * right)`, as an operand of a sum.
struct Product {
    minus: Option<UnOp>,
    left: Expr,
    op: BinOp,
    right: Expr,
}

impl Product {
    fn is(expr: &Expr) -> bool {
        let product = match peel(expr) {
            Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => peel(&unary.expr),
            other => other,
        };
        matches!(product, Expr::Binary(ExprBinary { op: BinOp::Mul(_), left, right, .. })
            if may_be_float(left) && may_be_float(right))
    }

    fn take(expr: &mut Expr) -> Option<Self> {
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

fn name(text: &str, span: Span) -> Expr {
    Expr::Verbatim(syntax::local(text, span).into_token_stream())
}

fn factor_names(op: BinOp) -> [Expr; 2] {
    ["a", "b"].map(|text| name(text, op.span()))
}

fn parenthesised(tokens: TokenStream, span: Span) -> Expr {
    Expr::Verbatim(quote_spanned!(generated(span)=> (#tokens)))
}

/// `left op right` as the user wrote it, around operands that may have been rewritten.
fn native(mut left: Expr, op: BinOp, mut right: Expr) -> Expr {
    syntax::anchor(&mut left, op.span());
    match &right {
        // rustc would call parentheses needless here.
        Expr::Verbatim(value) if syntax::is_assignment(&op) => {
            let span = op.span();
            right = Expr::Verbatim(quote_spanned!(span=> gpu_math::__private::identity(#value)));
        }
        _ => syntax::anchor(&mut right, op.span()),
    }
    Expr::Binary(ExprBinary { attrs: Vec::new(), left: Box::new(left), op, right: Box::new(right) })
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
        let is_long = steps.len() > 2 * MAX_NESTING;
        let mut statements = TokenStream::new();
        let (mut value, mut nesting) = (first, 0);
        for (index, (op, right)) in steps.into_iter().rev().enumerate() {
            if is_long && nesting == MAX_NESTING {
                let partial = name("partial", op.span());
                statements.extend(quote!(let #partial = #value;));
                (value, nesting) = (partial, 0);
            }
            value = self.operator(value, index == 0, op, right);
            nesting += usize::from(matches!(value, Expr::Verbatim(_)));
        }
        *expr = value;
        (!statements.is_empty()).then(|| quote!({ #statements #expr }))
    }

    fn fuses(&self, expr: &Expr) -> bool {
        self.policy().contract.is_some() && Product::is(expr)
    }

    /// `right` is still to be rewritten, and so is `left` if `is_first`.
    fn operator(&mut self, mut left: Expr, is_first: bool, op: BinOp, mut right: Expr) -> Expr {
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
            _ if arithmetic.is_some() => self.binary(&left, op, &right),
            _ => self.comparison(&left, op, &right),
        };
        match tokens {
            Some(tokens) => parenthesised(tokens, op.span()),
            None => native(left, op, right),
        }
    }

    /// The policy and the operator as type arguments, unless the native operator is right.
    fn operator_types(&self, op: BinOp) -> Option<TokenStream> {
        let (mut operator, _) = syntax::arithmetic(&op)?;
        let policy = self.policy();
        if operator == "Div" && policy.uses(Library::Fast).is_some() {
            operator = "FastDiv";
        } else if policy.is_native() || (operator == "Rem" && !policy.may_flush()) {
            return None;
        }
        let (policy, operator) = (policy.to_type(), Ident::new(operator, Span::call_site()));
        Some(quote!(#policy, ::gpu_math::__private::op::#operator))
    }

    fn binary(
        &self,
        left: &impl ToTokens,
        op: BinOp,
        right: &impl ToTokens,
    ) -> Option<TokenStream> {
        let types = self.operator_types(op)?;
        let span = generated(op.span());
        let (l, r) = (name("left", op.span()), name("right", op.span()));
        if self.context.is_const {
            let (left, right) = (self.flushed_constant(left), self.flushed_constant(right));
            return Some(quote_spanned!(span=> match (#left, #right) {
                (#l, #r) => ::gpu_math::__private::constant::binary::<#types, _>(#l, #r, #l #op #r),
            }));
        }
        Some(quote_spanned!(span=> match (#left, #right) {
            (#l, #r) => match ::gpu_math::__private::try_binary::<#types, _, _, _>(&#l, &#r) {
                ::gpu_math::__private::None => #l #op #r,
                ::gpu_math::__private::Some(result) => result,
            },
        }))
    }

    /// `left op right` in parentheses, rewritten if it needs to be.
    fn unfused(&self, left: &Expr, op: BinOp, right: &Expr) -> Expr {
        let native = || native(left.clone(), op, right.clone()).into_token_stream();
        parenthesised(self.binary(left, op, right).unwrap_or_else(native), op.span())
    }

    /// The product of the variables `a` and `b`, for operands that turn out not to be floats.
    fn unfused_product(&self, product: &Product, [a, b]: &[Expr; 2]) -> Expr {
        let mut value = self.unfused(a, product.op, b);
        let Some(op) = product.minus else { return value };
        let span = op.span();
        syntax::anchor(&mut value, span);
        let negation = ExprUnary { attrs: Vec::new(), op, expr: Box::new(value) };
        parenthesised(self.negation(&negation).unwrap_or_else(|| negation.to_token_stream()), span)
    }

    fn fused(&self, product: Product, is_first: bool, op: BinOp, addend: &Expr) -> TokenStream {
        let (span, policy) = (generated(op.span()), self.policy().to_type());
        let subtracts = matches!(op, BinOp::Sub(_));
        let (negate_product, negate_addend) =
            (product.minus.is_some() != (subtracts && !is_first), subtracts && is_first);
        let factors @ [a, b] = &factor_names(op);
        let (value, c) = (self.unfused_product(&product, factors), name("addend", op.span()));
        let Product { left, right, .. } = product;
        let (operands, names, native) = if is_first {
            (quote!(#left, #right, #addend), quote!(#a, #b, #c), self.unfused(&value, op, &c))
        } else {
            (quote!(#addend, #left, #right), quote!(#c, #a, #b), self.unfused(&c, op, &value))
        };
        let negate = quote!([#negate_product, #negate_addend]);
        if self.context.is_const {
            return quote_spanned!(span=> match (#operands) {
                (#names) => ::gpu_math::__private::constant::fma::<#policy, _>(#a, #b, #c, #negate, #native),
            });
        }
        quote_spanned!(span=> match (#operands) {
            (#names) => match ::gpu_math::__private::try_fma::<#policy, _, _, _, _>(&#a, &#b, &#c, #negate) {
                ::gpu_math::__private::None => #native,
                ::gpu_math::__private::Some(result) => result,
            },
        })
    }

    fn assignment(&self, place: &Expr, op: BinOp, value: &Expr) -> Option<TokenStream> {
        let types = self.operator_types(op)?;
        let span = generated(op.span());
        let a = name("value", op.span());
        if self.context.is_const {
            let update = |old: &Expr| self.unfused(old, operator_of(op), &a).into_token_stream();
            return Some(assign_in_const(place, quote!(#value,), quote!(#a,), update, span));
        }
        let arguments = quote_spanned!(span=> &#a, ::gpu_math::__private::None::<&()>);
        let update =
            update_place(place, &types, arguments, |place| quote!(#place #op #a), op.span());
        let rewritten = quote_spanned!(span=> match (#value,) { (#a,) => #update });
        Some(keeping_order(
            place,
            [value],
            rewritten,
            || native(place.clone(), op, value.clone()).into_token_stream(),
            span,
        ))
    }

    fn fused_assignment(&self, place: &Expr, op: BinOp, product: Product) -> TokenStream {
        let (span, policy) = (generated(op.span()), self.policy().to_type());
        let factors @ [a, b] = &factor_names(op);
        let value = self.unfused_product(&product, factors);
        let Product { left, right, minus, op: times } = &product;
        if self.context.is_const {
            let product =
                || Product { minus: *minus, left: a.clone(), op: *times, right: b.clone() };
            let update = |old: &Expr| self.fused(product(), false, operator_of(op), old);
            return assign_in_const(place, quote!(#left, #right), quote!(#a, #b), update, span);
        }
        let subtracts = matches!(op, BinOp::SubAssign(_)) != minus.is_some();
        let operator = if subtracts { quote!(Sub) } else { quote!(Add) };
        let types = quote!(#policy, ::gpu_math::__private::op::#operator);
        let arguments = quote_spanned!(span=> &#a, ::gpu_math::__private::Some(&#b));
        let unfused = |place| {
            let (place, product) = (Expr::Verbatim(place), name("product", op.span()));
            let assignment = self
                .assignment(&place, op, &product)
                .unwrap_or_else(|| quote!(#place #op #product));
            quote_spanned!(span=> match (#value,) { (#product,) => #assignment })
        };
        let update = update_place(place, &types, arguments, unfused, op.span());
        let rewritten = quote_spanned!(span=> match (#left, #right) { (#a, #b) => #update });
        let product = quote_spanned!(span=> match (#left, #right) { (#a, #b) => #value });
        let native = || native(place.clone(), op, Expr::Verbatim(product)).into_token_stream();
        keeping_order(place, [left, right], rewritten, native, span)
    }

    fn comparison(&mut self, left: &Expr, op: BinOp, right: &Expr) -> Option<TokenStream> {
        let method = syntax::comparison(&op).filter(|_| self.policy().may_flush())?;
        if self.context.is_const {
            let (span, policy) = (generated(op.span()), self.policy().to_type());
            // When the left is less, equal, greater or unordered.
            let holds = [["lt", "le", "ne"], ["eq", "le", "ge"], ["gt", "ge", "ne"], ["ne"; 3]]
                .map(|methods| methods.contains(&method));
            return Some(quote_spanned!(span=> match (#left, #right) {
                (l, r) => ::gpu_math::__private::constant::compare::<#policy, _>(l, r, [#(#holds),*], l #op r),
            }));
        }
        let method = Ident::new(method, generated(op.span()));
        let operands = [left, right].map(|operand| Operand::compared(operand.clone()));
        Some(self.intercept(
            Guard::None,
            quote!(::gpu_math::__private::method::#method),
            operands.into(),
            op.span(),
            |operands| {
                let (left, right) = (&operands[0], &operands[1]);
                quote!(#left #op #right)
            },
        ))
    }

    fn flushed_constant(&self, value: &impl ToTokens) -> TokenStream {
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
            return Some(self.flushed_constant(&quote!(#op #expr)));
        }
        let policy = self.policy().to_type();
        let x = name("operand", op.span());
        Some(quote_spanned!(generated(op.span())=> match (#expr,) {
            (#x,) => match ::gpu_math::__private::try_neg::<#policy, _, _>(&#x) {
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
            return Some(quote_spanned!(span=>
                ::gpu_math::__private::constant::cast::<#policy, i128, _>(#expr, #expr #as_token #ty)
            ))
            .filter(|_| syntax::may_round_as_f32(expr));
        }
        if self.context.is_const {
            return Some(quote_spanned!(span=> match (#expr,) {
                (x,) => ::gpu_math::__private::constant::cast::<#policy, _, _>(x, x #as_token #ty),
            }));
        }
        let cast = |x: &Expr| {
            quote_spanned!(span=> match ::gpu_math::__private::try_cast::<#policy, _, _>(&#x) {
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

/// The operator that a compound assignment applies.
fn operator_of(assignment: BinOp) -> BinOp {
    let span = assignment.span();
    match assignment {
        BinOp::AddAssign(_) => BinOp::Add(syn::Token![+](span)),
        BinOp::SubAssign(_) => BinOp::Sub(syn::Token![-](span)),
        BinOp::MulAssign(_) => BinOp::Mul(syn::Token![*](span)),
        BinOp::DivAssign(_) => BinOp::Div(syn::Token![/](span)),
        _ => BinOp::Rem(syn::Token![%](span)),
    }
}

/// Offers `place` to `try_assign`, and otherwise runs `native` on it.
fn update_place(
    place: &Expr,
    types: &TokenStream,
    arguments: TokenStream,
    native: impl FnOnce(TokenStream) -> TokenStream,
    operator: Span,
) -> TokenStream {
    let span = generated(operator);
    if syntax::may_be_unaligned(place) {
        let native = native(place.to_token_stream());
        // SAFETY of the expansion: the pointer was just taken from a mutable place.
        return quote_spanned!(span=> match &raw mut #place {
            place => if !unsafe { ::gpu_math::__private::try_assign_unaligned::<#types, _, _, _>(place, #arguments) } {
                #native
            },
        });
    }
    let borrowed = name("place", operator);
    let native = native(quote_spanned!(operator=> *#borrowed));
    quote_spanned!(span=> match &mut #place {
        #[allow(static_mut_refs)]
        #borrowed => if !::gpu_math::__private::try_assign::<#types, _, _, _>(#borrowed, #arguments) { #native },
    })
}

/// Rust evaluates the right side of `+=` first for primitives, and last for other types. If both
/// sides compute something, only floats take `rewritten`, which evaluates the right side first.
fn keeping_order<const N: usize>(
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

fn assign_in_const(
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
