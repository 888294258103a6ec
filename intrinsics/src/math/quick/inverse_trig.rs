//! Inverse circular functions, each as the angle of a point. The point is reflected into the first
//! octant and turned by a tabulated angle, which leaves a slope of at most 2^-6 for a polynomial.

use super::pair::Pair;
use super::{fma, min, nearest_integer, rough_reciprocal, sign_bit, two_to};
use crate::math::tables::entry;
use crate::math::tables::quick::ANGLES;
use crate::policy::Policy;

/// The relative error of [`angle`].
pub const ERROR: f32 = 1.5 * two_to(-36);

/// The angle of (`x`, `y`), whose coordinates are not negative, or of (-`x`, `y`) if `leftward`.
#[inline(always)]
pub fn angle(y: Pair, x: Pair, leftward: bool) -> Pair {
    let is_steep = y.hi > x.hi;
    let (rise, run) = if is_steep { (x, y) } else { (y, x) };
    // Erring low keeps the rise within a factor of two of the drop, so their difference is exact.
    let (k, bits) = nearest_integer(rise.hi * rough_reciprocal(run.hi), 31.999);
    let slope = k / 32.0;
    let drop = Pair::product(-slope, run.hi);
    let above = Pair { hi: rise.hi + drop.hi, lo: fma(-slope, run.lo, drop.lo + rise.lo) };
    let below = Pair::fused(slope, rise.hi, run.hi).plus_small(fma(slope, rise.lo, run.lo));
    let quotient = above.over(below);
    let r = quotient.hi + quotient.lo;
    let rest = quotient.plus_small_product(r * r * r, fma(r * r, 0.2, -1.0 / 3.0));

    let is_reversed = is_steep != leftward;
    let axis: u32 = if is_steep { 64 } else { 128 * u32::from(leftward) };
    let index = if is_reversed { axis.wrapping_sub(bits) } else { axis.wrapping_add(bits) };
    let [base, base_lo] = entry(&ANGLES, index & 255).0;
    rest.flipped(u32::from(is_reversed) << 31).plus_small(base_lo).added_to(base)
}

/// sqrt(1 - x^2), or NaN unless |x| < 1.
#[inline(always)]
fn complement(x: f32) -> Pair {
    Pair::product(-x, x).added_to(1.0).normalized().root()
}

#[inline(always)]
pub fn asin<P: Policy>(x: f32) -> Option<f32> {
    let value = angle(Pair::of(x.abs()), complement(x), false);
    value.flipped(sign_bit(x)).round_relative::<P>(ERROR, true)
}

#[inline(always)]
pub fn acos<P: Policy>(x: f32) -> Option<f32> {
    angle(complement(x), Pair::of(x.abs()), x < 0.0).round_relative::<P>(ERROR, true)
}

#[inline(always)]
pub fn atan<P: Policy>(x: f32) -> Option<f32> {
    let value = angle(Pair::of(x.abs()), Pair::of(1.0), false);
    value.flipped(sign_bit(x)).round_relative::<P>(ERROR, x.abs() < two_to(120))
}

#[inline(always)]
pub fn atan2<P: Policy>(y: f32, x: f32) -> Option<f32> {
    // Within these limits no reciprocal or rounding error underflows.
    let is_valid = (min(x.abs(), y.abs()) > two_to(-90)) & (x.abs() + y.abs() < two_to(120));
    let value = angle(Pair::of(y.abs()), Pair::of(x.abs()), x < 0.0);
    value.flipped(sign_bit(y)).round_relative::<P>(ERROR, is_valid)
}
