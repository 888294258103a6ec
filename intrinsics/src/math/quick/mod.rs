//! The first tier of f32 that needs no f64, which most GPUs run 64 times slower. Only
//! `bessel_order` uses any.
//!
//! Each makes a [`Guess`]: a sum of two floats with a bound on its error, which is the result if
//! both ends of that interval round alike. Everything else, about one input in ten thousand and
//! most special values, is left to the later tiers. For a function of one argument, the
//! exhaustive sweep proves the bound sufficient. A second attempt, named `far_`, takes large angles
//! and results near underflow or a pole. It is a call, so it costs the usual arguments nothing.
//!
//! Tables are shaped by what a warp pays for 32 scattered reads, in instruction slots: 4 for a
//! float out of 32, about 24 for a pair of floats, and 41 for four, however long the table is.

mod angle;
mod bessel;
mod bessel_order;
mod erf;
mod exp;
mod gamma;
mod guess;
mod inverse_trig;
mod log;
mod pair;
mod pieces;
mod root;
pub mod seed;
mod taylor;
#[cfg(test)]
mod tests;
mod trig;
mod unbounded;

pub use bessel::{far_y0, far_y1, i0, i1, j0, j1, y0, y1};
pub use bessel_order::{jn, yn};
pub use erf::{
    erf, erfc, erfcinv, erfcx, erfinv, far_erf, far_erfc, far_erfcinv, far_erfcx, far_erfinv,
    far_normcdf, far_normcdfinv, normcdf, normcdfinv,
};
pub use exp::{
    cosh, exp, exp_m1, exp2, exp10, far_exp, far_exp2, far_exp10, pow, sign_of_power, sinh, tanh,
};
pub use gamma::{extreme_lgamma, far_lgamma, far_tgamma, lgamma, tgamma, tiny_tgamma};
pub use inverse_trig::{Octant, acos, asin, atan, atan2};
pub use log::{acosh, asinh, atanh, ln, ln_1p, log, log2, log10};
pub use root::{cbrt, hypot, norm, rcbrt, rnorm, rsqrt, rsqrt_of_tiny};
pub use trig::{
    cos, cospi, far_cos, far_sin, far_sinpi, far_tan, far_to_degrees, far_to_radians, sin, sinpi,
    tan, to_degrees, to_radians,
};

use crate::format::Format;
use crate::math::pair::{fma, horner};

/// 2^`exponent`, which must be normal.
#[inline(always)]
pub const fn two_to(exponent: i32) -> f32 {
    f32::from_bits(Format::F32.power_of_two(exponent) as u32)
}

/// The integer nearest to `x * scale`, as a float and in two's complement. From 2^22 up, and for
/// NaN, the second is garbage of at least that size.
#[inline(always)]
pub fn nearest_integer(x: f32, scale: f32) -> (f32, u32) {
    const SHIFT: f32 = 1.5 * two_to(23);
    let shifted = fma(x, scale, SHIFT);
    (shifted - SHIFT, shifted.to_bits().wrapping_sub(SHIFT.to_bits()))
}

/// The number nearest to `x` that has `places` bits after its leading one, and how many such
/// numbers lie from `first` up to it. That count is huge if `x` is less, or is not finite.
#[inline(always)]
fn nearest_short(x: f32, places: u32, first: f32) -> (f32, u32) {
    let dropped = 23 - places;
    let rounded = x.to_bits().wrapping_add(1 << (dropped - 1)) >> dropped;
    (f32::from_bits(rounded << dropped), rounded.wrapping_sub(first.to_bits() >> dropped))
}

/// Adding this in place of 1 never rounds a number up to a node more than twice its size, so its
/// distance from its node is exact.
const NEARLY_ONE: f32 = 1.0 - two_to(-23);

#[inline(always)]
pub fn sign_bit(x: f32) -> u32 {
    x.to_bits() & 1 << 31
}
