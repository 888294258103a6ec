//! The gamma function and its logarithm.
//!
//! Up to 200 in size, the recurrence moves the argument to 1 + t with |t| <= 1/2, where 1 / gamma is
//! a polynomial. Beyond that the logarithm takes Stirling's series and the reflection formula.

use super::{Angle, Final, Long};
use crate::math::tables::long::{HALF_LN_TWO_PI, PI, RECIPROCAL_GAMMA_FIT, STIRLING_SERIES};
use crate::math::wide::nearest_integer;

/// The second tier settles the gamma function beyond this size.
const LARGE: f64 = 200.0;

/// The numerator and the denominator of gamma(`x`), for |`x`| <= [`LARGE`]. Every factor is an
/// exact f64, so the relative error is 2^-242.1 from the polynomial and 2^-254 from each product.
#[inline(never)]
fn fraction(x: f64) -> (Long, Long) {
    let (integer, count) = nearest_integer(x);
    let t = x - integer;
    // Above 1/2 the factors are t + 1 up to x - 1, and below it they are t down to x.
    let (mut factor, step, count) =
        if count > 0 { (x - 1.0, -1.0, count - 1) } else { (x, 1.0, 1 - count) };
    let mut product = Long::ONE;
    for _ in 0..count {
        (product, factor) = (product * factor, factor + step);
    }
    let reciprocal = Long::from(t).polynomial(&RECIPROCAL_GAMMA_FIT);
    if step < 0.0 { (product, reciprocal) } else { (Long::ONE, product * reciprocal) }
}

/// One quotient: 2^-203.9.
#[inline(never)]
pub fn tgamma(x: f64) -> Final {
    let (above, below) = fraction(x);
    (above / below).within(203)
}

#[inline]
pub fn lgamma(x: f64) -> Final {
    if x.abs() > LARGE { large_lgamma(x) } else { small_lgamma(x) }
}

/// Beside a zero only the error of the fraction counts, and no f64 makes |lgamma| less than 2^-54.1.
/// There |t| < 0.46, so the errors of Horner's rule shrink to 2^-247, and the polynomial is within a
/// relative 2^-244.6. That gives 2^-190.5.
#[inline(never)]
fn small_lgamma(x: f64) -> Final {
    let (above, below) = fraction(x);
    let result = if x < 0.5 { -below.abs().ln() } else { ((above - below) / below).ln_1p() };
    result.within(190)
}

/// The terms' sizes add up to less than 1.6 times the result, and each errs by at most 2^-203.9.
#[inline(never)]
fn large_lgamma(x: f64) -> Final {
    let mirrored = stirling(x.abs());
    (if x > 0.0 { mirrored } else { ln_of_reflection(x) - mirrored }).within(203)
}

/// ln gamma(`x`), for `x` > [`LARGE`].
#[inline]
fn stirling(x: f64) -> Long {
    let head = |x: Long| (x - 0.5) * x.ln() - x;
    let tail = |t: Long| t * t.square().polynomial(&STIRLING_SERIES) + HALF_LN_TWO_PI;
    head(x.into()) + tail(Long::from(x).reciprocal())
}

/// ln |gamma(`x`) gamma(-`x`)|, which is ln |pi / (x sin(pi x))|.
#[inline]
fn ln_of_reflection(x: f64) -> Long {
    (PI / (Angle::half_turns(x).sin() * x)).abs().ln()
}
