//! Walks an expression, and sends each operation to the file that knows its expansion.

use gpu_math_protocol::build::Rule;
use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned, ToTokens};
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Block, Expr, ExprBlock, ExprClosure, Lit, Pat, UnOp};

use super::syntax::{self, generated};
use super::{attribute_options, marks, Rewriter};
use crate::attribute::is_named;
use crate::literal;
use crate::options::Policy;

impl Rewriter<'_> {
    pub(super) fn rewrite_expr(&mut self, expr: &mut Expr) {
        let mut attributes = syntax::take_attributes(expr);
        let is_block_like = syntax::is_block_like(expr);
        let rewritten = match self.take_policy(&mut attributes) {
            Some((policy, span)) => Some(self.nested_policy(policy, span, expr)),
            None => self.rewritten(expr),
        };
        let span = rewritten
            .as_ref()
            .map_or_else(Span::mixed_site, |_| syntax::at_start(Span::mixed_site(), expr));
        match rewritten {
            // It may be a statement with no semicolon.
            Some(tokens) if is_block_like => {
                *expr = Expr::Verbatim(
                    quote_spanned!(span=> #(#attributes)* #[allow(unused_braces)] { #tokens }),
                )
            }
            Some(tokens) => {
                *expr = Expr::Verbatim(quote_spanned!(span=> #(#attributes)* (#tokens)))
            }
            None if attributes.is_empty() => {}
            None => *expr = Expr::Verbatim(quote!(#(#attributes)* #expr)),
        }
    }

    /// Removes a `#[gpu_math]` from an expression, where stable Rust allows no attribute macro.
    fn take_policy(&mut self, attributes: &mut Vec<Attribute>) -> Option<(Policy, Span)> {
        let position = attributes.iter().position(|attribute| is_named(attribute, "gpu_math"))?;
        let attribute = attributes.remove(position);
        let span = attribute.path().span();
        let policy = Policy::parse(attribute_options(&attribute))
            .map_err(|error| self.errors.push(error))
            .ok()?;
        self.report(self.rules.check_policy(&policy, span));
        Some((policy, span))
    }

    /// Rewrites what is inside `expr`, and returns its replacement if it needs one.
    fn rewritten(&mut self, expr: &mut Expr) -> Option<TokenStream> {
        match expr {
            Expr::Binary(_) => return self.operator_chain(expr),
            Expr::Call(_) | Expr::MethodCall(_) => return self.any_call(expr),
            Expr::Path(path) => return self.function_value(path),
            Expr::Macro(call) => self.rewrite_macro(&mut call.mac),
            // It runs later, so it is plain code that the audit follows, as an inner function is.
            Expr::Closure(_) if self.policy().is_unnamed => {}
            Expr::Closure(closure) => self.closure(closure),
            Expr::Repeat(repeat) => self.visit_expr_mut(&mut repeat.expr),
            Expr::Const(block) => self.own_block(true, &mut block.block),
            Expr::Async(block) => self.own_block(false, &mut block.block),
            Expr::Loop(_) | Expr::While(_) | Expr::Block(ExprBlock { label: Some(_), .. }) => {
                let before = self.const_regions;
                visit_mut::visit_expr_mut(self, expr);
                if self.context.is_const && self.const_regions > before {
                    return Some(self.closed(quote!(()), expr));
                }
            }
            Expr::Reference(reference)
                if reference.mutability.is_none()
                    && syntax::is_promotable(&reference.expr, self.context.needs_static) =>
            {
                self.promoted(syntax::peel_mut(&mut reference.expr));
            }
            Expr::Lit(lit) => self.check_literal(&lit.lit),
            Expr::Let(test) => self.matched(&mut test.expr, [(&mut *test.pat, None)]),
            Expr::Match(choice) => {
                let arms = choice.arms.iter_mut().map(|arm| (&mut arm.pat, Some(&mut *arm.body)));
                self.matched(&mut choice.expr, arms);
            }
            Expr::Await(_) | Expr::Break(_) | Expr::Continue(_) => {
                self.has_met_jump = true;
                visit_mut::visit_expr_mut(self, expr);
            }
            _ => visit_mut::visit_expr_mut(self, expr),
        }
        match expr {
            Expr::Await(wait) => syntax::anchor(&mut wait.base, wait.dot_token.span),
            Expr::Cast(cast) => syntax::anchor(&mut cast.expr, cast.as_token.span),
            Expr::Field(field) => syntax::anchor(&mut field.base, field.dot_token.span),
            Expr::Index(index) => syntax::anchor(&mut index.expr, index.bracket_token.span.open()),
            Expr::Try(attempt) => syntax::anchor(&mut attempt.expr, attempt.question_token.span),
            Expr::Unary(unary) => syntax::anchor(&mut unary.expr, unary.op.span()),
            _ => {}
        }
        match expr {
            Expr::Cast(cast) => self.cast(cast),
            Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => self.negation(unary),
            Expr::Group(group) if !matches!(*group.expr, Expr::Path(_) | Expr::Lit(_)) => {
                // rustc forgets the invisible group around a `$x:expr`, and its precedence with it.
                let paren_token = syn::token::Paren(generated(group.span()));
                let inner = Box::new(syntax::take(&mut group.expr));
                *expr = Expr::Paren(syn::ExprParen { attrs: Vec::new(), paren_token, expr: inner });
                None
            }
            _ => None,
        }
    }

    fn any_call(&mut self, expr: &mut Expr) -> Option<TokenStream> {
        let (name, rewritten) = match expr {
            Expr::Call(call) => (syntax::function_name(&call.func).cloned(), self.path_call(call)),
            Expr::MethodCall(call) => (Some(call.method.clone()), self.method_call(call)),
            _ => return None,
        };
        // A block around a constructor would end the lives of the temporaries in it.
        let is_marked =
            (self.context.is_const || self.context.is_alone) && !self.context.is_macro_argument;
        let name = name.filter(|name| is_marked && !syntax::is_capitalised(name));
        let Some(marker) = name.and_then(|name| self.position_marker(name.span())) else {
            return rewritten;
        };
        let call = rewritten.unwrap_or_else(|| expr.to_token_stream());
        Some(quote_spanned!(Span::mixed_site()=> { #marker #call }))
    }

    /// Rewrites `value`, and then each pattern that it meets, with the body if there is one.
    fn matched<'e>(
        &mut self,
        value: &mut Expr,
        arms: impl IntoIterator<Item = (&'e mut Pat, Option<&'e mut Expr>)>,
    ) {
        let certainty = self.variables.certainty(value);
        self.visit_expr_mut(value);
        for (pattern, body) in arms {
            self.variables.bind(pattern, certainty);
            if let Pat::Guard(guarded) = pattern {
                self.visit_expr_mut(&mut guarded.guard);
            }
            body.into_iter().for_each(|body| self.visit_with_site(body));
        }
    }

    fn closure(&mut self, closure: &mut ExprClosure) {
        closure.inputs.iter_mut().for_each(|input| self.visit_pat_mut(input));
        self.closure_body(&mut closure.body);
    }

    pub(super) fn closure_body(&mut self, body: &mut Expr) {
        self.in_body(false, |this| this.visit_with_site(body));
        if let Some(marker) = self.scope_marker() {
            *body = Expr::Verbatim(quote!({ #marker #body }));
        }
    }

    /// A `const` or `async` block.
    fn own_block(&mut self, is_const: bool, block: &mut Block) {
        self.in_body(is_const, |this| this.visit_block_mut(block));
        block.stmts.splice(..0, self.scope_marker().map(marks::statement));
    }

    /// Keeps `&(1.0 / 3.0)` alive for `'static`, by computing it at compile time.
    fn promoted(&mut self, expr: &mut Expr) {
        let before = expr.to_token_stream().to_string();
        self.in_const(expr);
        if expr.to_token_stream().to_string() != before {
            *expr = Expr::Verbatim(quote!(const { #expr }));
        }
    }

    fn check_literal(&mut self, lit: &Lit) {
        let (digits, suffix) = match lit {
            _ if !self.rules.denies(Rule::InexactLiteral) => return,
            Lit::Float(float) => (float.base10_digits(), float.suffix()),
            Lit::Int(int) if int.suffix().starts_with('f') => (int.base10_digits(), int.suffix()),
            _ => return,
        };
        if !literal::is_exact(digits, suffix) {
            let remedy = if literal::is_exact(digits, "f64") && suffix.is_empty() {
                format!("write `lit!({digits})` to round it under the policy, or `{digits}f64`, which is exact")
            } else {
                format!("write `lit!({digits}{suffix})` to round it under the policy")
            };
            self.report(self.rules.check(Rule::InexactLiteral, lit.span(), &remedy));
        }
    }
}
