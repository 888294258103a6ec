//! Gives our own functions the surrounding policy: `math::sinf`, `consts::pi`, `atomic::fetch_add`,
//! `warp::mma`, `gpu_math::matmul` and `f16::from_f32`.

use gpu_math_intrinsics::consts;
use gpu_math_intrinsics::math::FunctionInfo;
use gpu_math_protocol::build::Rule;
use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned, ToTokens};
use syn::{ExprPath, Ident, PathArguments};

use super::syntax::{generated, is_narrow_name, on_line_of};
use super::Rewriter;
use crate::options::Library;

/// Many programs have a `matmul` of their own, so these count only after `gpu_math::`.
const PRODUCTS: [&str; 2] = ["matmul", "matmul_add"];

/// The conversions to a narrow float that take the policy.
pub const CONVERSIONS: [&str; 5] =
    ["cast", "from_f32", "from_f64", "from_f32_saturating", "from_f64_saturating"];

/// The name in `fast` of the f32 function `name`.
fn fast_form(name: &str) -> Option<&'static str> {
    FunctionInfo::named(name).filter(|info| info.single == Some(name))?.fast
}

impl Rewriter<'_> {
    /// Adds the policy to a path that needs one, and checks for approximate calls. Returns the
    /// expression to put in the path's place, if adding the policy is not enough.
    pub(super) fn library_path(
        &mut self,
        path: &mut ExprPath,
        is_called: bool,
    ) -> Option<TokenStream> {
        if path.path.segments.len() == 1 && !self.rules.denies(Rule::Fast) {
            return None;
        }
        let mut segments = path.path.segments.iter_mut().rev();
        let last = segments.next()?;
        let full: Vec<_> = segments.map(|segment| segment.ident.to_string()).collect();
        let full: Vec<_> = full.iter().rev().map(String::as_str).collect();
        let modules = full.strip_prefix(&["gpu_math"]).unwrap_or(&full);
        let name = last.ident.to_string();
        let is_fast = name.strip_prefix("fast_").and_then(fast_form).is_some()
            || modules == ["fast"] && !last.arguments.is_none();
        if is_fast {
            let remedy = "call the exact function";
            self.report(self.rules.check(Rule::Fast, last.ident.span(), remedy));
        }
        if !last.arguments.is_none() {
            return None;
        }
        let (function, other_arguments) = match modules {
            ["math"] => (Some(FunctionInfo::named(&name)?), None),
            ["math", "generic"] => {
                (Some(FunctionInfo::named(&name).filter(|it| it.name == name)?), Some(quote!(, _)))
            }
            ["consts"] | ["consts", "f64"] if consts::NAMES.contains(&&*name) => (None, None),
            ["atomic"] if name == "fetch_add" => (None, Some(quote!(, _))),
            ["warp"] if name == "mma" => (None, None),
            [] | ["matmul"] if full.starts_with(&["gpu_math"]) && PRODUCTS.contains(&&*name) => {
                (None, Some(quote!(, _)))
            }
            _ => return None,
        };
        let (span, policy) = (generated(last.ident.span()), self.policy().to_type());
        let arguments =
            quote_spanned!(on_line_of(last.ident.span())=> ::<#policy #other_arguments>);
        let replacement = function
            .and_then(|info| self.replacement(info, &name, other_arguments.is_some(), span))
            .map(|function| quote_spanned!(span=> ::gpu_math::#function #arguments));

        // Many crates have a `math::sqrt` or a `math::exp` of their own.
        if full == ["math"] && function.is_some_and(|info| info.name == name) {
            if !self.context.is_const {
                let name = Ident::new(&name, span);
                let ours = quote_spanned!(span=> ::gpu_math::math::#name #arguments);
                let chosen = replacement.as_ref().unwrap_or(&ours);
                return Some(quote_spanned!(span=> {
                    #[allow(unused_imports)]
                    use ::gpu_math::__private::UsersFunction as _;
                    ::gpu_math::__private::Namesake(#ours, #path).__gpu_math_choose(#chosen)
                }));
            } else if is_called {
                // None of ours is a `const fn`.
                return None;
            }
        }
        let Some(replacement) = replacement else {
            last.arguments = PathArguments::AngleBracketed(syn::parse_quote!(#arguments));
            return None;
        };
        // The path stays, so that its import is still used. Nothing would infer a generic one's float.
        let float = other_arguments.map(|_| quote!(, f64));
        last.arguments = PathArguments::AngleBracketed(syn::parse_quote!(::<#policy #float>));
        Some(quote_spanned!(span=> { let _ = #path; #replacement }))
    }

    /// The path, in our crate, of what `math = ".."` puts in the place of the function `name`.
    fn replacement(
        &self,
        info: &FunctionInfo,
        name: &str,
        is_generic: bool,
        span: Span,
    ) -> Option<TokenStream> {
        let (module, name) = match (self.policy().library?.0, is_generic) {
            (Library::Fast, false) => (quote!(fast), fast_form(name)?),
            (Library::Fast, true) => (quote!(__private::fast), info.fast.and(Some(name))?),
            (Library::Cuda, _) if !info.has_cuda_form() => return None,
            (Library::Cuda, false) => (quote!(__private::libdevice), name),
            (Library::Cuda, true) => (quote!(__private::libdevice::generic), name),
        };
        let name = Ident::new(name, span);
        Some(quote!(#module::#name))
    }

    /// `f16::from_f32(argument)` and its like. The `half` crate has the same names and no type
    /// parameter, so the policy travels with the argument, and only if the type is ours.
    pub(super) fn narrow_conversion(
        &self,
        path: &ExprPath,
        argument: &impl ToTokens,
    ) -> Option<TokenStream> {
        let mut segments = path.path.segments.iter().rev();
        let (function, owner) = (segments.next()?, &segments.next()?.ident);
        let is_generic = owner == "NarrowFloat";
        let is_conversion = (is_generic || is_narrow_name(owner))
            && CONVERSIONS.iter().any(|name| function.ident == name);
        if !is_conversion || !function.arguments.is_none() || self.context.is_const {
            return None;
        }
        let (span, policy) = (generated(function.ident.span()), self.policy().to_type());
        let call = |tag: &dyn ToTokens| quote_spanned!(function.ident.span()=> #path(#tag::<#policy, _>(#argument)));
        if is_generic {
            // Its format may be left to inference, which would not reach a second mention of the type.
            return Some(call(&quote_spanned!(span=> ::gpu_math::__private::tagged)));
        }
        let mut tag = path.clone();
        tag.path.segments.last_mut()?.ident = Ident::new("__gpu_math_tag", span);
        let call = call(&tag);
        Some(quote_spanned!(span=> {
            #[allow(unused_imports)]
            use ::gpu_math::__private::Untagged as _;
            #call
        }))
    }
}
