//! The expansions of `x.sin()`, `f32::sin(x)`, `f32::sin`, `sum()` and `math::sinf(x)`.

use gpu_math_intrinsics::dispatch::{MethodInfo, Treatment, METHODS};
use gpu_math_intrinsics::{consts, math};
use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::visit_mut::VisitMut;
use syn::{Expr, ExprCall, ExprMethodCall, ExprPath, Ident, PathArguments};

use super::intercept::{Bindings, Operand};
use super::syntax::{self, generated};
use super::Rewriter;
use crate::rules::Denial;

/// The traits whose `Trait::sin` is rewritten even where it is not called, and so shows no operands.
const FLOAT_TRAITS: [&str; 13] = [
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
    "PartialEq",
    "PartialOrd",
];

/// The approximate functions in `intrinsics`, after `fast_`.
const FAST_INTRINSICS: [&str; 11] = [
    "sinf", "cosf", "sincosf", "tanf", "expf", "exp10f", "logf", "log2f", "log10f", "powf",
    "fdividef",
];

impl Rewriter<'_> {
    /// The table's row for `name`, if the current policy needs it rewritten.
    fn method_info(&self, name: &Ident) -> Option<&'static MethodInfo> {
        let text = name.to_string();
        let info = METHODS.iter().find(|info| info.name == text)?;
        let policy = self.policy();
        let is_needed = match info.treatment {
            Treatment::Library | Treatment::Refused => true,
            Treatment::Rounded => {
                !policy.is_native() || (info.has_fast_form && policy.fast.is_some())
            }
            Treatment::Exact => policy.may_flush(),
            Treatment::Bitwise => false,
        };
        // Generic code that is bound by the user's own trait means the user's own method.
        let is_users = |(owner, method): &(Ident, Ident)| {
            method == name && syntax::mentions(&self.context.bounds, owner)
        };
        (is_needed && !self.own_float_methods.iter().any(is_users)).then_some(info)
    }

    /// The row for a call of `name`, if these could be its operands.
    fn called_method<'e>(
        &self,
        name: &Ident,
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
        if info.has_fast_form && self.policy().fast.is_some() {
            return quote!(::gpu_math::__private::method::Fast<#method>);
        }
        method
    }

    pub(super) fn method_call(&mut self, call: &ExprMethodCall) -> Option<TokenStream> {
        let ExprMethodCall { receiver, method, turbofish, args, dot_token, .. } = call;
        if (method == "sum" || method == "product") && args.is_empty() {
            return self.fold(call);
        }
        let info = self.called_method(method, [&**receiver].into_iter().chain(args))?;
        let operands = [Operand::receiver((**receiver).clone())]
            .into_iter()
            .chain(args.iter().cloned().map(Operand::argument));
        self.call(TokenStream::new(), info, method, operands.collect(), |operands| {
            let (receiver, arguments) = (&operands[0], &operands[1..]);
            let mut native = quote!(#receiver #dot_token #method #turbofish);
            call.paren_token.surround(&mut native, |tokens| tokens.extend(quote!(#(#arguments),*)));
            native
        })
    }

    fn call(
        &mut self,
        guard: TokenStream,
        info: &MethodInfo,
        name: &Ident,
        mut operands: Vec<Operand>,
        native: impl FnOnce(&[TokenStream]) -> TokenStream,
    ) -> Option<TokenStream> {
        let method = self.method_type(info, name);
        let refusal = match (self.context.is_const, info.treatment) {
            (true, _) if self.policy().is_native() => return None,
            (true, _) if matches!(info.name, "min" | "max") && !self.policy().may_flush() => {
                return None
            }
            (true, _) => "refuse_in_const",
            (false, Treatment::Refused) => "refuse_unsupported",
            (false, _) => {
                return Some(self.intercept_if(guard, method, operands, name.span(), native))
            }
        };
        let span = generated(name.span());
        let mut bindings = Bindings::new(span);
        bindings.settle(&mut operands[0]);
        let (receiver, refusal) = (operands[0].expr().clone(), Ident::new(refusal, span));
        let call = if self.context.is_const {
            native(
                &operands
                    .iter()
                    .map(|operand| quote::ToTokens::to_token_stream(operand.expr()))
                    .collect::<Vec<_>>(),
            )
        } else {
            self.intercept_if(guard, method, operands, name.span(), native)
        };
        // The closure never runs. It lets const code use a trait method for its type alone.
        let verdict = Ident::new("__gpu_math_verdict", name.span());
        Some(bindings.around(quote_spanned!(span=> {
            let type_of = ::gpu_math::__private::type_of(&#receiver);
            let _ = || {
                use ::gpu_math::__private::probes::*;
                ::gpu_math::__private::#refusal((&type_of).#verdict())
            };
            #call
        })))
    }

    fn fold(&self, call: &ExprMethodCall) -> Option<TokenStream> {
        if self.policy().is_native() || self.context.is_const {
            return None;
        }
        let ExprMethodCall { receiver, method, turbofish, .. } = call;
        let (span, policy) = (generated(method.span()), self.policy().to_type());
        let operator = if method == "sum" { quote!(Add) } else { quote!(Mul) };
        let (mut bindings, mut receiver) =
            (Bindings::new(span), Operand::receiver((**receiver).clone()));
        bindings.settle(&mut receiver);
        let receiver = receiver.expr();
        Some(bindings.around(quote_spanned!(span=> {
            use ::gpu_math::__private::probes::*;
            let output = ::gpu_math::__private::Output::UNKNOWN;
            output.is(if !(&::gpu_math::__private::type_of(&#receiver)).__gpu_math_folds(&output) {
                #receiver.#method #turbofish()
            } else {
                #receiver.__gpu_math_fold::<#policy, ::gpu_math::__private::op::#operator, _>().unwrap()
            })
        })))
    }

    pub(super) fn path_call(&mut self, call: &mut ExprCall) -> Option<TokenStream> {
        if !matches!(syntax::peel(&call.func), Expr::Path(_)) {
            self.visit_expr_mut(&mut call.func);
        }
        call.args.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
        let Expr::Path(path) = syntax::peel_mut(&mut call.func) else { return None };
        self.library_path(path);
        let (owner, name) = associated_function(path)?;
        if name == "from" && owner.is_some_and(|owner| owner == "f64") && call.args.len() == 1 {
            return self.widening(&call.args[0], path);
        }
        let info = self.called_method(name, call.args.iter())?;
        let operands = call.args.iter().cloned().map(Operand::argument).collect();
        if self.context.is_const {
            let is_float = owner.is_some_and(syntax::is_float_name);
            return is_float.then(|| {
                self.call(
                    TokenStream::new(),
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
        let span = generated(name.span());
        let guard = quote_spanned!(span=> if ::gpu_math::__private::is_float_function(&function));
        let call = self.call(
            guard,
            info,
            name,
            operands,
            |operands| quote_spanned!(span=> function(#(#operands),*)),
        )?;
        Some(quote_spanned!(span=> { let function = #path; #call }))
    }

    /// `f64::from(x)`, which flushes as `x as f64` does.
    fn widening(&self, argument: &Expr, path: &ExprPath) -> Option<TokenStream> {
        let (span, policy) =
            (generated(syn::spanned::Spanned::span(path)), self.policy().to_type());
        (self.policy().may_flush() && !self.context.is_const && syntax::literal(argument).is_none())
            .then(|| {
                quote_spanned!(span=> match (#argument,) {
                    (x,) => match ::gpu_math::__private::try_cast::<#policy, _, _>(&x) {
                        ::gpu_math::__private::None => #path(x),
                        ::gpu_math::__private::Some(result) => result,
                    },
                })
            })
    }

    /// A path that is not being called, as in `.map(f32::sin)`, becomes a closure.
    pub(super) fn function_value(&mut self, path: &mut ExprPath) -> Option<TokenStream> {
        self.library_path(path);
        let (owner, name) = associated_function(path)?;
        let is_float = |owner: &Ident| {
            syntax::is_float_name(owner)
                || self.context.type_parameters.contains(owner)
                || FLOAT_TRAITS.iter().any(|name| owner == name)
        };
        let info = self.method_info(name).filter(|_| owner.is_some_and(is_float))?;
        let span = generated(name.span());
        let names: Vec<_> =
            (0..info.operands.len()).map(|index| format_ident!("x{index}", span = span)).collect();
        let operands =
            names.iter().map(|name| Operand::argument(syn::parse_quote!(#name))).collect();
        let mut body = None;
        self.within(
            |context| context.is_const = false,
            |this| body = this.function_call(path, info, name, operands),
        );
        let marker = self.scope_marker();
        Some(quote_spanned!(span=> |#(#names),*| { #marker #body }))
    }

    /// Gives `math::sinf` and `consts::pi` the surrounding policy, and checks for approximate calls.
    fn library_path(&mut self, path: &mut ExprPath) {
        let mut segments = path.path.segments.iter_mut().rev();
        let Some(last) = segments.next() else { return };
        let modules: Vec<_> = segments.take(2).map(|segment| segment.ident.to_string()).collect();
        if modules.is_empty() && !self.rules.denies(Denial::Fast) {
            return;
        }
        let name = last.ident.to_string();
        if name.strip_prefix("fast_").is_some_and(|name| FAST_INTRINSICS.contains(&name))
            || modules == ["fast", "gpu_math"]
        {
            self.report(self.rules.check(
                Denial::Fast,
                last.ident.span(),
                "call the exact function",
            ));
        }
        let names = match modules.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["math"] | ["math", "gpu_math"] => math::NAMES,
            ["consts"] | ["consts", "gpu_math"] | ["f64", "consts"] => consts::NAMES,
            _ => return,
        };
        if last.arguments.is_none() && names.contains(&name.as_str()) {
            let policy = self.policy().to_type();
            last.arguments = PathArguments::AngleBracketed(syn::parse_quote!(::<#policy>));
        }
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
    (syntax::is_float_name(owner) || owner.to_string().starts_with(char::is_uppercase))
        .then_some((Some(owner), name))
}
