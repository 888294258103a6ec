//! The expansions of `x.sin()`, `f32::sin(x)`, `f32::sin` and `sum()`.

use std::sync::LazyLock;

use gpu_math_intrinsics::dispatch::{constant_method, MethodInfo, Origin, Treatment, METHODS};
use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::visit_mut::VisitMut;
use syn::{Expr, ExprCall, ExprMethodCall, ExprPath, Ident};

use super::inference::Certainty;
use super::intercept::{Bindings, Guard, Operand};
use super::syntax::{self, generated};
use super::Rewriter;
use crate::options::Library;

/// The traits whose `Trait::sin` is rewritten even where it is not called, and so shows no operands.
const FLOAT_TRAITS: [&str; 18] = [
    "Float",
    "FloatCore",
    "Real",
    "GpuFloat",
    "FloatExt",
    "Add",
    "Sub",
    "Mul",
    "Div",
    "Rem",
    "Neg",
    "AddAssign",
    "SubAssign",
    "MulAssign",
    "DivAssign",
    "RemAssign",
    "PartialEq",
    "PartialOrd",
];

/// The table's row for the method `name`.
pub fn row(name: &str) -> Option<&'static MethodInfo> {
    static ROWS: LazyLock<Vec<&MethodInfo>> = LazyLock::new(|| {
        let mut rows = Vec::from_iter(METHODS);
        rows.sort_by_key(|info| info.name);
        rows
    });
    Some(ROWS[ROWS.binary_search_by_key(&name, |info| info.name).ok()?])
}

impl Rewriter<'_> {
    /// The row for `name`, if the current policy needs it rewritten.
    pub(super) fn method_info(&self, name: &str) -> Option<&'static MethodInfo> {
        let info = row(name)?;
        let policy = self.policy();
        let is_needed = match info.treatment {
            Treatment::Library => true,
            Treatment::Rounded => {
                !policy.is_native() || (info.has_fast_form && policy.uses(Library::Fast).is_some())
            }
            Treatment::Exact => policy.may_flush(),
            Treatment::Untouched => false,
        };
        is_needed.then_some(info)
    }

    /// The row for a call of `name`, if these could be its operands.
    fn called_method<'e>(
        &self,
        name: &str,
        operands: impl Iterator<Item = &'e Expr>,
    ) -> Option<&'static MethodInfo> {
        let info = self.method_info(name)?;
        let operands: Vec<_> = operands.collect();
        let fits = |(operand, &ty): (&&Expr, &&str)| {
            if ty == "F" {
                syntax::may_be_float(operand)
            } else {
                !syntax::is_not_a_number(operand)
            }
        };
        (operands.len() == info.operands.len() && operands.iter().zip(info.operands).all(fits))
            .then_some(info)
    }

    fn method_type(&self, info: &MethodInfo, name: &Ident) -> TokenStream {
        let name = Ident::new(info.name, generated(name.span()));
        let method = quote!(::gpu_math::__private::method::#name);
        match self.policy().library {
            Some((Library::Fast, _)) if info.has_fast_form => {
                quote!(::gpu_math::__private::method::Fast<#method>)
            }
            Some((Library::Cuda, _)) if info.has_cuda_form() => {
                quote!(::gpu_math::__private::method::Cuda<#method>)
            }
            _ => method,
        }
    }

    pub(super) fn method_call(&mut self, call: &mut ExprMethodCall) -> Option<TokenStream> {
        let name = call.method.to_string();
        let info = self.called_method(&name, [&*call.receiver].into_iter().chain(&call.args));
        let guard = info.map(|info| match info.origin {
            // The prelude has these in scope, so no other trait can lend its own to a float.
            Origin::Comparison => Guard::None,
            Origin::Std if self.variables.certainty(&call.receiver) == Certainty::Float => {
                Guard::None
            }
            _ => Guard::Receiver(info),
        });
        self.visit_expr_mut(&mut call.receiver);
        call.args.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
        syntax::anchor(&mut call.receiver, call.dot_token.span);
        if matches!(&*name, "sum" | "product") && call.args.is_empty() {
            return self.fold(call);
        }
        if let (Some(value), 1) = (call.args.first(), call.args.len()) {
            if let Some(types) = self.assigning_method(&call.method, value) {
                let ExprMethodCall { receiver, method, turbofish, dot_token, .. } = &*call;
                let operands = [(**receiver).clone(), value.clone()].map(Operand::receiver);
                let native = |[place, value]: [&Expr; 2]| quote_spanned!(method.span()=> #place #dot_token #method #turbofish(#value));
                return Some(self.method_assignment(types, method, None, operands, native));
            }
        }
        let (info, guard) = info.zip(guard)?;
        let ExprMethodCall { receiver, method, turbofish, args, dot_token, .. } = &*call;
        let operands = [Operand::receiver((**receiver).clone())]
            .into_iter()
            .chain(args.iter().cloned().map(Operand::argument));
        self.call(guard, info, method, operands.collect(), |operands| {
            let (receiver, arguments) = (&operands[0], &operands[1..]);
            let mut native = quote!(#receiver #dot_token #method #turbofish);
            call.paren_token.surround(&mut native, |tokens| tokens.extend(quote!(#(#arguments),*)));
            native
        })
    }

    fn call(
        &mut self,
        guard: Guard,
        info: &MethodInfo,
        name: &Ident,
        operands: Vec<Operand>,
        native: impl FnOnce(&[TokenStream]) -> TokenStream,
    ) -> Option<TokenStream> {
        if self.context.is_const {
            let is_affected = constant_method::NAMES.contains(&info.name);
            return is_affected
                .then(|| self.intercept_in_const(info, operands, name.span(), native));
        }
        Some(self.intercept(guard, self.method_type(info, name), operands, name.span(), native))
    }

    fn fold(&self, call: &ExprMethodCall) -> Option<TokenStream> {
        if self.policy().is_native() || self.context.is_const {
            return None;
        }
        let ExprMethodCall { receiver, method, turbofish, .. } = call;
        let (span, policy) = (generated(method.span()), self.policy().to_type());
        let operator = if method == "sum" { quote!(Add) } else { quote!(Mul) };
        let (mut bindings, mut receiver) =
            (Bindings::new(method.span()), Operand::receiver((**receiver).clone()));
        bindings.settle(&mut receiver);
        let receiver = receiver.expr();
        let operator = quote_spanned!(span=> ::gpu_math::__private::op::#operator);
        let folded = quote_spanned!(syntax::on_line_of(method.span())=>
            #receiver.__gpu_math_fold::<#policy, #operator, _>()
        );
        Some(bindings.around(quote_spanned!(span=> {
            use ::gpu_math::__private::probes::*;
            let output = ::gpu_math::__private::Output::UNKNOWN;
            output.is(if !(&::gpu_math::__private::type_of(&#receiver)).__gpu_math_folds(&output) {
                #receiver.#method #turbofish()
            } else {
                #folded.unwrap()
            })
        })))
    }

    pub(super) fn path_call(&mut self, call: &mut ExprCall) -> Option<TokenStream> {
        if !matches!(syntax::peel(&call.func), Expr::Path(_)) {
            self.visit_expr_mut(&mut call.func);
        }
        call.args.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
        let Expr::Path(path) = syntax::peel_mut(&mut call.func) else { return None };
        if let Some(other) = self.library_path(path, true) {
            let span = syntax::on_line_of(call.paren_token.span.open());
            *call.func = Expr::Verbatim(quote_spanned!(span=> (#other)));
            return None;
        }
        if let (Some(argument), 1) = (call.args.first(), call.args.len()) {
            if let conversion @ Some(_) = self.narrow_conversion(path, argument) {
                return conversion;
            }
        }
        let (owner, name) = associated_function(path)?;
        if name == "from" && owner.is_some_and(|owner| owner == "f64") && call.args.len() == 1 {
            return self.widening(&call.args[0], path);
        }
        if let [place, value] = Vec::from_iter(&call.args)[..] {
            if let assignment @ Some(_) = self.function_assignment(path, name, [place, value]) {
                return assignment;
            }
        }
        let info = self.called_method(&name.to_string(), call.args.iter())?;
        let operands = call.args.iter().cloned().map(Operand::argument).collect();
        if self.context.is_const {
            let is_float = owner.is_some_and(syntax::is_float_name);
            return is_float.then(|| {
                self.call(
                    Guard::None,
                    info,
                    name,
                    operands,
                    |operands| quote!(#path(#(#operands),*)),
                )
            })?;
        }
        self.function_call(path, info, name, operands)
    }

    fn function_call(
        &mut self,
        path: &ExprPath,
        info: &MethodInfo,
        name: &Ident,
        operands: Vec<Operand>,
    ) -> Option<TokenStream> {
        let (span, function) = (generated(name.span()), syntax::local("function", name.span()));
        let call = self.call(
            Guard::Function(function.clone()),
            info,
            name,
            operands,
            |operands| quote_spanned!(name.span()=> #function(#(#operands),*)),
        )?;
        Some(quote_spanned!(span=> { let #function = #path; #call }))
    }

    /// `AddAssign::add_assign(&mut x, y)` or its like.
    fn function_assignment(
        &self,
        path: &ExprPath,
        name: &Ident,
        arguments: [&Expr; 2],
    ) -> Option<TokenStream> {
        let types = self.assigning_method(name, arguments[1])?;
        let (span, function) = (generated(name.span()), syntax::local("function", name.span()));
        let operands = arguments.map(|argument| Operand::receiver(argument.clone()));
        let native =
            |[place, value]: [&Expr; 2]| quote_spanned!(name.span()=> #function(#place, #value));
        let call = self.method_assignment(types, name, Some(&function), operands, native);
        Some(quote_spanned!(span=> { let #function = #path; #call }))
    }

    /// `f64::from(x)`, which flushes as `x as f64` does.
    fn widening(&self, argument: &Expr, path: &ExprPath) -> Option<TokenStream> {
        let site = syn::spanned::Spanned::span(path);
        let (span, policy) = (generated(site), self.policy().to_type());
        (self.policy().may_flush()
            && !self.context.is_const
            && syntax::literal(argument).is_none_or(|it| it.suffix() == "f32"))
        .then(|| {
            let call = syntax::dispatch(
                quote_spanned!(span=> try_cast::<#policy, _, _>),
                quote_spanned!(span=> &x),
                site,
            );
            quote_spanned!(span=> match (#argument,) {
                (x,) => match #call {
                    ::gpu_math::__private::None => #path(x),
                    ::gpu_math::__private::Some(result) => result,
                },
            })
        })
    }

    /// A path that is not being called, as in `.map(f32::sin)`, becomes a closure.
    pub(super) fn function_value(&mut self, path: &mut ExprPath) -> Option<TokenStream> {
        if let other @ Some(_) = self.library_path(path, false) {
            return other;
        }
        let x = Ident::new("x", generated(Span::call_site()));
        if let Some(conversion) = self.narrow_conversion(path, &x) {
            return Some(quote!(|#x| #conversion));
        }
        let (owner, name) = associated_function(path)?;
        let is_float = |owner: &Ident| {
            syntax::is_float_name(owner)
                || syntax::is_narrow_name(owner)
                || owner == "NarrowFloat"
                || self.may_be_type_parameter(owner)
                || FLOAT_TRAITS.iter().any(|name| owner == name)
        };
        let span = generated(name.span());
        if !owner.is_some_and(is_float) || self.policy().is_unnamed {
            return None;
        }
        let (marker, mut body) = (self.scope_marker(), None);
        let [place, value] = ["place", "value"].map(|text| {
            let variable = Ident::new(text, span);
            syn::parse_quote!(#variable)
        });
        self.within(
            |context| context.is_const = false,
            |this| body = this.function_assignment(path, name, [&place, &value]),
        );
        if body.is_some() {
            return Some(quote_spanned!(span=> |#place: &mut _, #value| { #marker #body }));
        }
        let info = self.method_info(&name.to_string())?;
        let names: Vec<_> =
            (0..info.operands.len()).map(|index| format_ident!("x{index}", span = span)).collect();
        let operands =
            names.iter().map(|name| Operand::argument(syn::parse_quote!(#name))).collect();
        self.within(
            |context| context.is_const = false,
            |this| body = this.function_call(path, info, name, operands),
        );
        Some(quote_spanned!(span=> |#(#names),*| { #marker #body }))
    }
}

/// The owner and name in `Owner::name` or `<Owner as Trait>::name`. A module is no owner.
fn associated_function(path: &ExprPath) -> Option<(Option<&Ident>, &Ident)> {
    let mut segments = path.path.segments.iter().rev().map(|segment| &segment.ident);
    let name = segments.next()?;
    if let Some(qualified) = &path.qself {
        return Some((syntax::type_name(&qualified.ty), name));
    }
    let owner = segments.next()?;
    let is_float = syntax::is_float_name(owner) || syntax::is_narrow_name(owner);
    (is_float || syntax::is_capitalised(owner)).then_some((Some(owner), name))
}
