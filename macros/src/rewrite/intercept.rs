//! Catching a call or a comparison of floats while leaving it where it is for other types.
//!
//! Binding the operands first would move a receiver, change the order of evaluation, and end the
//! lives of temporaries. So the native expression stays, and each operand is copied as it passes.
//! After the last one, a `break` skips the native operation if they were all floats:
//!
//! ```text
//! 'call: {
//!     let a = operand(&x);
//!     x.max(match f() { value => { if let Some(v) = try_method([a, operand(&value)]) { break 'call v } value } })
//! }
//! ```

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned, ToTokens};
use syn::{Expr, Ident, Lifetime, UnOp};

use super::syntax::{self, generated, peel_mut};
use super::Rewriter;

pub struct Operand {
    expr: Expr,
    passing: Passing,
}

#[derive(Clone, Copy, PartialEq)]
enum Passing {
    /// A place that is read once for the copy, and again by the native expression.
    InPlace,
    ByValue,
    ByReference,
}

impl Operand {
    pub fn receiver(expr: Expr) -> Self {
        let is_place = match syntax::peel(&expr) {
            Expr::Path(_) | Expr::Field(_) | Expr::Index(_) => true,
            Expr::Unary(unary) => matches!(unary.op, UnOp::Deref(_)),
            _ => false,
        };
        Self { expr, passing: if is_place { Passing::InPlace } else { Passing::ByValue } }
    }

    /// A variable stays in place, so that a `&mut` is still reborrowed and not moved.
    pub fn argument(expr: Expr) -> Self {
        let passing = if syntax::is_variable(&expr) { Passing::InPlace } else { Passing::ByValue };
        Self { expr, passing }
    }

    pub fn compared(expr: Expr) -> Self {
        let stays = syntax::is_variable(&expr) || syntax::may_be_unaligned(&expr);
        Self { expr, passing: if stays { Passing::InPlace } else { Passing::ByReference } }
    }

    pub fn is_in_place(&self) -> bool {
        self.passing == Passing::InPlace
    }

    pub fn expr(&self) -> &Expr {
        &self.expr
    }
}

/// Values that are computed ahead of an expression.
pub struct Bindings {
    span: Span,
    names: Vec<Ident>,
    values: Vec<Expr>,
}

impl Bindings {
    pub fn new(span: Span) -> Self {
        Self { span: generated(span), names: Vec::new(), values: Vec::new() }
    }

    fn bind(&mut self, expr: &mut Expr) {
        let name = format_ident!("bound{}", self.names.len(), span = self.span);
        self.values.push(std::mem::replace(expr, syn::parse_quote!(#name)));
        self.names.push(name);
    }

    /// Takes the computations out of a place, so that it can be named twice.
    fn simplify(&mut self, place: &mut Expr) {
        match peel_mut(place) {
            Expr::Path(_) => {}
            Expr::Field(field) => self.simplify(&mut field.base),
            Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => {
                self.simplify(&mut unary.expr)
            }
            Expr::Index(index) => {
                self.simplify(&mut index.expr);
                if !syntax::is_plain_value(&index.index) {
                    self.bind(&mut index.index);
                }
            }
            _ => self.bind(place),
        }
    }

    /// Turns the operand into a place that can be named twice.
    pub fn settle(&mut self, operand: &mut Operand) {
        self.simplify(&mut operand.expr);
        operand.passing = Passing::InPlace;
    }

    pub fn around(self, body: TokenStream) -> TokenStream {
        let Self { span, names, values } = self;
        if names.is_empty() {
            return body;
        }
        quote_spanned!(span=> match (#(#values,)*) { #[allow(unused_mut)] (#(mut #names,)*) => #body })
    }
}

impl Rewriter<'_> {
    /// `native` of the operands, unless they are those of the float method `method`.
    pub(super) fn intercept(
        &mut self,
        method: TokenStream,
        operands: Vec<Operand>,
        span: Span,
        native: impl FnOnce(&[TokenStream]) -> TokenStream,
    ) -> TokenStream {
        self.intercept_if(TokenStream::new(), method, operands, span, native)
    }

    /// The same, with a `guard` of the form `if condition` on the floats' arm.
    pub(super) fn intercept_if(
        &mut self,
        guard: TokenStream,
        method: TokenStream,
        mut operands: Vec<Operand>,
        span: Span,
        native: impl FnOnce(&[TokenStream]) -> TokenStream,
    ) -> TokenStream {
        let span = generated(span);
        let mut bindings = Bindings::new(span);
        let jumps =
            operands.iter().any(|operand| syntax::has_bare_jump(operand.expr.to_token_stream()));
        for operand in operands.iter_mut().filter(|operand| jumps || operand.is_in_place()) {
            bindings.settle(operand);
        }

        self.labels += 1;
        let label = Lifetime::new(&format!("'float{}", self.labels), span);
        let copies: Vec<_> =
            (0..operands.len()).map(|index| format_ident!("copy{index}", span = span)).collect();
        let (policy, count) = (self.policy().to_type(), operands.len());
        let mut pending = quote_spanned!(span=>
            #guard {
                if let ::gpu_math::__private::Some(result) =
                    ::gpu_math::__private::try_method::<#policy, #method, _, #count>([#(#copies),*])
                {
                    break #label result;
                }
            }
        );
        // From the last operand back: whatever follows a computed operand runs right after it.
        let mut arguments = Vec::new();
        for (Operand { expr, passing }, copy) in operands.iter().zip(&copies).rev() {
            let after = std::mem::take(&mut pending);
            arguments.push(match passing {
                Passing::InPlace => {
                    let read = read_place(expr, span);
                    pending = quote!(#copy = #read; #after);
                    expr.to_token_stream()
                }
                Passing::ByValue => quote_spanned!(span=> (match (#expr) {
                    value => { #copy = ::gpu_math::__private::operand(&value); #after value }
                })),
                Passing::ByReference => quote_spanned!(span=> (*match &(#expr) {
                    value => { #copy = ::gpu_math::__private::operand(value); #after value }
                })),
            });
        }
        arguments.reverse();
        let native = native(&arguments);
        bindings.around(quote_spanned!(span=> #label: { #(let #copies;)* #pending #native }))
    }
}

fn read_place(place: &Expr, span: Span) -> TokenStream {
    if !syntax::may_be_unaligned(place) {
        return quote_spanned!(span=> ::gpu_math::__private::operand(&#place));
    }
    // SAFETY of the expansion: the pointer was just taken from a place that is about to be used.
    quote_spanned!(span=> match &raw const #place {
        place => unsafe { ::gpu_math::__private::operand_unaligned(place) },
    })
}
