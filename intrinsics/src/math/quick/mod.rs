//! The GPU's common paths, in f32 instructions only, since most GPUs run f64 64 times slower.
//!
//! Each finds its result as a sum of two floats with a bound on the error, and returns it only if
//! both ends of that interval round alike. Everything else, about one input in a thousand and all
//! special values, is left to the wide algorithm. For a function of one argument, the exhaustive
//! sweep proves the bound sufficient.

mod erf;
mod exp;
mod inverse_trig;
mod log;
mod pair;
mod root;
#[cfg(test)]
mod tests;
mod trig;

pub use erf::{erf, erfc, normcdf};
pub use exp::{cosh, exp, exp_m1, exp2, exp10, pow, powi, sinh, tanh};
pub use inverse_trig::{acos, asin, atan, atan2};
pub use log::{acosh, asinh, atanh, ln, ln_1p, log2, log10};
pub use root::{cbrt, hypot, norm, rcbrt, rnorm, rsqrt};
pub use trig::{cos, cospi, sin, sinpi, tan};

use crate::backend::approximate;
use crate::format::Format;
use crate::ops;
use crate::policy::{Ftz, Rn};

#[inline(always)]
fn fma(a: f32, b: f32, c: f32) -> f32 {
    ops::fma::<Rn, f32>(a, b, c)
}

#[inline(always)]
fn min(a: f32, b: f32) -> f32 {
    ops::min::<Rn, f32>(a, b)
}

#[inline(always)]
fn max(a: f32, b: f32) -> f32 {
    ops::max::<Rn, f32>(a, b)
}

/// 1 / `x` within an ulp.
#[inline(always)]
fn rough_reciprocal(x: f32) -> f32 {
    approximate::recip::<Ftz<Rn>>(x)
}

/// The polynomial with these coefficients, in rising order.
#[inline(always)]
fn horner<const N: usize>(x: f32, coefficients: [f32; N]) -> f32 {
    coefficients.into_iter().rev().reduce(|sum, term| fma(sum, x, term)).unwrap_or_default()
}

/// 2^`exponent`, which must be normal.
#[inline(always)]
const fn two_to(exponent: i32) -> f32 {
    f32::from_bits(Format::F32.power_of_two(exponent) as u32)
}

/// The integer nearest to `x * scale`, which must be below 2^22, and bits that end in it.
#[inline(always)]
fn nearest_integer(x: f32, scale: f32) -> (f32, u32) {
    const SHIFT: f32 = 1.5 * two_to(23);
    let shifted = fma(x, scale, SHIFT);
    (shifted - SHIFT, shifted.to_bits())
}

#[inline(always)]
fn sign_bit(x: f32) -> u32 {
    x.to_bits() & 1 << 31
}
