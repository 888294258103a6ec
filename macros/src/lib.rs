//! The attributes and macros of `gpu-math`. Depend on that crate, which documents them.

#![allow(missing_docs, reason = "the examples need `gpu-math`, so the docs are there")]

mod at_exit;
mod attribute;
mod build_output;
mod constant;
mod function;
mod kernel;
mod literal;
mod options;
mod rebuild;
mod rewrite;
mod rules;
mod unaudited;

use proc_macro::TokenStream;

/// Implemented in `gpu-math-macros`.
#[proc_macro_attribute]
pub fn gpu_math(options: TokenStream, item: TokenStream) -> TokenStream {
    attribute::expand(options.into(), item.into()).into()
}

/// Implemented in `gpu-math-macros`.
#[proc_macro_attribute]
pub fn kernel(options: TokenStream, item: TokenStream) -> TokenStream {
    kernel::expand(options.into(), item.into()).into()
}

/// Implemented in `gpu-math-macros`.
#[proc_macro]
pub fn instances(input: TokenStream) -> TokenStream {
    kernel::instances::expand(input.into()).into()
}

/// Implemented in `gpu-math-macros`.
#[proc_macro]
pub fn round(input: TokenStream) -> TokenStream {
    rewrite::expand_alone("round", input.into()).into()
}

/// Implemented in `gpu-math-macros`.
#[proc_macro]
pub fn lit(input: TokenStream) -> TokenStream {
    rewrite::expand_alone("lit", input.into()).into()
}

/// Implemented in `gpu-math-macros`.
#[proc_macro]
pub fn plain(input: TokenStream) -> TokenStream {
    rewrite::expand_alone("plain", input.into()).into()
}

/// Implemented in `gpu-math-macros`.
#[proc_macro]
pub fn interval(input: TokenStream) -> TokenStream {
    constant::expand("interval", input.into()).into()
}

/// Implemented in `gpu-math-macros`.
#[proc_macro]
pub fn constant(input: TokenStream) -> TokenStream {
    constant::expand("constant", input.into()).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn track_rules(_: TokenStream) -> TokenStream {
    rebuild::track_rules().into()
}

gpu_math_protocol::anchor!(MACROS);
