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
//!
//! An operator of floats is one instruction with no effect. So a comparison or an `x.add(y)` runs,
//! and its result is replaced, which is less to compile.
//!
//! ```text
//! apply_lt(x < y, operand(&x), operand(&y))
//! ```

use gpu_math_intrinsics::dispatch::{MethodInfo, Origin};
use gpu_math_protocol::markers::VERDICT;
use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned, ToTokens};
use syn::{BinOp, Expr, ExprLit, Ident, Lifetime, Lit, UnOp};

use super::syntax::{self, generated, peel_mut, span_of};
use super::Rewriter;

/// The methods that num-traits has in `FloatCore` as well as in `Float`. Where a type has both
/// bounds they are ambiguous, so none of them can be the witness for another method.
#[rustfmt::skip]
const IN_FLOAT_CORE: [&str; 17] = [
    "abs", "ceil", "clamp", "floor", "fract", "is_finite", "is_infinite", "is_nan", "max", "min",
    "powi", "recip", "round", "signum", "to_degrees", "to_radians", "trunc",
];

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
    /// A value that goes through a call, since binding it would hide the type that its place expects.
    Through,
    /// A literal that is zero once it is flushed.
    AsZero,
    /// A literal that a float's method could only take as this `i32`.
    AsInteger(i32),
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
        if let Expr::Lit(ExprLit { lit: Lit::Int(int), .. }) = &expr {
            if let ("", Ok(value)) = (int.suffix(), int.base10_parse()) {
                return Self { expr, passing: Passing::AsInteger(value) };
            }
        }
        Self::staying_or(Passing::ByValue, expr).expected()
    }

    /// A literal must be zero or subnormal.
    pub fn compared(expr: Expr) -> Self {
        if syntax::literal(&expr).is_some() {
            return Self { expr, passing: Passing::AsZero };
        }
        Self::staying_or(Passing::ByReference, expr)
    }

    /// A variable or field stays in place: binding would move a `&mut`, or borrow a packed field.
    fn staying_or(passing: Passing, expr: Expr) -> Self {
        let stays = syntax::is_variable(&expr) || syntax::may_be_unaligned(&expr);
        Self { expr, passing: if stays { Passing::InPlace } else { passing } }
    }

    /// The same, in a place that expects a type.
    fn expected(self) -> Self {
        let is_guided = syntax::takes_expected_type(&self.expr);
        Self { passing: if is_guided { Passing::Through } else { self.passing }, ..self }
    }

    fn is_computed(&self) -> bool {
        matches!(self.passing, Passing::ByValue | Passing::ByReference | Passing::Through)
    }

    pub fn expr(&self) -> &Expr {
        &self.expr
    }

    /// A `dispatch::Operand` with its value. It must be settled.
    pub fn copy(&self, span: Span) -> TokenStream {
        Address::of(&self.expr, span).copy(span)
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

/// `&operand`, even if it is in a `static mut`, which the native operation only copies.
fn borrowed(operand: &Expr, span: Span) -> TokenStream {
    if syntax::is_variable(operand) || !syntax::is_plain_place(operand) {
        return quote_spanned!(span=> &(#operand));
    }
    quote_spanned!(span=> { #[allow(static_mut_refs)] &(#operand) })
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
        let pointer = match field {
            Some(_) => quote_spanned!(span=> &raw const #place),
            None => borrowed(place, span),
        };
        Self { pointer, field }
    }

    fn copy(&self, span: Span) -> TokenStream {
        let pointer = &self.pointer;
        match &self.field {
            None => quote_spanned!(span=> ::gpu_math::__private::operand(#pointer)),
            Some(field) => quote_spanned!(span=>
                ::gpu_math::__private::field_operand(#pointer, #field)
            ),
        }
    }

    /// See `dispatch::receiver`.
    fn witness(&self, info: &MethodInfo, name: Span) -> TokenStream {
        let (span, pointer) = (generated(name), &self.pointer);
        let subject = quote_spanned!(span=> ::gpu_math::__private::type_of(#pointer));
        let marker = match info.origin {
            Origin::Std if IN_FLOAT_CORE.contains(&info.name) => "fract",
            Origin::Std => "exp_m1",
            Origin::FloatExt => "scaled_complementary_error_function",
            Origin::Operator | Origin::Comparison => {
                let method = syntax::local(info.name, span);
                return quote_spanned!(span=> #subject.#method());
            }
        };
        let marker = Ident::new(marker, span);
        let probe = quote_spanned!(span=> #subject.__gpu_math_value().#marker());
        quote_spanned!(span=> if false {
            use ::gpu_math::__private::probes::*;
            ::gpu_math::__private::Some(#probe)
        } else {
            ::gpu_math::__private::None
        })
    }
}

/// The parts of an expansion that copies the operands as they pass.
struct Passage {
    /// The statements before the native expression.
    prologue: TokenStream,
    /// The operands of the native expression.
    arguments: Vec<TokenStream>,
    copies: Vec<TokenStream>,
}

impl Passage {
    /// The copies of the first `saved` operands go into variables. The others are left as
    /// expressions, which is less to compile. What `last` makes of them runs after the last operand.
    fn new(
        operands: &[Operand],
        saved: usize,
        span: Span,
        copy: impl Fn(usize, Address) -> TokenStream,
        last: impl FnOnce(&[TokenStream]) -> TokenStream,
    ) -> Self {
        let (mut prologue, mut copies, mut saves) = (TokenStream::new(), Vec::new(), Vec::new());
        for (index, Operand { expr, passing }) in operands.iter().enumerate() {
            let at = |pointer| copy(index, Address { pointer, field: None });
            let value = match passing {
                Passing::InPlace => copy(index, Address::of(expr, span)),
                Passing::ByValue => at(quote_spanned!(span=> &value)),
                Passing::ByReference => at(quote_spanned!(span=> value)),
                Passing::Through => {
                    let name = copy_name(index, span);
                    prologue.extend(quote_spanned!(span=> let mut #name = ::gpu_math::__private::Operand::Other;));
                    saves.extend((index < saved).then(TokenStream::new));
                    copies.push(name.into_token_stream());
                    continue;
                }
                Passing::AsZero => quote_spanned!(span=> ::gpu_math::__private::ZERO),
                Passing::AsInteger(value) => {
                    quote_spanned!(span=> ::gpu_math::__private::Operand::I32(#value))
                }
            };
            if index < saved {
                let name = copy_name(index, span);
                prologue.extend(quote_spanned!(span=> let #name;));
                saves.push(quote_spanned!(span=> #name = #value;));
                copies.push(name.into_token_stream());
            } else {
                copies.push(value);
            }
        }
        // From the last operand back: whatever follows a computed operand runs right after it.
        let (mut pending, mut arguments) = (vec![last(&copies)], Vec::new());
        for (index, Operand { expr, passing }) in operands.iter().enumerate().rev() {
            pending.splice(..0, saves.drain(index.min(saves.len())..));
            let mut statements = || TokenStream::from_iter(pending.drain(..));
            arguments.push(match passing {
                Passing::InPlace | Passing::AsZero | Passing::AsInteger(_) => {
                    expr.to_token_stream()
                }
                Passing::ByValue => {
                    let statements = statements();
                    quote_spanned!(span=> (match (#expr) { value => { #statements value } }))
                }
                Passing::Through => {
                    let (statements, copy) = (statements(), &copies[index]);
                    let value = syntax::argument(expr);
                    let value = quote_spanned!(span=> ::gpu_math::__private::copied(#value, &mut #copy));
                    match statements.is_empty() {
                        true => value,
                        false => quote_spanned!(span=> ::gpu_math::__private::before(#value, { #statements })),
                    }
                }
                Passing::ByReference => {
                    let statements = statements();
                    let pointer = borrowed(expr, span);
                    quote_spanned!(span=> (*match (#pointer) { value => { #statements value } }))
                }
            });
        }
        arguments.reverse();
        prologue.extend(pending);
        Self { prologue, arguments, copies }
    }
}

fn copy_name(index: usize, span: Span) -> Ident {
    Ident::new(["copy0", "copy1", "copy2"][index], span)
}

/// The position of the last operand that is computed, if one is.
fn last_computed(operands: &[Operand]) -> Option<usize> {
    operands.iter().rposition(Operand::is_computed)
}

impl Rewriter<'_> {
    /// Whether an operand awaits. A copy that is held meanwhile lies in the future's state, where the
    /// audit cannot see that it is a float.
    fn suspends(&self, operands: &[Operand]) -> bool {
        let awaits =
            |it: &Operand| syntax::mentions(it.expr.to_token_stream(), &|word| word == "await");
        self.has_met_jump && operands.iter().skip(1).any(awaits)
    }

    /// Computes ahead what cannot be computed inside the expansion.
    fn settled(&self, operands: &mut [Operand], span: Span) -> Bindings {
        let mut bindings = Bindings::new(span);
        let jumps = self.suspends(operands)
            || self.has_met_jump
                && operands.iter().any(|it| syntax::has_bare_jump(it.expr.to_token_stream()));
        for operand in operands {
            if jumps || operand.passing == Passing::InPlace {
                bindings.settle(operand);
            }
        }
        bindings
    }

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
        let bindings = self.settled(&mut operands, name);
        let policy = self.policy().to_type();
        let family = if let Guard::Receiver(info) = guard { Some(info) } else { None };
        let unlinkable =
            family.filter(|info| info.origin == Origin::FloatExt).map(|info| info.name);
        let copy = |index, address: Address| {
            let Some(info) = family.filter(|_| index == 0) else { return address.copy(span) };
            let mut witness = address.witness(info, name);
            if unlinkable.is_some() {
                witness = quote_spanned!(span=> witness.is(#witness));
            }
            let Address { pointer, field } = address;
            match field {
                None => quote_spanned!(span=> ::gpu_math::__private::receiver(#pointer, #witness)),
                Some(field) => quote_spanned!(span=>
                    ::gpu_math::__private::field_receiver(#pointer, #field, #witness)
                ),
            }
        };
        // `rem` is a loop on a GPU, which the optimiser might keep though its result is replaced.
        if family.is_some_and(|info| info.origin == Origin::Operator && info.name != "rem") {
            let Passage { prologue, arguments, copies } =
                Passage::new(&operands, operands.len(), span, copy, |_| TokenStream::new());
            let native = native(&arguments);
            let call = syntax::dispatch(
                quote_spanned!(span=> apply_method::<#policy, #method, _, _>),
                quote_spanned!(span=> #native, [#(#copies),*]),
                name,
            );
            return bindings.around(quote_spanned!(span=> { #prologue #call }));
        }
        self.labels += 1;
        let label = Lifetime::new(&format!("'float{}", self.labels), span);
        let last = |copies: &[TokenStream]| {
            let call = syntax::dispatch(
                quote_spanned!(span=> try_method::<#policy, #method, _, _>),
                quote_spanned!(span=> [#(#copies),*]),
                name,
            );
            let attempt = quote_spanned!(span=>
                if let ::gpu_math::__private::Some(result) = #call {
                    break #label result;
                }
            );
            match (&guard, unlinkable) {
                (Guard::Function(function), _) => {
                    quote_spanned!(span=> if ::gpu_math::__private::is_float_function(&#function) { #attempt })
                }
                (_, Some(text)) => quote_spanned!(span=> #attempt witness.rule_out(#text);),
                _ => attempt,
            }
        };
        let saved = last_computed(&operands).unwrap_or(0);
        let Passage { prologue, arguments, .. } = Passage::new(&operands, saved, span, copy, last);
        let witness = unlinkable
            .map(|_| quote_spanned!(span=> let witness = ::gpu_math::__private::Witness::UNKNOWN;));
        let native = native(&arguments);
        bindings.around(quote_spanned!(span=> #label: { #witness #prologue #native }))
    }

    /// `left op right`, unless they are f32 and `function` compares them.
    pub(super) fn intercept_comparison(
        &self,
        function: &str,
        left: Expr,
        op: BinOp,
        right: Expr,
    ) -> TokenStream {
        let span = generated(span_of(op));
        let mut operands = [Operand::compared(left), Operand::compared(right).expected()];
        let mut bindings = Bindings::new(span_of(op));
        if self.suspends(&operands) {
            let computed = operands.iter_mut().filter(|it| it.passing != Passing::AsZero);
            computed.for_each(|operand| bindings.settle(operand));
        }
        let saved = last_computed(&operands).map_or(0, |last| last + 1);
        let copy = |_, address: Address| address.copy(span);
        let Passage { prologue, arguments, copies } =
            Passage::new(&operands, saved, span, copy, |_| TokenStream::new());
        let (function, policy) = (Ident::new(function, span), self.policy().to_type());
        let (left, right) = (&arguments[0], &arguments[1]);
        let call = syntax::dispatch(
            quote_spanned!(span=> #function::<#policy>),
            quote_spanned!(span=> #left #op #right #(, #copies)*),
            span_of(op),
        );
        bindings.around(if saved == 0 { call } else { quote_spanned!(span=> { #prologue #call }) })
    }

    /// `-operand`, for an operand that needs the type expected of the result.
    pub(super) fn intercept_negation(&self, op: UnOp, operand: Expr, span: Span) -> TokenStream {
        let (operands, policy) = ([Operand::argument(operand)], self.policy().to_type());
        let copy = |_, address: Address| address.copy(span);
        let Passage { prologue, arguments, copies } =
            Passage::new(&operands, 1, span, copy, |_| TokenStream::new());
        let call = syntax::dispatch(
            quote_spanned!(span=> apply_method::<#policy, ::gpu_math::__private::method::neg, _, _>),
            quote_spanned!(span=> #op #(#arguments)*, [#(#copies)*]),
            syn::spanned::Spanned::span(&op),
        );
        quote_spanned!(span=> { #prologue #call })
    }

    /// [`Self::intercept`] for a const context, where the native call runs and its result is replaced.
    pub(super) fn intercept_in_const(
        &self,
        info: &MethodInfo,
        mut operands: Vec<Operand>,
        name: Span,
        native: impl FnOnce(&[TokenStream]) -> TokenStream,
    ) -> TokenStream {
        let span = generated(name);
        let bindings = self.settled(&mut operands, name);
        // Const code cannot branch on whether an operand is a float, so it passes each one in the same way.
        for operand in operands.iter_mut().filter(|it| !matches!(it.passing, Passing::InPlace)) {
            operand.passing = Passing::ByValue;
        }
        let (policy, method) = (self.policy().to_type(), Ident::new(info.name, span));
        let module = quote_spanned!(span=> ::gpu_math::__private::constant_method);
        let verdict = Ident::new(VERDICT, span);
        let probe = quote_spanned!(span=> &|type_of| {
            use ::gpu_math::__private::probes::*;
            (&type_of).#verdict()
        });
        let receiver = copy_name(0, span);
        // SAFETY of the expansion: the pointer was just taken from a place that is about to be used.
        let copy = |index, Address { pointer, .. }| {
            let read = match index {
                0 => quote_spanned!(span=> #module::receiver(place, #probe)),
                _ => quote_spanned!(span=> #module::argument(&#receiver, place)),
            };
            quote_spanned!(span=> match #pointer { place => unsafe { #read } })
        };
        let Passage { prologue, arguments, copies } =
            Passage::new(&operands, operands.len(), span, copy, |_| TokenStream::new());
        let (native, unused) = (native(&arguments), quote!(0));
        let others = copies[1..].iter().chain([&unused, &unused]).take(2);
        bindings.around(quote_spanned!(span=> {
            #prologue
            #module::call::<#policy, _, _>(#module::Method::#method, #native, #receiver, #(#others),*)
        }))
    }
}
