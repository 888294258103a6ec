//! Roots and norms, by one Newton step from a hardware seed, with an exact residual.

use super::guess::{Guess, Scale};
use super::pair::Pair;
use super::{fma, seed, two_to};

/// With e = 1 - x y^2, 1 / sqrt(x) is y + y e / 2 + 3 y e^2 / 8, and `error` covers the last term.
/// `product` gives x y. An x that is not positive and normal makes e a NaN.
#[inline(always)]
fn reciprocal_root(x: f32, product: impl Fn(f32) -> Pair, error: f32) -> Guess {
    let y = seed::reciprocal_root(x);
    let root = product(y);
    let e = fma(-root.lo, y, fma(-root.hi, y, 1.0));
    Guess::new(Pair { hi: y, lo: 0.5 * y * e }, y, error)
}

#[inline(always)]
pub fn rsqrt(x: f32) -> Guess {
    reciprocal_root(x, |y| Pair::product(x, y), two_to(-42))
}

#[inline(always)]
pub fn rsqrt_of_tiny(x: f32) -> Guess {
    rsqrt(x * two_to(24)).scaled(Scale::new(12))
}

/// A seed y for x^(-1/3), x y, and e = 1 - x y^3, which is NaN unless `x` is normal.
#[inline(always)]
fn cube_seed(x: f32) -> (f32, Pair, f32) {
    let y = seed::reciprocal_cube_root(x).copysign(x);
    let (product, square) = (Pair::product(x, y), Pair::product(y, y));
    let e = fma(-product.hi, square.hi, 1.0);
    (y, product, fma(-product.lo, square.hi, fma(-product.hi, square.lo, e)))
}

/// A root whose tail corrects a seed. That tail suffers about ten roundings, and up to 2^-22 of the
/// head may have cancelled in it. Its size follows the seed's error, so good seeds are rarely declined.
#[inline(always)]
fn corrected(root: Pair) -> Guess {
    Guess::new(root, fma(root.hi.abs(), two_to(-22), root.lo.abs()), two_to(-20))
}

/// x y^2 (1 - e)^(-2/3).
#[inline(always)]
pub fn cbrt(x: f32) -> Guess {
    let (y, product, e) = cube_seed(x);
    let root = product.times_float(y);
    corrected(root.plus_small_product(root.hi * e, fma(e, 5.0 / 9.0, 2.0 / 3.0)))
}

/// y (1 - e)^(-1/3).
#[inline(always)]
pub fn rcbrt(x: f32) -> Guess {
    let (y, _, e) = cube_seed(x);
    corrected(Pair { hi: y, lo: y * e * fma(e, 2.0 / 9.0, 1.0 / 3.0) })
}

/// The error of a norm of up to four components, or of its reciprocal.
const NORM_ERROR: f32 = two_to(-40);

/// Applies `finish` to the sum of the squares, unless that is so small that underflow might matter.
#[inline(always)]
fn with_squares<const N: usize>(vector: [f32; N], finish: impl Fn(Pair) -> Guess) -> Guess {
    let squares = vector.into_iter().map(|x| Pair::product(x, x));
    let sum = squares.reduce(|sum, square| sum.plus(square.hi).plus_small(square.lo));
    sum.map_or(Guess::NONE, |sum| finish(sum).provided(sum.hi > two_to(-100)))
}

#[inline(always)]
pub fn norm<const N: usize>(vector: [f32; N]) -> Guess {
    with_squares(vector, |sum| Guess::new(sum.root(), sum.root().hi, NORM_ERROR))
}

#[inline(always)]
pub fn rnorm<const N: usize>(vector: [f32; N]) -> Guess {
    with_squares(vector, |sum| reciprocal_root(sum.hi, |y| sum.times_float(y), NORM_ERROR))
}

#[inline(always)]
pub fn hypot(x: f32, y: f32) -> Guess {
    norm([x, y])
}
