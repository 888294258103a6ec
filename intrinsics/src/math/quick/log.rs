//! Logarithms and inverse hyperbolic functions: ln(2^e m) = e ln 2 - ln c + ln(1 + r), where c has
//! 8 bits, so that r = m c - 1 is exact, and |r| < 2^-7.

use super::pair::Pair;
use super::{fma, horner, min, rough_reciprocal, sign_bit, two_to};
use crate::math::tables::entry;
use crate::math::tables::quick::{LN_2_FIXED, LOG2_E, LOG10_E, LOGARITHMS};
use crate::policy::Policy;

#[inline(always)]
pub fn is_positive_normal(x: f32) -> bool {
    let least = f32::MIN_POSITIVE.to_bits();
    x.to_bits().wrapping_sub(least) < f32::INFINITY.to_bits() - least
}

/// ln(`x` + `offset`) and a bound on its error, which is never zero. `x` is positive and normal,
/// and `offset` is -0 unless `x` is 1.
#[inline(always)]
fn ln_near(x: f32, offset: f32) -> (Pair, f32) {
    // Each step spans 2^16 encodings, and starts half a step before its centre.
    let position = x.to_bits().wrapping_sub(1f32.to_bits() - (1 << 15));
    let exponent_field = position & 0xff80_0000;
    let m = f32::from_bits(x.to_bits().wrapping_sub(exponent_field));
    let e = exponent_field as i32 as f32;
    let [packed, table_lo] = entry(&LOGARITHMS, position >> 16 & 127).0;
    let c = f32::from_bits(packed.to_bits() & 0xffff_0000);

    let r = fma(m, c, -1.0) + offset;
    let whole = fma(e, LN_2_FIXED[0] * two_to(-23), (packed - c) * 256.0);
    let linear = Pair::ordered_sum(whole, r);
    let value = Pair::fused(-0.5 * r, r, linear.hi)
        .plus_small(linear.lo)
        .plus_small_product(r * r * r, horner(r, [1.0 / 3.0, -0.25, 0.2]))
        .plus_small(fma(e, LN_2_FIXED[1] * two_to(-23), table_lo));
    // The error is relative around 1, and absolute where the table adds to it.
    let size = value.hi.abs();
    (value, min(fma(size, two_to(-33), two_to(-126)), fma(size, two_to(-41), 1.25 * two_to(-40))))
}

/// ln `x` and a bound on its error, for a positive, normal `x`.
#[inline(always)]
pub fn ln_pair(x: f32) -> (Pair, f32) {
    ln_near(x, -0.0)
}

/// ln(1 + `x`) and a bound on its error, for a nearly normalized `x` above -1.
#[inline(always)]
fn ln_1p_pair(x: Pair) -> (Pair, f32) {
    let sum = Pair::sum(1.0, x.hi);
    let is_small = x.hi.abs() < two_to(-9);
    let (near, offset, rest) = if is_small { (1.0, x.hi, 0.0) } else { (sum.hi, 0.0, sum.lo) };
    let (value, error) = ln_near(near, offset);
    (value.plus_small_product(rest + x.lo, rough_reciprocal(sum.hi)), 1.5 * error)
}

#[inline(always)]
pub fn ln<P: Policy>(x: f32) -> Option<f32> {
    let (value, error) = ln_pair(x);
    value.round::<P>(error, is_positive_normal(x))
}

#[inline(always)]
fn ln_times<P: Policy>(x: f32, factor: [f32; 2]) -> Option<f32> {
    let (value, error) = ln_pair(x);
    value.times(Pair::new(factor)).round::<P>(2.0 * factor[0] * error, is_positive_normal(x))
}

#[inline(always)]
pub fn log2<P: Policy>(x: f32) -> Option<f32> {
    ln_times::<P>(x, LOG2_E)
}

#[inline(always)]
pub fn log10<P: Policy>(x: f32) -> Option<f32> {
    ln_times::<P>(x, LOG10_E)
}

#[inline(always)]
pub fn ln_1p<P: Policy>(x: f32) -> Option<f32> {
    let (value, error) = ln_1p_pair(Pair::of(x));
    value.round::<P>(error, (x > -1.0) & (x < two_to(120)))
}

/// ln(|x| + sqrt(x^2 + 1)).
#[inline(always)]
pub fn asinh<P: Policy>(x: f32) -> Option<f32> {
    let root = Pair::product(x, x).plus(1.0).root();
    let sum = Pair::of(x.abs()).added_to(root.hi).plus_small(root.lo);
    let (value, error) = ln_of_sum(sum);
    value.flipped(sign_bit(x)).round::<P>(error, true)
}

/// ln(x + sqrt(x^2 - 1)).
#[inline(always)]
pub fn acosh<P: Policy>(x: f32) -> Option<f32> {
    let root = Pair::product(x, x).plus(-1.0).normalized().root();
    let (value, error) = ln_of_sum(root.added_to(x));
    value.round::<P>(error, x > 1.0)
}

/// ln `x` and a bound on its error, for a nearly normalized `x` that is within 2^-42 itself.
#[inline(always)]
fn ln_of_sum(x: Pair) -> (Pair, f32) {
    let (value, error) = ln_pair(x.hi);
    (value.plus_small_product(x.lo, rough_reciprocal(x.hi)), fma(error, 1.5, two_to(-41)))
}

/// ln(1 + 2 |x| / (1 - |x|)) / 2.
#[inline(always)]
pub fn atanh<P: Policy>(x: f32) -> Option<f32> {
    let (value, error) = ln_1p_pair(Pair::of(2.0 * x.abs()).over(Pair::ordered_sum(1.0, -x.abs())));
    value.scaled(0.5).flipped(sign_bit(x)).round::<P>(error, x.abs() < 1.0)
}
