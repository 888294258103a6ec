//! Each function here moves a number to where a plausible argument reduction changes its table
//! entry, or leaves nothing of the argument. None knows the steps that the library uses.

use std::f64::consts::{FRAC_PI_2, LN_2, LOG10_2, PI};
use std::sync::LazyLock;

use super::Random;
use crate::mpfr::Float;

/// The nearest multiple of `unit` / 2^k, for some k up to 12.
fn multiple(random: &mut Random, x: f64, unit: f64) -> f64 {
    let step = libm::ldexp(unit, -random.integer(0..=12));
    (x / step).round() * step
}

/// The nearest number with a short significand.
fn short(random: &mut Random, x: f64) -> f64 {
    let (significand, exponent) = libm::frexp(x);
    libm::ldexp(multiple(random, significand, 0.5), exponent)
}

/// For a table indexed by leading bits, in fixed or floating point.
pub fn binary(random: &mut Random, x: f64) -> f64 {
    if random.0.bool() { multiple(random, x, 1.0) } else { short(random, x) }
}

/// For sin, cos and tan.
pub fn radians(random: &mut Random, x: f64) -> f64 {
    static CLOSEST: LazyLock<Vec<f64>> =
        LazyLock::new(|| (0..1024).map(closest_to_right_angles).collect());
    match random.integer(0..=15) {
        0 => random.pick(&CLOSEST),
        1 => random.pick(&CLOSEST[..64]),
        2..=4 => (x / FRAC_PI_2).round() * FRAC_PI_2,
        _ => multiple(random, x, PI),
    }
}

/// An f64 below 2^(`exponent` + 1) that is extremely near a multiple of pi / 2. Its significand is
/// the last denominator that fits, in the continued fraction of ulp / (pi / 2).
fn closest_to_right_angles(exponent: i32) -> f64 {
    let one = Float::new(1.0, 1400);
    let mut rest = (one.scaled(exponent - 51) / &Float::pi(1400)).frac();
    let (mut previous, mut denominator) = (0.0, 1.0);
    loop {
        let inverse = &one / &rest;
        rest = inverse.frac();
        let next = (inverse - &rest).to_f64() * denominator + previous;
        if next >= libm::ldexp(1.0, 53) {
            return libm::ldexp(denominator, exponent - 52);
        }
        (previous, denominator) = (denominator, next);
    }
}

/// For e^x and the hyperbolic functions.
pub fn exponent(random: &mut Random, x: f64) -> f64 {
    multiple(random, x, LN_2)
}

/// For 10^x.
pub fn decimal_exponent(random: &mut Random, x: f64) -> f64 {
    multiple(random, x, LOG10_2)
}

/// For logarithms and roots, whose table may be spaced evenly in x, 1 / x or log x.
pub fn logarithm(random: &mut Random, x: f64) -> f64 {
    match random.integer(0..=3) {
        0 => short(random, x),
        1 => 1.0 / short(random, 1.0 / x),
        2 => 1.0 / multiple(random, 1.0 / libm::frexp(x).0, 1.0) * (x / libm::frexp(x).0),
        _ => multiple(random, x.log2(), 1.0).exp2(),
    }
}

/// For a function whose value is `result`, and is found as a logarithm.
pub fn logarithm_of(random: &mut Random, result: f64) -> f64 {
    logarithm(random, result.abs().exp()).ln().copysign(result)
}

/// For a function whose value is `angle`. Its table may be spaced evenly in the angle, or in its
/// sine, cosine, tangent or cotangent.
pub fn angle(random: &mut Random, angle: f64) -> f64 {
    let acute = angle.sin().abs().asin();
    let edge = match random.integer(0..=6) {
        0 => multiple(random, acute, PI),
        1 => multiple(random, acute, 1.0),
        2 => binary(random, acute.sin()).asin(),
        3 => binary(random, acute.cos()).acos(),
        4 => binary(random, acute.tan()).atan(),
        5 => 1f64.atan2(binary(random, 1.0 / acute.tan())),
        // The half-angle formula gives asin and acos near 1.
        _ => FRAC_PI_2 - 2.0 * binary(random, ((FRAC_PI_2 - acute) / 2.0).sin()).asin(),
    };
    edge.copysign(angle)
}

/// For the error functions, whose tails are e^(-x^2) times a function of x or of 1 / x.
pub fn gaussian(random: &mut Random, x: f64) -> f64 {
    match random.integer(0..=2) {
        0 => exponent(random, x * x).sqrt().copysign(x),
        1 => 1.0 / binary(random, 1.0 / x),
        _ => binary(random, x),
    }
}

/// For the gamma functions: poles, the zeros of lgamma, and the edges of Stirling's logarithm.
pub fn gamma(random: &mut Random, x: f64) -> f64 {
    match random.integer(0..=3) {
        0 => (2.0 * x).round() / 2.0,
        1 => {
            let middle = -0.5 - f64::from(random.integer(2..=18));
            zero(libm::lgamma, middle, middle + 0.5 * random.sign())
        }
        _ => logarithm(random, x.abs()).copysign(x),
    }
}

/// For a Bessel `function`: its zeros, and the edges of its phase.
pub fn oscillation(random: &mut Random, x: f64, function: impl Fn(f64) -> f64) -> f64 {
    if random.0.bool() { zero(function, x, x + PI) } else { multiple(random, x, PI) }
}

/// Where `function` changes its sign between `a` and `b`, or else `b`.
fn zero(function: impl Fn(f64) -> f64, mut a: f64, mut b: f64) -> f64 {
    let is_negative = function(a) < 0.0;
    for _ in 0..56 {
        let middle = a.midpoint(b);
        *(if (function(middle) < 0.0) == is_negative { &mut a } else { &mut b }) = middle;
    }
    b
}
