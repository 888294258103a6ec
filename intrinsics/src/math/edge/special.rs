//! The error, gamma and Bessel functions.

use super::elementary::{between_poles, sigmoid};
use super::*;
use crate::math::quick::{self, nearest_integer, seed};
use crate::math::tables::entry;
use crate::policy::Rd;

/// Below this, a function whose slope at zero is about 1 has not moved by half an ulp.
const NEGLIGIBLE: f32 = two_to(-26);

#[inline(always)]
pub fn erf<P: Policy>(x: f32, _: f32) -> Edge {
    sigmoid::<P>(x, 4.0).but(x == 0.0, x)
}

/// A function that falls from `top` to zero, and is half of that at zero. It has levelled off below
/// `from`, and has underflowed from `to` on.
#[inline(always)]
fn falling<P: Policy>(x: f32, top: f32, from: f32, to: f32) -> Edge {
    Edge::at(x < from, approaching::<P>(top, -1.0, x))
        .but(x.abs() < NEGLIGIBLE, near::<P>(0.5 * top, -x))
        .but(x >= to, underflow::<P>(x))
        .but(x.is_nan(), x)
}

#[inline(always)]
pub fn erfc<P: Policy>(x: f32, _: f32) -> Edge {
    falling::<P>(x, 2.0, -4.0, 10.1)
}

#[inline(always)]
pub fn normcdf<P: Policy>(x: f32, _: f32) -> Edge {
    falling::<P>(-x, 1.0, -5.7, 14.25)
}

#[inline(always)]
pub fn erfcx<P: Policy>(x: f32, _: f32) -> Edge {
    Edge::at(reaches(-x, 9.5), overflow::<P>(-x))
        .but(x.abs() < NEGLIGIBLE, near::<P>(1.0, -x))
        .but(x == INFINITY, 0.0)
}

#[inline(always)]
pub fn erfinv<P: Policy>(x: f32, _: f32) -> Edge {
    between_poles(x).but(x == 0.0, x)
}

/// A function of `x` from 0 to 2, which is `at_zero` and its negative at the ends, and +0 at 1.
#[inline(always)]
fn quantile(x: f32, at_zero: f32) -> Edge {
    Edge::at((x < 0.0) | reaches(x, 2.0), NAN)
        .but(x == 0.0, at_zero)
        .but(x == 1.0, 0.0)
        .but(x == 2.0, -at_zero)
}

#[inline(always)]
pub fn erfcinv<P: Policy>(x: f32, _: f32) -> Edge {
    quantile(x, INFINITY)
}

#[inline(always)]
pub fn normcdfinv<P: Policy>(x: f32, _: f32) -> Edge {
    quantile(2.0 * x, -INFINITY)
}

/// Those that an f32 holds, from 0! on.
static FACTORIALS: [f32; 14] = {
    let (mut table, mut n) = ([1.0; 14], 1);
    while n < table.len() {
        table[n] = table[n - 1] * n as f32;
        n += 1;
    }
    table
};

#[inline(always)]
pub fn tgamma<P: Policy>(x: f32, _: f32) -> Edge {
    if (f32::MIN_POSITIVE..two_to(-10)).contains(&x.abs()) {
        return Edge::by::<P>(quick::tiny_tgamma(x));
    }
    let (floor, index) = (ops::integral::<Rd, f32>(x), nearest_integer(x, 1.0).1.wrapping_sub(1));
    let tiny = select(is_whole(0.5 * floor), two_to(-100), -two_to(-100));
    Edge::at(reaches(x, 35.1), overflow::<P>(x))
        .but(x < -42.0, ops::mul::<P, f32>(tiny, two_to(-100)))
        .but((floor == x) & (x < 15.0), select(x > 0.0, *entry(&FACTORIALS, index), NAN))
        .but(x == 0.0, seed::reciprocal(x))
}

#[inline(always)]
pub fn lgamma<P: Policy>(x: f32, _: f32) -> Edge {
    if (f32::MIN_POSITIVE..two_to(-10)).contains(&x.abs()) | (two_to(21)..4.1e36).contains(&x) {
        return Edge::by::<P>(quick::extreme_lgamma(x));
    }
    Edge::at(is_whole(x) & (x <= 2.0), select(x > 0.0, 0.0, INFINITY))
        .but(reaches(x, 4.1e36), overflow::<P>(x))
}

/// A wave that has died down at infinity, to a zero with the sign of `zero`.
#[inline(always)]
fn damped(x: f32, zero: f32) -> Edge {
    Edge::at(x.abs() == INFINITY, zero).but(x.is_nan(), x)
}

/// Adds the case of a tiny `x`, for a function that is `x` / 2 and a negligible term of that `side`.
#[inline(always)]
fn or_half<P: Policy>(edge: Edge, x: f32, side: f32) -> Edge {
    let is_exact = (x == 0.0) | (x.abs() >= 2.0 * f32::MIN_POSITIVE);
    edge.but(is_exact & (x.abs() < TINY), beside::<P>(0.5 * x, side))
}

#[inline(always)]
pub fn j0<P: Policy>(x: f32, _: f32) -> Edge {
    damped(x, 0.0).but(x.abs() < TINY, near::<P>(1.0, -x.abs()))
}

#[inline(always)]
pub fn j1<P: Policy>(x: f32, _: f32) -> Edge {
    or_half::<P>(damped(x, 0f32.copysign(x)), x, -x)
}

#[inline(always)]
pub fn cyl_bessel_i0<P: Policy>(x: f32, _: f32) -> Edge {
    Edge::at(reaches(x.abs(), 92.5), overflow::<P>(x.abs()))
        .but(x.abs() < TINY, near::<P>(1.0, x.abs()))
}

#[inline(always)]
pub fn cyl_bessel_i1<P: Policy>(x: f32, _: f32) -> Edge {
    or_half::<P>(Edge::at(reaches(x.abs(), 92.5), overflow::<P>(x)), x, x)
}

#[inline(always)]
pub fn y0<P: Policy>(x: f32, nearest: f32) -> Edge {
    yn::<P>(0, x, nearest)
}

pub use y0 as y1;

/// -1 if the order is odd and `is_reflected`, or else 1.
#[inline(always)]
fn parity(n: i32, is_reflected: bool) -> f32 {
    select((n & 1 == 1) & is_reflected, -1.0, 1.0)
}

#[inline(always)]
pub fn jn<P: Policy>(n: i32, x: f32, _: f32) -> Edge {
    let zero = 0.0 * parity(n, (n < 0) != x.is_sign_negative());
    damped(x, zero).but(x == 0.0, select(n == 0, 1.0, zero))
}

#[inline(always)]
pub fn yn<P: Policy>(n: i32, x: f32, _: f32) -> Edge {
    let sign = parity(n, n < 0);
    damped(x, 0.0 * sign).but(x <= 0.0, select(x == 0.0, -INFINITY * sign, NAN))
}
