//! Gives our own functions the surrounding policy: `math::sinf`, `consts::pi`, `atomic::fetch_add`
//! and `f16::from_f32`.

use gpu_math_intrinsics::dispatch::libdevice;
use gpu_math_intrinsics::{consts, math};
use gpu_math_protocol::build::Rule;
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned, ToTokens};
use syn::{ExprPath, Ident, PathArguments};

use super::syntax::generated;
use super::Rewriter;
use crate::options::Library;

/// The functions of `math` that `math = "fast"` replaces, each with its name in `fast`.
const FAST_FORMS: [(&str, &str); 13] = [
    ("sinf", "sin"),
    ("cosf", "cos"),
    ("sincosf", "sin_cos"),
    ("tanf", "tan"),
    ("expf", "exp"),
    ("exp2f", "exp2"),
    ("exp10f", "exp10"),
    ("logf", "ln"),
    ("log2f", "log2"),
    ("log10f", "log10"),
    ("powf", "powf"),
    ("sqrtf", "sqrt"),
    ("fdividef", "div"),
];

fn fast_form(name: &str) -> Option<&'static str> {
    FAST_FORMS.iter().find(|(exact, _)| *exact == name).map(|(_, fast)| *fast)
}

impl Rewriter<'_> {
    /// Adds the policy to a path that needs one, and checks for approximate calls. Returns the
    /// function that `math = ".."` puts in the path's place.
    pub(super) fn library_path(&mut self, path: &mut ExprPath) -> Option<TokenStream> {
        if path.path.segments.len() == 1 && !self.rules.denies(Rule::Fast) {
            return None;
        }
        let mut segments = path.path.segments.iter_mut().rev();
        let last = segments.next()?;
        let modules: Vec<_> = segments.map(|segment| segment.ident.to_string()).collect();
        let modules: Vec<_> = modules.iter().rev().map(String::as_str).collect();
        let modules = modules.strip_prefix(&["gpu_math"]).unwrap_or(&modules);
        let name = last.ident.to_string();
        let is_fast = name.strip_prefix("fast_").and_then(fast_form).is_some()
            || modules == ["fast"] && !last.arguments.is_none();
        if is_fast {
            let remedy = "call the exact function";
            self.report(self.rules.check(Rule::Fast, last.ident.span(), remedy));
        }
        let (names, other_arguments) = match modules {
            ["math"] => (math::NAMES, None),
            ["consts"] | ["consts", "f64"] => (consts::NAMES, None),
            ["atomic"] => (&["fetch_add"][..], Some(quote!(, _))),
            _ => return None,
        };
        if !last.arguments.is_none() || !names.contains(&name.as_str()) {
            return None;
        }
        let (span, policy) = (generated(last.ident.span()), self.policy().to_type());
        last.arguments =
            PathArguments::AngleBracketed(syn::parse_quote!(::<#policy #other_arguments>));
        let (module, name) = match self.policy().library? {
            (Library::Fast, _) => (quote!(fast), fast_form(&name)?),
            (Library::Cuda, _) => (
                quote!(__private::libdevice),
                *libdevice::NAMES.iter().find(|&&known| known == name)?,
            ),
        };
        let name = Ident::new(name, span);
        // The path stays, so that its import is still used.
        Some(quote_spanned!(span=> { let _ = #path; ::gpu_math::#module::#name::<#policy> }))
    }

    /// `f16::from_f32(argument)` and its like. The `half` crate has the same names and no type
    /// parameter, so the policy travels with the argument, and only if the type is ours.
    pub(super) fn half_conversion(
        &self,
        path: &ExprPath,
        argument: &impl ToTokens,
    ) -> Option<TokenStream> {
        let mut segments = path.path.segments.iter().rev();
        let (function, owner) = (segments.next()?, &segments.next()?.ident);
        let is_conversion = (owner == "f16" || owner == "bf16")
            && (function.ident == "from_f32" || function.ident == "from_f64");
        if !is_conversion || !function.arguments.is_none() || self.context.is_const {
            return None;
        }
        let (span, policy) = (generated(function.ident.span()), self.policy().to_type());
        let mut tag = path.clone();
        tag.path.segments.last_mut()?.ident = Ident::new("__gpu_math_tag", span);
        let call = quote_spanned!(function.ident.span()=> #path(#tag::<#policy, _>(#argument)));
        Some(quote_spanned!(span=> {
            #[allow(unused_imports)]
            use ::gpu_math::__private::Untagged as _;
            #call
        }))
    }
}
