//! The approximate f32 functions of `math = "fast"`.
//!
//! On a GPU each has the bits that nvcc gives it. On the CPU it keeps NVIDIA's documented error
//! bound. They take only flushing from the policy, and never its direction.

use core::f32::consts::{LN_2, LOG2_10, LOG2_E, LOG10_2};

use crate::backend::approximate;
use crate::ops;
use crate::policy::{Policy, Rn};

gpu_math_protocol::anchor!(FAST);

#[inline]
fn mul<P: Policy>(a: f32, b: f32) -> f32 {
    ops::mul::<P::WithRounding<Rn>, f32>(a, b)
}

macro_rules! functions {
    ($($(#[$doc:meta])* fn $name:ident($($x:ident),*) -> $result:ty = $body:expr;)*) => {$(
        $(#[$doc])*
        #[inline]
        pub fn $name<P: Policy>($($x: f32),*) -> $result {
            $body
        }
    )*};
}

functions! {
    /// `__sinf`: absolute error at most 2^-21.41 on [-pi, pi].
    fn sin(x) -> f32 = approximate::sin::<P>(x);
    /// `__cosf`: absolute error at most 2^-21.19 on [-pi, pi].
    fn cos(x) -> f32 = approximate::cos::<P>(x);
    /// `__sincosf`: [`sin`] and [`cos`].
    fn sin_cos(x) -> (f32, f32) = (sin::<P>(x), cos::<P>(x));
    /// `__tanf`: the fast quotient of [`sin`] by [`cos`].
    fn tan(x) -> f32 = div::<P>(sin::<P>(x), cos::<P>(x));
    /// `exp2f` under `--use_fast_math`: within 2 ulp.
    fn exp2(x) -> f32 = approximate::exp2::<P>(x);
    /// `__expf`: within 2 + floor(|1.173 x|) ulp.
    fn exp(x) -> f32 = exp2::<P>(mul::<P>(x, LOG2_E));
    /// `__exp10f`: within 2 + floor(|2.97 x|) ulp.
    fn exp10(x) -> f32 = exp2::<P>(mul::<P>(x, LOG2_10));
    /// `__log2f`: absolute error at most 2^-22 on [0.5, 2], and 2 ulp elsewhere.
    fn log2(x) -> f32 = approximate::log2::<P>(x);
    /// `__logf`: absolute error at most 2^-21.41 on [0.5, 2], and 3 ulp elsewhere.
    fn ln(x) -> f32 = mul::<P>(log2::<P>(x), LN_2);
    /// `__log10f`: absolute error at most 2^-24 on [0.5, 2], and 3 ulp elsewhere.
    fn log10(x) -> f32 = mul::<P>(log2::<P>(x), LOG10_2);
    /// `__powf`: [`exp2`] of `y` times [`log2`] of `x`.
    fn powf(x, y) -> f32 = exp2::<P>(mul::<P>(log2::<P>(x), y));
    /// `__fdividef`: within 2 ulp for |y| in [2^-126, 2^126]. Above that the result is 0, or NaN
    /// for an infinite `x`.
    fn div(x, y) -> f32 = approximate::div::<P>(x, y);
    /// `x / y` under `--prec-div=false`: within 2 ulp over the whole range.
    fn div_full(x, y) -> f32 = approximate::div_full::<P>(x, y);
    /// `1.0f / x` under `--use_fast_math`: within 1 ulp.
    fn recip(x) -> f32 = approximate::recip::<P>(x);
    /// `sqrtf` under `--use_fast_math`: relative error at most 2^-23.
    fn sqrt(x) -> f32 = approximate::sqrt::<P>(x);
}
