//! The circular, exponential and logarithmic functions, and roots.

use super::*;
use crate::math::quick::{self, nearest_integer, seed};
use crate::math::tables::circular::PI;
use crate::math::tables::entry;

/// Those that an f32 holds.
static POWERS_OF_TEN: [f32; 11] = [1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10];

/// The only edges of a function that is NaN at infinity and has this result at a tiny `x`.
#[inline(always)]
fn periodic(x: f32, at_tiny: f32) -> Edge {
    Edge::at(x.abs() < TINY, at_tiny).but(reaches(x.abs(), INFINITY), NAN)
}

#[inline(always)]
pub fn sin<P: Policy>(x: f32, _: f32) -> Edge {
    periodic(x, beside::<P>(x, -x))
}

#[inline(always)]
pub fn cos<P: Policy>(x: f32, _: f32) -> Edge {
    periodic(x, near::<P>(1.0, -x.abs()))
}

#[inline(always)]
pub fn tan<P: Policy>(x: f32, _: f32) -> Edge {
    periodic(x, beside::<P>(x, x))
}

/// `x` less the nearest even number, and whether that is a multiple of 1/2 or NaN.
#[inline(always)]
fn half_turns(x: f32) -> (f32, bool) {
    let rest = x - 2.0 * ops::integral::<Rn, f32>(0.5 * x);
    (rest, is_whole(2.0 * rest) | rest.is_nan())
}

#[inline(always)]
pub fn sinpi<P: Policy>(x: f32, _: f32) -> Edge {
    let (rest, is_exact) = half_turns(x);
    Edge::at(is_exact, select(is_whole(rest), 0f32.copysign(x), 2.0 * rest))
}

#[inline(always)]
pub fn cospi<P: Policy>(x: f32, _: f32) -> Edge {
    let (rest, is_exact) = half_turns(x);
    Edge::at(is_exact, 1.0 - 2.0 * rest.abs()).but(x.abs() < TINY / 4.0, near::<P>(1.0, -x.abs()))
}

/// Zero, infinity and NaN, for a function that leaves them as they are.
#[inline(always)]
fn unchanged(x: f32) -> Edge {
    Edge::at((x == 0.0) | reaches(x.abs(), INFINITY), x)
}

#[inline(always)]
pub fn to_degrees<P: Policy>(x: f32, _: f32) -> Edge {
    unchanged(x)
}

pub use to_degrees as to_radians;

/// `count` * pi, where `count` is not zero.
#[inline(always)]
fn times_pi<P: Policy>(count: f32) -> f32 {
    ops::fma::<P, f32>(count, PI[0], count * PI[1])
}

#[inline(always)]
pub fn asin<P: Policy>(x: f32, _: f32) -> Edge {
    let at_end = select(x.abs() == 1.0, times_pi::<P>(0.5 * x), NAN);
    Edge::at(x.abs() < TINY, beside::<P>(x, x)).but(reaches(x.abs(), 1.0), at_end)
}

#[inline(always)]
pub fn acos<P: Policy>(x: f32, _: f32) -> Edge {
    Edge::at(reaches(x.abs(), 1.0), NAN).but(x == 1.0, 0.0).but(x == -1.0, times_pi::<P>(1.0))
}

#[inline(always)]
pub fn atan<P: Policy>(x: f32, _: f32) -> Edge {
    Edge::at(x.abs() < TINY, beside::<P>(x, -x))
        .but(x.abs() > two_to(27), times_pi::<P>(0.5f32.copysign(x)))
        .but(x.is_nan(), x)
}

#[inline(always)]
pub fn atan2<P: Policy>(y: f32, x: f32, _: f32) -> Edge {
    let is_flat = (y == 0.0) | (x.abs() == INFINITY);
    let is_steep = (y.abs() == INFINITY) | ((x == 0.0) & (y != 0.0));
    // The angle is pi / 2 less this many half turns, where `x` is positive.
    let lag = select(is_flat, select(is_steep, 0.25, 0.5), 0f32);
    let count = (0.5 - lag.copysign(x)).copysign(y);
    Edge::at(is_flat | is_steep, select(count == 0.0, count, times_pi::<P>(count)))
        .but(x.is_nan() | y.is_nan(), NAN)
}

/// An exponential that is out of range from `limit` on, and next to 1 below `tiny`.
#[inline(always)]
fn exponential<P: Policy>(x: f32, tiny: f32, limit: f32) -> Edge {
    Edge::at(reaches(x.abs(), limit), select(x < 0.0, underflow::<P>(x), overflow::<P>(x)))
        .but(x.abs() < tiny, near::<P>(1.0, x))
}

#[inline(always)]
pub fn exp<P: Policy>(x: f32, _: f32) -> Edge {
    exponential::<P>(x, two_to(-25), 105.0)
}

#[inline(always)]
pub fn exp2<P: Policy>(x: f32, _: f32) -> Edge {
    let (whole, exponent) = nearest_integer(x, 1.0);
    let power = |exponent: u32| f32::from_bits(exponent.wrapping_add(127) << 23);
    let half = (exponent as i32 >> 1) as u32;
    let exact = ops::mul::<P, f32>(power(half), power(exponent.wrapping_sub(half)));
    exponential::<P>(x, two_to(-25), 151.0).but((whole == x) & (x.abs() < 151.0), exact)
}

#[inline(always)]
pub fn exp10<P: Policy>(x: f32, _: f32) -> Edge {
    let (whole, index) = nearest_integer(x, 1.0);
    exponential::<P>(x, two_to(-27), 46.0)
        .but((whole == x) & (index <= 10), *entry(&POWERS_OF_TEN, index))
}

#[inline(always)]
pub fn expm1<P: Policy>(x: f32, _: f32) -> Edge {
    Edge::at(reaches(x, 89.0), overflow::<P>(x))
        .but(x < -18.0, approaching::<P>(-1.0, 1.0, x))
        .but(x.abs() < TINY * TINY, beside::<P>(x, x.abs()))
}

#[inline(always)]
pub fn sinh<P: Policy>(x: f32, _: f32) -> Edge {
    Edge::at(reaches(x.abs(), 90.0), overflow::<P>(x)).but(x.abs() < TINY, beside::<P>(x, x))
}

#[inline(always)]
pub fn cosh<P: Policy>(x: f32, _: f32) -> Edge {
    Edge::at(reaches(x.abs(), 90.0), overflow::<P>(x.abs()))
        .but(x.abs() < TINY, near::<P>(1.0, x.abs()))
}

/// An odd function that has levelled off at 1 from `limit` on.
#[inline(always)]
pub(super) fn sigmoid<P: Policy>(x: f32, limit: f32) -> Edge {
    let one = 1f32.copysign(x);
    Edge::at(x.abs() >= limit, approaching::<P>(one, -one, x)).but(x.is_nan(), x)
}

#[inline(always)]
pub fn tanh<P: Policy>(x: f32, _: f32) -> Edge {
    sigmoid::<P>(x, 9.25).but(x.abs() < TINY, beside::<P>(x, -x))
}

/// A logarithm where it is not finite.
#[inline(always)]
fn beyond_logarithms(x: f32) -> Edge {
    Edge::at(reaches(x, INFINITY), x).but(x <= 0.0, select(x == 0.0, -INFINITY, NAN))
}

#[inline(always)]
pub fn log<P: Policy>(x: f32, _: f32) -> Edge {
    beyond_logarithms(x).but(x == 1.0, 0.0)
}

/// The exponent of a positive, normal `x`.
#[inline(always)]
fn exponent(x: f32) -> i32 {
    (x.to_bits() >> 23) as i32 - 127
}

#[inline(always)]
fn is_power_of_two(x: f32) -> bool {
    (x.to_bits() << 9 == 0) & (x > 0.0) & (x < INFINITY)
}

#[inline(always)]
pub fn log2<P: Policy>(x: f32, _: f32) -> Edge {
    beyond_logarithms(x).but(is_power_of_two(x), exponent(x) as f32)
}

#[inline(always)]
pub fn log10<P: Policy>(x: f32, nearest: f32) -> Edge {
    let (whole, index) = nearest_integer(nearest, 1.0);
    beyond_logarithms(x).but((index <= 10) & (*entry(&POWERS_OF_TEN, index) == x), whole)
}

#[inline(always)]
pub fn log1p<P: Policy>(x: f32, _: f32) -> Edge {
    beyond_logarithms(1.0 + x).but(x.abs() < TINY * TINY, beside::<P>(x, -x.abs()))
}

/// As in std, these are the quotients of the two logarithms. Only the sign of an ordinary one matters.
#[inline(always)]
pub fn log_base<P: Policy>(x: f32, base: f32, _: f32) -> Edge {
    let (above, below) = (log::<P>(x, NAN), log::<P>(base, NAN));
    let stand_in = |edge: Edge, x: f32| select(edge.is_known, edge.result, 1f32.copysign(x - 1.0));
    let quotient = stand_in(above, x) * seed::reciprocal(stand_in(below, base));
    Edge::at(above.is_known | below.is_known, quotient)
}

#[inline(always)]
pub fn asinh<P: Policy>(x: f32, _: f32) -> Edge {
    Edge::at(reaches(x.abs(), INFINITY), x).but(x.abs() < TINY, beside::<P>(x, -x))
}

#[inline(always)]
pub fn acosh<P: Policy>(x: f32, _: f32) -> Edge {
    Edge::at(reaches(x, INFINITY), x).but(x <= 1.0, select(x == 1.0, 0.0, NAN))
}

/// An odd function with poles at -1 and 1, which is NaN beyond them.
#[inline(always)]
pub(super) fn between_poles(x: f32) -> Edge {
    Edge::at(reaches(x.abs(), 1.0), select(x.abs() == 1.0, x * INFINITY, NAN))
}

#[inline(always)]
pub fn atanh<P: Policy>(x: f32, _: f32) -> Edge {
    between_poles(x).but(x.abs() < TINY, beside::<P>(x, x))
}

/// It normalises vectors, so subnormals are not rare either. But zeros should not pay for them.
#[inline(always)]
pub fn rsqrt<P: Policy>(x: f32, _: f32) -> Edge {
    if (1..f32::MIN_POSITIVE.to_bits()).contains(&x.to_bits()) {
        return Edge::by::<P>(quick::rsqrt_of_tiny(x));
    }
    // A power of four has an odd exponent field, and no fraction.
    let is_exact = x.to_bits() << 8 == 1 << 31;
    Edge::at(is_exact, f32::from_bits((381u32 << 22).wrapping_sub(x.to_bits() >> 1)))
        .but(unchanged(x).is_known, seed::reciprocal(x))
        .but(x < 0.0, NAN)
}

/// An exact root has at most 8 bits, so its cube is exact in f32 unless that is subnormal.
#[inline(always)]
pub fn cbrt<P: Policy>(x: f32, nearest: f32) -> Edge {
    let is_short = (nearest.to_bits() << 16 == 0) & (x.abs() >= f32::MIN_POSITIVE);
    Edge::at(is_short & (nearest * nearest * nearest == x), nearest).but(unchanged(x).is_known, x)
}

#[inline(always)]
pub fn rcbrt<P: Policy>(x: f32, nearest: f32) -> Edge {
    let is_exact = is_power_of_two(nearest.abs()) & (x * nearest * nearest * nearest == 1.0);
    Edge::at(is_exact, nearest).but(unchanged(x).is_known, seed::reciprocal(x))
}
