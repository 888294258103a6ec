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

use gpu_math_intrinsics::dispatch::{MethodInfo, Origin, Treatment};
use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote_spanned, ToTokens};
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
            Expr::Path(path) => !syntax::is_associated(path),
            Expr::Field(_) | Expr::Index(_) => true,
            Expr::Unary(unary) => matches!(unary.op, UnOp::Deref(_)),
            _ => false,
        };
        Self { expr, passing: if is_place { Passing::InPlace } else { Passing::ByValue } }
    }

    pub fn argument(expr: Expr) -> Self {
        Self::staying_or(Passing::ByValue, expr)
    }

    pub fn compared(expr: Expr) -> Self {
        Self::staying_or(Passing::ByReference, expr)
    }

    /// A variable or field stays in place: binding would move a `&mut`, or borrow a packed field.
    fn staying_or(passing: Passing, expr: Expr) -> Self {
        let stays = syntax::is_variable(&expr) || syntax::may_be_unaligned(&expr);
        Self { expr, passing: if stays { Passing::InPlace } else { passing } }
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
        Self { span, names: Vec::new(), values: Vec::new() }
    }

    fn bind(&mut self, expr: &mut Expr) {
        let name = syntax::local(&format!("bound{}", self.names.len()), self.span);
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
        quote_spanned!(generated(span)=> match (#(#values,)*) { #[allow(unused_mut)] (#(mut #names,)*) => #body })
    }
}

/// What must hold, beyond the operands being floats, for a call to be the float's method.
pub enum Guard {
    None,
    /// The function in this variable is a float's.
    Function(Ident),
    /// The receiver's declared type has this method from the trait that the table means.
    Receiver(&'static MethodInfo),
}

/// Where an operand is while it passes.
struct Address {
    pointer: TokenStream,
    /// How to read it, if the pointer may be unaligned.
    field: Option<TokenStream>,
}

impl Address {
    fn of(place: &Expr, span: Span) -> Self {
        let field = syntax::may_be_unaligned(place).then(|| syntax::read_field(place, span));
        let kind = field.as_ref().map(|_| quote_spanned!(span=> raw const));
        Self { pointer: quote_spanned!(span=> &#kind #place), field }
    }

    fn copy(&self, span: Span) -> TokenStream {
        let pointer = &self.pointer;
        match &self.field {
            None => quote_spanned!(span=> ::gpu_math::__private::operand(#pointer)),
            Some(field) => quote_spanned!(span=>
                ::gpu_math::__private::field_operand(::gpu_math::__private::type_of(#pointer), #field)
            ),
        }
    }

    /// See `dispatch::Witness`.
    fn witness(&self, info: &MethodInfo, name: Span) -> TokenStream {
        let (span, pointer) = (generated(name), &self.pointer);
        let subject = quote_spanned!(span=>
            ::gpu_math::__private::type_of(#pointer).__gpu_math_peel().__gpu_math_peel()
        );
        let mut probe = match info.origin {
            Origin::Std => quote_spanned!(span=> #subject.__gpu_math_value().fract()),
            Origin::FloatExt => quote_spanned!(span=>
                #subject.__gpu_math_value().scaled_complementary_error_function()
            ),
            Origin::Operator | Origin::Comparison => {
                let method = Ident::new(info.name, span);
                quote_spanned!(span=> #subject.#method())
            }
        };
        if info.treatment == Treatment::SingleOnly {
            probe = quote_spanned!(span=> {
                let result = #probe;
                let result_type = ::gpu_math::__private::type_of(&result);
                ::gpu_math::__private::refuse_f64(&result_type, (&result_type).__gpu_math_verdict());
                result
            });
        }
        quote_spanned!(span=> ::gpu_math::__private::Witness::new(if false {
            use ::gpu_math::__private::probes::*;
            ::gpu_math::__private::Some(#probe)
        } else {
            ::gpu_math::__private::None
        }))
    }
}

fn copy_names(count: usize, span: Span) -> Vec<Ident> {
    (0..count).map(|index| format_ident!("copy{index}", span = span)).collect()
}

/// The statements that run `inspect` on each operand as it passes, then `last`, and then `native`.
/// The first part goes before the second, which is the native expression.
fn passing(
    operands: &[Operand],
    span: Span,
    inspect: impl Fn(usize, Address) -> TokenStream,
    last: TokenStream,
    native: impl FnOnce(&[TokenStream]) -> TokenStream,
) -> (TokenStream, TokenStream) {
    // From the last operand back: whatever follows a computed operand runs right after it.
    let (mut pending, mut arguments) = (last, Vec::new());
    for (index, Operand { expr, passing }) in operands.iter().enumerate().rev() {
        let after = std::mem::take(&mut pending);
        let borrowed = |pointer| inspect(index, Address { pointer, field: None });
        arguments.push(match passing {
            Passing::InPlace => {
                pending = inspect(index, Address::of(expr, span));
                pending.extend(after);
                expr.to_token_stream()
            }
            Passing::ByValue => {
                let inspection = borrowed(quote_spanned!(span=> &value));
                quote_spanned!(span=> (match (#expr) { value => { #inspection #after value } }))
            }
            Passing::ByReference => {
                let inspection = borrowed(quote_spanned!(span=> value));
                quote_spanned!(span=> (*match &(#expr) { value => { #inspection #after value } }))
            }
        });
    }
    arguments.reverse();
    (pending, native(&arguments))
}

/// Computes ahead what cannot be computed inside the expansion.
fn settled(operands: &mut [Operand], span: Span) -> Bindings {
    let mut bindings = Bindings::new(span);
    let jumps =
        operands.iter().any(|operand| syntax::has_bare_jump(operand.expr.to_token_stream()));
    for operand in operands {
        if jumps || operand.passing == Passing::InPlace {
            bindings.settle(operand);
        }
    }
    bindings
}

impl Rewriter<'_> {
    /// `native` of the operands, unless they are those of the float method `method`.
    pub(super) fn intercept(
        &mut self,
        guard: Guard,
        method: TokenStream,
        mut operands: Vec<Operand>,
        name: Span,
        native: impl FnOnce(&[TokenStream]) -> TokenStream,
    ) -> TokenStream {
        let span = generated(name);
        let bindings = settled(&mut operands, name);
        self.labels += 1;
        let label = Lifetime::new(&format!("'float{}", self.labels), span);
        let (policy, count) = (self.policy().to_type(), operands.len());
        let copies = copy_names(count, span);
        let attempt = quote_spanned!(span=>
            if let ::gpu_math::__private::Some(result) =
                ::gpu_math::__private::try_method::<#policy, #method, _, #count>([#(#copies),*])
            {
                break #label result;
            }
        );
        let (witness, last) = match guard {
            Guard::None => (None, attempt),
            Guard::Function(function) => (
                None,
                quote_spanned!(span=> if ::gpu_math::__private::is_float_function(&#function) { #attempt }),
            ),
            Guard::Receiver(info) => {
                let text = info.name;
                let rest = (info.origin == Origin::FloatExt)
                    .then(|| quote_spanned!(span=> witness.rule_out(#text);));
                (Some(info), quote_spanned!(span=> if witness.is_found() { #attempt } #rest))
            }
        };
        let inspect = |index: usize, address: Address| {
            let (name_of_copy, copy) = (&copies[index], address.copy(span));
            let witness = witness.filter(|_| index == 0).map(|info| address.witness(info, name));
            let witness = witness.iter();
            quote_spanned!(span=> #name_of_copy = #copy; #(witness = #witness;)*)
        };
        let (first, native) = passing(&operands, span, inspect, last, native);
        let witness = witness.map(|_| quote_spanned!(span=> let witness;));
        bindings.around(quote_spanned!(span=> #label: { #(let #copies;)* #witness #first #native }))
    }

    /// The same for a const context, where the native call runs and its result is replaced.
    pub(super) fn intercept_in_const(
        &self,
        info: &MethodInfo,
        mut operands: Vec<Operand>,
        name: Span,
        native: impl FnOnce(&[TokenStream]) -> TokenStream,
    ) -> TokenStream {
        let span = generated(name);
        let bindings = settled(&mut operands, name);
        let (policy, method) = (self.policy().to_type(), Ident::new(info.name, span));
        let copies = copy_names(operands.len(), span);
        let module = quote_spanned!(span=> ::gpu_math::__private::constant_method);
        let probe = quote_spanned!(span=> &|type_of| {
            use ::gpu_math::__private::probes::*;
            (&type_of).__gpu_math_verdict()
        });
        // SAFETY of the expansion: the pointer was just taken from a place that is about to be used.
        let inspect = |index: usize, Address { pointer, .. }| {
            let copy = &copies[index];
            quote_spanned!(span=> #copy = match #pointer { place => unsafe { #module::operand(place, #probe) } };)
        };
        let (first, native) = passing(&operands, span, inspect, TokenStream::new(), native);
        let padded = copies.iter().cycle().take(3);
        bindings.around(quote_spanned!(span=> {
            #(let #copies;)*
            #first
            #module::call::<#policy, _, _>(#module::Method::#method, #native, [#(#padded),*], #probe)
        }))
    }
}
