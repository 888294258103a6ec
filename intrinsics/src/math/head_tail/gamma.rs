//! The gamma function and its logarithm, by Stirling's series. An argument below 8 is first raised by
//! 8, and a negative one is reflected.

use super::exp::{self, exp_of};
use super::log::Logarithm;
use super::trig::sinpi;
use super::words::{SIGN, is_below, is_between, sign_of};
use super::{Guess, Pair, TINY, constant, fma, horner, two_to};
use crate::math::tables::elementary::PI;
use crate::math::tables::head_tail_log::{STIRLING, STIRLING_CONSTANT, TWELFTH};

/// ln gamma(z) = (z - 1/2) (ln z - 1) + a constant + q + q^3 p(q^2), where q = 1 / (12 z).
///
/// The last term is below 2^-17.4, and has twelve roundings, those of the callers included. The
/// polynomial errs by less than four more.
#[inline(always)]
fn stirling(z: Pair) -> Guess {
    let logarithm = Logarithm::of_pair(z);
    let (q, is_valid) = Pair::new(TWELFTH).over_normalized(z);
    let rounded = q.hi + q.lo;
    let tail = rounded * rounded * rounded * horner(rounded * rounded, STIRLING);
    let factor = Pair { hi: logarithm.value.hi - 1.0, ..logarithm.value };
    let product = Pair { hi: z.hi - 0.5, ..z }.times(factor);
    let value = q.added_to_pair(Pair::new(STIRLING_CONSTANT)).added_to_pair(product);
    Guess::absolute(value.plus_small(tail), fma(z.hi, logarithm.error(), tail * -two_to(-49)))
        .provided(is_valid)
}

/// ln gamma(x + n), and x (x + 1) ... (x + n - 1) unless n is 0.
#[inline(always)]
fn raised(x: f64) -> (Guess, Option<Pair>) {
    let (mut z, mut product) = (Pair::of(x), None);
    if is_below(x, 8.0) {
        // The eight factors pair off as u, u + 6, u + 10 and u + 12.
        let u = Pair::ordered_sum(7.0, x).times_float(x);
        z = Pair::ordered_sum(8.0, x);
        product = Some(u.times(u.added_to(6.0)).times(u.added_to(10.0).times(u.added_to(12.0))));
    }
    // From 2^52 up, z - 1/2 would be inexact.
    (stirling(z).provided(is_between(x, TINY, two_to(52)) & (sign_of(x) == 0)), product)
}

/// `guess` less `logarithm`, whose argument had the relative error `doubt`.
#[inline(always)]
fn less_logarithm(guess: Guess, logarithm: Logarithm, doubt: f64) -> Guess {
    let value = guess.value.plus(-logarithm.value.hi).plus_small(-logarithm.value.lo);
    Guess::absolute(value, guess.error() + logarithm.error() + doubt)
        .provided(guess.is_valid & logarithm.is_valid)
}

#[inline(always)]
pub fn lgamma(x: f64) -> Guess {
    match raised(x) {
        (guess, None) => guess,
        // The product's error is far below that of the series.
        (guess, Some(product)) => less_logarithm(guess, Logarithm::of_pair(product), -0.0),
    }
}

/// gamma(`x`) before it is scaled, with its relative error, and the exponential that it came from.
#[inline(always)]
fn gamma_of(x: f64) -> (Pair, f64, Guess) {
    let (logarithm, product) = raised(x);
    let power = exp_of(logarithm.value.normalized(), exp::LIMIT).provided(logarithm.is_valid);
    let (value, is_valid) = match product {
        None => (power.value, true),
        Some(product) => power.value.over_normalized(product),
    };
    (value, logarithm.error() + exp::ERROR, power.provided(is_valid))
}

#[inline(always)]
pub fn tgamma(x: f64) -> Guess {
    let (value, ratio, power) = gamma_of(x);
    Guess::relative(value, ratio).scaled(power.scale).provided(power.is_valid)
}

/// The relative error of [`reflection`].
const REFLECTION_ERROR: f64 = 1.5 * two_to(-67);

/// 1 / |gamma(`x`) gamma(-`x`)| = |`x` sin(pi `x`) / pi|, with the sign of gamma(`x`), for `x` < 0.
#[inline(always)]
fn reflection(x: f64) -> Guess {
    let sine = sinpi(x);
    let (ratio, is_valid) = Pair::of(-x).over_normalized(constant(PI));
    let product = sine.value.normalized().times(ratio);
    let value = product.scaled(1f64.copysign(product.hi));
    Guess::relative(value, REFLECTION_ERROR)
        .signed(sine.sign ^ sign_of(product.hi))
        .provided(is_valid & sine.is_valid & !is_below(sine.value.hi, two_to(-100)))
}

#[inline(always)]
pub fn negative_tgamma(x: f64) -> Guess {
    Guess::between(
        x.min(0.0),
        TINY,
        171.0,
        #[inline(always)]
        || {
            let (reflection, (gamma, ratio, power)) = (reflection(x), gamma_of(-x));
            let (value, is_valid) = Pair::of(1.0).over(gamma.times_whole(reflection.value));
            Guess::relative(value, ratio + REFLECTION_ERROR)
                .scaled(-power.scale)
                .signed(reflection.sign)
                .provided(is_valid & reflection.is_valid & power.is_valid)
        },
    )
}

#[inline(always)]
pub fn negative_lgamma(x: f64) -> Guess {
    Guess::between(
        x.min(0.0),
        TINY,
        two_to(41),
        #[inline(always)]
        || {
            let (reflection, positive) = (reflection(x), lgamma(-x));
            let reciprocal = Logarithm::of_pair(reflection.value);
            let negated = Logarithm { value: reciprocal.value.scaled(-1.0), ..reciprocal };
            less_logarithm(positive, negated, REFLECTION_ERROR)
                .signed(SIGN)
                .provided(reflection.is_valid)
        },
    )
}
