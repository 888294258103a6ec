//! Exponentials, powers and hyperbolic functions: e^x = 2^(k / 32) e^r, with a table and a Taylor
//! polynomial in |r| <= 2^-6.5.

use super::log::{is_positive_normal, ln_pair};
use super::pair::Pair;
use super::{fma, horner, max, min, nearest_integer, sign_bit, two_to};
use crate::math::tables::entry;
use crate::math::tables::quick::{LN_2, LN_10, LOG2_E, POWERS_OF_TWO};
use crate::policy::Policy;

/// Up to here, e^x and e^-x are normal.
const LIMIT: f32 = 87.0;

/// The absolute error of [`exp_split`]'s pair.
pub const ERROR: f32 = 1.375 * two_to(-35);

/// The relative error of [`exp_m1_pair`].
const EXP_M1_ERROR: f32 = two_to(-36);

/// A power of two, as what it adds to an encoding.
#[derive(Clone, Copy)]
pub struct Scale(pub u32);

impl Scale {
    /// Multiplies `x`, which is normal before and after.
    #[inline(always)]
    pub fn apply(self, x: f32) -> f32 {
        f32::from_bits(x.to_bits().wrapping_add(self.0))
    }
}

/// T, the scale and r, where e^`x` is T e^r, scaled.
#[inline(always)]
fn reduce(x: Pair) -> (f32, Scale, Pair) {
    let (k, bits) = nearest_integer(x.hi, 32.0 * LOG2_E[0]);
    let [power, excess] = entry(&POWERS_OF_TWO, bits & 31).0;
    let hi = fma(k, -LN_2[0] / 32.0, x.hi);
    (power, Scale(bits >> 5 << 23), Pair { hi, lo: fma(k, -LN_2[1] / 32.0, excess + x.lo) })
}

/// e^`x` as a pair between 0.98 and 2, and a scale. `x.lo` is below 2^-15.
#[inline(always)]
pub fn exp_split(x: Pair) -> (Pair, Scale) {
    let (power, scale, reduced) = reduce(x);
    let r = reduced.hi + reduced.lo;
    let rest = fma(r * r, horner(r, [0.5, 1.0 / 6.0, 1.0 / 24.0]), reduced.lo);
    (Pair::fused(power, reduced.hi, power).plus_small_product(power, rest), scale)
}

/// e^`x` - 1. The quadratic term is exact, so that small results keep their relative accuracy.
#[inline(always)]
fn exp_m1_pair(x: f32) -> Pair {
    let (power, scale, Pair { hi: r, lo: r_lo }) = reduce(Pair::of(x));
    let power = scale.apply(power);
    let excess = Pair::fused(0.5 * r, r, r);
    let cubic = horner(r, [1.0 / 6.0, 1.0 / 24.0, 1.0 / 120.0]);
    let rest = fma(r * r * r, cubic, fma(r_lo, excess.hi, r_lo + excess.lo));
    let base = Pair::sum(power, -1.0);
    Pair::fused(power, excess.hi, base.hi).plus_small(base.lo).plus_small_product(power, rest)
}

/// e^`x` with the given sign bit.
#[inline(always)]
pub fn round_exp<P: Policy>(x: Pair, sign: u32, error: f32, is_valid: bool) -> Option<f32> {
    let (value, scale) = exp_split(x);
    let rounded = value.flipped(sign).round::<P>(error, is_valid & (x.hi.abs() < LIMIT));
    rounded.map(|rounded| scale.apply(rounded))
}

#[inline(always)]
pub fn exp<P: Policy>(x: f32) -> Option<f32> {
    round_exp::<P>(Pair::of(x), 0, ERROR, true)
}

#[inline(always)]
pub fn exp2<P: Policy>(x: f32) -> Option<f32> {
    round_exp::<P>(Pair::new(LN_2).times_float(x), 0, ERROR, true)
}

#[inline(always)]
pub fn exp10<P: Policy>(x: f32) -> Option<f32> {
    round_exp::<P>(Pair::new(LN_10).times_float(x), 0, ERROR, true)
}

#[inline(always)]
pub fn pow<P: Policy>(x: f32, y: f32) -> Option<f32> {
    let (integer, parity) = nearest_integer(y, 1.0);
    let is_real = (x > 0.0) | (integer == y);
    let is_valid = is_real & is_positive_normal(x.abs()) & (y.abs() < two_to(21));
    let (logarithm, error) = ln_pair(x.abs());
    // The pair that is rounded is below 2, and the product's own error is in the margin.
    let error = fma(y.abs() * error, 2.125, ERROR);
    round_exp::<P>(
        logarithm.normalized().times_float(y),
        x.to_bits() & parity << 31,
        error,
        is_valid,
    )
}

#[inline(always)]
pub fn powi<P: Policy>(x: f32, n: i32) -> Option<f32> {
    pow::<P>(x, n as f32)
}

#[inline(always)]
pub fn exp_m1<P: Policy>(x: f32) -> Option<f32> {
    // Everything from -18 down rounds alike, except the limit itself.
    let is_valid = (x < LIMIT) & (x > f32::MIN);
    exp_m1_pair(max(x, -18.0)).round_relative::<P>(EXP_M1_ERROR, is_valid)
}

/// (E + E / (E + 1)) / 2, where E = e^|x| - 1.
#[inline(always)]
pub fn sinh<P: Policy>(x: f32) -> Option<f32> {
    let excess = exp_m1_pair(x.abs());
    let sum = excess.over(excess.plus(1.0)).added_to(excess.hi).plus_small(excess.lo);
    sum.scaled(0.5).flipped(sign_bit(x)).round_relative::<P>(EXP_M1_ERROR, x.abs() < LIMIT)
}

#[inline(always)]
pub fn cosh<P: Policy>(x: f32) -> Option<f32> {
    let (value, scale) = exp_split(Pair::of(x.abs()));
    let power = value.scaled(scale.apply(0.5));
    let sum = Pair::of(0.25).over(power).added_to(power.hi).plus_small(power.lo);
    sum.round_relative::<P>(ERROR, x.abs() < LIMIT)
}

/// E / (E + 2), where E = e^2|x| - 1.
#[inline(always)]
pub fn tanh<P: Policy>(x: f32) -> Option<f32> {
    // Everything from 9.25 up rounds alike, except the limit itself.
    let excess = exp_m1_pair(2.0 * min(x.abs(), 9.25));
    let value = excess.over(excess.plus(2.0)).flipped(sign_bit(x));
    value.round_relative::<P>(EXP_M1_ERROR, x.abs() < f32::INFINITY)
}
