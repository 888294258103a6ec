//! J and Y of any order, for the f64 results that double-double leaves in doubt. Most lie beside a
//! zero, where a result can be 2^-70 of the amplitude or less.
//!
//! The method is that of [`bessel_order`](crate::math::bessel_order), with other starting values:
//! Miller's algorithm for a small x, and for a large one more terms of Debye's expansion, twice as far
//! from the turning point. The expansion's error of 2^-161 outweighs all the roundings.

use super::inverse_trig::angle;
use super::{Angle, Long};
use crate::math::bessel::Kind;
use crate::math::bessel_order::{debye_limit, descent, is_negated, turning_width};
use crate::math::estimate::Estimate;
use crate::math::tables::long::{EULER, PI};
use crate::math::wide::{Double, Wide, two_to};

/// How many turning widths below x an order must lie for [`debye`].
const WIDTHS: f64 = 60.0;

/// How many terms [`debye`] takes at most. There the next is below 23! / (2 pi 876^24), or 2^-162.
const TERMS: usize = 24;

/// The function at the order on the other side of `k` from `previous`, where `step` is 2 / x.
#[inline]
fn recur(step: Long, k: u32, current: Long, previous: Long) -> Long {
    step * f64::from(k) * current - previous
}

/// Orders 0 and 1 by Miller's algorithm: downward from far above x, any start gives a multiple of J.
/// The sum J0 + 2 J2 + 2 J4 + ... = 1 says which multiple, and Neumann's series gives Y from J.
#[inline(never)]
fn miller(kind: Kind, x: f64, step: Long) -> (Long, Long) {
    let (mut even, mut odd) = (Long::ONE, Long::ZERO);
    let (mut sum, mut neumann, mut slope) = (Long::ZERO, Long::ZERO, Long::ZERO);
    // At twice this order J is below 2^-180.
    let top = (x / 2.0 + 15.0 * turning_width(x)) as u32 + 16;
    for k in (1..top + 1).rev() {
        let lower = recur(step, 2 * k, even, odd);
        sum = sum + even;
        if kind == Kind::Y {
            let weight = Long::from(f64::from(k)).reciprocal().negated_if(k % 2 == 1);
            (neumann, slope) = (neumann + weight * even, slope + weight * (lower - odd));
        }
        (even, odd) = (recur(step, 2 * k - 1, lower, even), lower);
    }
    let factor = (even + sum.scaled(1)).reciprocal();
    if kind == Kind::J {
        return (even * factor, odd * factor);
    }
    let (logarithm, factor) = (EULER - step.ln(), factor.scaled(1) / PI);
    let y0 = logarithm * even - neumann.scaled(1);
    let y1 = logarithm * odd - even * step.scaled(-1) + slope;
    (y0 * factor, y1 * factor)
}

/// The cosine and the sine of `start` + `rest`, where `rest` is below 2^32.
#[inline]
fn rotated(start: Angle, mut rest: Long) -> (Long, Long) {
    let (mut cos, mut sin) = (start.cos(), start.sin());
    // Each part takes 52 bits or more.
    for _ in 0..4 {
        let part = Angle::radians(rest.hi());
        let (c, s) = (part.cos(), part.sin());
        (cos, sin, rest) = (cos * c - sin * s, sin * c + cos * s, rest - rest.hi());
    }
    (cos, sin)
}

/// Debye's expansion. Its polynomials are built as they are needed, each from the one before.
#[inline(never)]
fn debye(kind: Kind, order: u32, x: f64) -> Long {
    let n = Long::from(f64::from(order));
    let w = (Long::from(x) * x - n.square()).root();
    let start = Angle::radians(x).turned(kind.phase_steps(order));
    let (mut cos, mut sin) = rotated(start, n * (angle(&n, &w) - n / (w + x)));

    let reciprocal = w.reciprocal();
    let cotangent_square = (n * reciprocal).square();
    // The monomials of the k-th term, which are all positive.
    let mut monomials = [Long::ZERO; TERMS];
    monomials[0] = Long::ONE;
    let mut sum = cos;
    for k in 1..TERMS {
        let (mut term, mut lower) = (Long::ZERO, Long::ZERO);
        for (j, monomial) in monomials.iter_mut().enumerate().take(k + 1) {
            let power = (k + 2 * j) as f64;
            let (odd, before) = (2.0 * power - 1.0, *monomial);
            let weighted = before * odd + lower * cotangent_square * (odd - 4.0);
            *monomial = weighted * odd * reciprocal / Long::from(8.0 * power);
            (term, lower) = (term + *monomial, before);
        }
        (cos, sin) = (sin, -cos);
        sum = sum + term * cos;
        if term.exponent < -180 {
            break;
        }
    }
    sum * (PI * w).scaled(-1).reciprocal_root()
}

/// The function at a positive `x`, where its result is within the range of f64.
#[inline]
fn value(kind: Kind, order: u32, x: f64) -> Long {
    let first = debye_limit(x, WIDTHS);
    if first > 0 && order <= first {
        return debye(kind, order, x);
    }
    // Above x, J comes from Y by their Wronskian.
    let climber = if f64::from(order) > x { Kind::Y } else { kind };
    let step = Long::from(x).reciprocal().scaled(1);
    let (mut low, mut high) = match first {
        0 => miller(climber, x, step),
        _ => (debye(climber, first, x), debye(climber, first + 1, x)),
    };
    for k in first..order {
        (low, high) = (high, recur(step, k + 1, high, low));
    }
    if climber == kind {
        return low;
    }
    let (mut current, mut above) = (Long::ONE, Long::ZERO);
    for k in (order + 1..order + 1 + 2 * descent(x)).rev() {
        (current, above) = (recur(step, k, current, above), current);
    }
    step * current / (PI * (above * low - current * high))
}

/// J or Y at arguments where the double-double estimate has an error above zero.
///
/// It is NaN if it cannot be within 1 ulp. That takes a result below 2^-89 / sqrt(x), or below
/// 2^-101 / sqrt(x) away from the turning point, and no arguments are known that give one.
#[inline(never)]
fn bessel(kind: Kind, n: i32, x: f64) -> Estimate<Double> {
    let (order, size) = (n.unsigned_abs(), x.abs());
    let value = value(kind, order, size).negated_if(is_negated(n, x));
    let scale = value.exponent;
    let value = value.scaled(-scale);
    // With the nearest f64 as the high part, a result that is very near a float keeps its side.
    let hi = value.hi() + (value - value.hi()).hi();
    let lo = (value - hi).hi();
    let mut error = two_to(-145) + lo.abs() * two_to(-50);
    if f64::from(order) <= size {
        // The amplitude is below 32 / sqrt(x), and the recurrence multiplies errors by up to a width.
        let growth = if order > debye_limit(size, WIDTHS) { turning_width(size) } else { 1.0 };
        error += Long::from(growth / size.max(1.0).root()).scaled(-156 - scale).hi();
    }
    if error > two_to(-55) {
        return Estimate::undefined();
    }
    Estimate::within(Double::sum(hi, lo), error).scaled(scale)
}

/// J0, by [`bessel`].
#[inline]
pub fn j0(x: f64) -> Estimate<Double> {
    bessel(Kind::J, 0, x)
}

/// J1, by [`bessel`].
#[inline]
pub fn j1(x: f64) -> Estimate<Double> {
    bessel(Kind::J, 1, x)
}

/// J of order `n`, by [`bessel`].
#[inline]
pub fn jn((n, x): (i32, f64)) -> Estimate<Double> {
    bessel(Kind::J, n, x)
}

/// Y0, by [`bessel`].
#[inline]
pub fn y0(x: f64) -> Estimate<Double> {
    bessel(Kind::Y, 0, x)
}

/// Y1, by [`bessel`].
#[inline]
pub fn y1(x: f64) -> Estimate<Double> {
    bessel(Kind::Y, 1, x)
}

/// Y of order `n`, by [`bessel`].
#[inline]
pub fn yn((n, x): (i32, f64)) -> Estimate<Double> {
    bessel(Kind::Y, n, x)
}
