//! The attributes and macros of `gpu-math`. Depend on that crate, which re-exports them.

#![allow(missing_docs, reason = "the examples need `gpu-math`, so the docs are there")]

mod attribute;
mod build_output;
mod kernel;
mod literal;
mod manifest;
mod options;
mod rewrite;
mod rules;

use proc_macro::TokenStream;

/// Gives an item a policy: how its `f32` and `f64` operators, casts and methods round.
///
/// | option | meaning |
/// |---|---|
/// | `rounding = "rn"`, `"rz"`, `"ru"` or `"rd"` | to nearest (the default), toward zero, up or down |
/// | `ftz` | f32 subnormals count as zero |
/// | `contract` | `a * b + c` and its variants become one fma |
/// | `math = "exact"`, `"fast"` or `"cuda"` | correctly rounded functions (the default), approximate ones, or libdevice's |
/// | `policy = P` | the mode and ftz of the type `P` |
///
/// It goes on a function, an impl, a trait, a constant or an inline module, and inside one of
/// those on a block or a `let`. Closures share the policy, and callees keep their own.
#[proc_macro_attribute]
pub fn gpu_math(options: TokenStream, item: TokenStream) -> TokenStream {
    attribute::expand(options.into(), item.into()).into()
}

/// Makes a function a kernel, and declares a type of the same name with `launch` and `PTX`.
///
/// | option | meaning |
/// |---|---|
/// | `instances(lo = <Rd>, hi = <Ru>)` | names the entries of a generic kernel |
/// | `max_threads = N`, `min_blocks = N` | CUDA's `__launch_bounds__` |
///
/// Without a [`macro@gpu_math`] beside it, the kernel has the default policy.
#[proc_macro_attribute]
pub fn kernel(options: TokenStream, item: TokenStream) -> TokenStream {
    kernel::expand(options.into(), item.into()).into()
}

/// `round!(ru, a + b)` computes an expression or block in another mode.
///
/// It keeps the surrounding `ftz` and `contract`, and its functions are always the exact ones. It
/// also works outside [`macro@gpu_math`].
#[proc_macro]
pub fn round(input: TokenStream) -> TokenStream {
    rewrite::expand_alone("round", input.into()).into()
}

/// `lit!(-0.1)` rounds a decimal number in the surrounding mode. A bare literal rounds to nearest.
#[proc_macro]
pub fn lit(input: TokenStream) -> TokenStream {
    rewrite::expand_alone("lit", input.into()).into()
}

/// `plain!(f(x))` tells the audit that these calls may use plain Rust arithmetic. It changes no result.
#[proc_macro]
pub fn plain(input: TokenStream) -> TokenStream {
    rewrite::expand_alone("plain", input.into()).into()
}
