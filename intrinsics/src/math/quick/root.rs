//! Roots and norms, by one Newton step from a hardware seed, with an exact residual.

use super::pair::Pair;
use super::{fma, two_to};
use crate::backend::approximate;
use crate::ops;
use crate::policy::{Ftz, Policy, Rn};

/// With e = 1 - x y^2, 1 / sqrt(x) is y + y e / 2 + 3 y e^2 / 8, and `margin` covers the last
/// term. An `x` that is not positive and normal makes e a NaN.
#[inline(always)]
fn reciprocal_root<P: Policy>(x: Pair, margin: f32) -> Option<f32> {
    let y = approximate::rsqrt_seed(x.hi);
    let root = Pair::product(x.hi, y).plus_small(x.lo * y);
    let e = fma(-root.lo, y, fma(-root.hi, y, 1.0));
    let below = ops::fma::<P::WithoutFtz, f32>(0.5 * y, e - margin, y);
    let above = ops::fma::<P::WithoutFtz, f32>(0.5 * y, e + margin, y);
    (below == above).then_some(below)
}

#[inline(always)]
pub fn rsqrt<P: Policy>(x: f32) -> Option<f32> {
    reciprocal_root::<P>(Pair::of(x), two_to(-41))
}

/// A seed y for x^(-1/3), x y, and e = 1 - x y^3, which is NaN unless `x` is normal.
#[inline(always)]
fn cube_seed(x: f32) -> (f32, Pair, f32) {
    let logarithm = approximate::log2::<Ftz<Rn>>(x.abs());
    let y = approximate::exp2::<Ftz<Rn>>(logarithm * (-1.0 / 3.0)).copysign(x);
    let (product, square) = (Pair::product(x, y), Pair::product(y, y));
    let e = fma(-product.hi, square.hi, 1.0);
    (y, product, fma(-product.lo, square.hi, fma(-product.hi, square.lo, e)))
}

const CUBE_ERROR: f32 = two_to(-38);

/// x y^2 (1 - e)^(-2/3).
#[inline(always)]
pub fn cbrt<P: Policy>(x: f32) -> Option<f32> {
    let (y, product, e) = cube_seed(x);
    let root = product.times_float(y);
    let root = root.plus_small_product(root.hi * e, fma(e, 5.0 / 9.0, 2.0 / 3.0));
    root.round_relative::<P>(CUBE_ERROR, true)
}

/// y (1 - e)^(-1/3).
#[inline(always)]
pub fn rcbrt<P: Policy>(x: f32) -> Option<f32> {
    let (y, _, e) = cube_seed(x);
    Pair { hi: y, lo: y * e * fma(e, 2.0 / 9.0, 1.0 / 3.0) }.round_relative::<P>(CUBE_ERROR, true)
}

/// The error of a norm of up to four components, and twice that of its reciprocal.
const NORM_ERROR: f32 = two_to(-39);

/// The sum of the squares, unless it is so small that underflow might matter.
#[inline(always)]
fn sum_of_squares<const N: usize>(vector: [f32; N]) -> Option<Pair> {
    let squares = vector.into_iter().map(|x| Pair::product(x, x));
    let sum = squares.reduce(|sum, square| sum.plus(square.hi).plus_small(square.lo));
    sum.filter(|sum| sum.hi > two_to(-100))
}

#[inline(always)]
pub fn norm<P: Policy, const N: usize>(vector: [f32; N]) -> Option<f32> {
    sum_of_squares(vector)?.root().round_relative::<P>(NORM_ERROR, true)
}

#[inline(always)]
pub fn rnorm<P: Policy, const N: usize>(vector: [f32; N]) -> Option<f32> {
    reciprocal_root::<P>(sum_of_squares(vector)?, NORM_ERROR)
}

#[inline(always)]
pub fn hypot<P: Policy>(x: f32, y: f32) -> Option<f32> {
    norm::<P, 2>([x, y])
}
