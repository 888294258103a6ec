//! First approximations. A GPU has an instruction for each, and a CPU has other short ways.
//!
//! All take a subnormal argument to be zero. Their bounds follow from the PTX manual's, which `Skew` lists.

use super::nearest_integer;
use crate::backend::approximate;
use crate::policy::{Ftz, Rn};

/// 1 / `x` within an ulp of the nearest float.
#[inline(always)]
pub fn reciprocal(x: f32) -> f32 {
    approximate::recip::<Ftz<Rn>>(x)
}

/// 1 / sqrt(`x`) within 2^-22.9.
#[inline(always)]
pub fn reciprocal_root(x: f32) -> f32 {
    approximate::rsqrt_seed(x)
}

/// log2 `x` within about 2^-22 of itself, or of 1 if that is more.
#[inline(always)]
pub fn logarithm(x: f32) -> f32 {
    approximate::log2::<Ftz<Rn>>(x)
}

/// The integer nearest to log2 `x`, or nearly so, as a float and in two's complement. The float is
/// not finite unless `x` is positive and normal.
#[inline(always)]
pub fn exponent(x: f32) -> (f32, u32) {
    if approximate::is_hardware() {
        return nearest_integer(logarithm(x), 1.0);
    }
    let exponent =
        x.to_bits().wrapping_sub(core::f32::consts::FRAC_1_SQRT_2.to_bits()) as i32 >> 23;
    (if is_positive_normal(x) { exponent as f32 } else { f32::NAN }, exponent as u32)
}

/// |`x`|^(-1/3) within 2^-16.5, and 2^-20 near 1, since the GPU's logarithm has a relative error.
/// Unless `x` is normal, it is zero or not finite.
#[inline(always)]
pub fn reciprocal_cube_root(x: f32) -> f32 {
    let x = x.abs();
    if approximate::is_hardware() {
        return approximate::exp2::<Ftz<Rn>>(logarithm(x) * (-1.0 / 3.0));
    }
    // An encoding is nearly a logarithm, so dividing it by -3 is within 4%. The binomial series of
    // (1 - e)^(-1/3) does the rest.
    const BIAS: u32 = (4.0 / 3.0 * (127.0 - 0.05) * (1 << 23) as f64) as u32;
    let y = f32::from_bits(BIAS - x.to_bits() / 3);
    let e = super::fma(-x * y, y * y, 1.0);
    let series = [1.0 / 3.0, 2.0 / 9.0, 14.0 / 81.0, 35.0 / 243.0, 91.0 / 729.0];
    if is_positive_normal(x) { super::fma(y * e, super::horner(e, series), y) } else { f32::NAN }
}

#[inline(always)]
fn is_positive_normal(x: f32) -> bool {
    (f32::MIN_POSITIVE.to_bits()..f32::INFINITY.to_bits()).contains(&x.to_bits())
}
