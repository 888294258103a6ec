//! The gamma function, from a piecewise polynomial for its logarithm. Beyond the pieces it takes a
//! series beside the pole at zero, the reflection formula, or Stirling's.

use core::f32::consts::{EULER_GAMMA, PI};

use super::exp::{exp_of, far_exp_of};
use super::guess::Guess;
use super::log::{ln, ln_of};
use super::pair::Pair;
use super::pieces::Place;
use super::trig::sinpi;
use super::unbounded::Unbounded;
use super::{fma, horner, nearest_integer, seed, sign_bit, two_to};
use crate::math::tables::gamma::HALF_LN_TWO_PI;
use crate::math::tables::log_gamma::LOG_GAMMA;
use crate::math::wide::Double;

const FIRST_PIECE: f32 = two_to(-10);

/// The coefficient of x^2 in ln gamma(1 + x).
const CURVE: f32 = PI * PI / 12.0;

#[inline(always)]
pub fn lgamma(x: f32) -> Guess {
    LOG_GAMMA.at(Place::geometric(x, FIRST_PIECE))
}

#[inline(always)]
pub fn tgamma(x: f32) -> Guess {
    let logarithm = lgamma(x).unscaled();
    exp_of(logarithm.value, logarithm.error(), 0).provided(x < 35.0)
}

#[inline(always)]
pub fn far_lgamma(x: f32) -> Guess {
    reflected(x).0
}

#[inline(always)]
pub fn far_tgamma(x: f32) -> Unbounded {
    let (logarithm, sign) = reflected(x);
    let power = far_exp_of(logarithm.value.normalized(), logarithm.error());
    Unbounded { significand: power.significand.signed(sign), ..power }.provided(logarithm.is_valid)
}

/// Below the pieces, -ln |x| + ln gamma(1 + x), of which the cubic term is below 0.401 |x|^3.
/// From 2^21 up, x (ln x - 1) + ln(2 pi / x) / 2, of which the next term is below 2^-49.
#[inline(always)]
pub fn extreme_lgamma(x: f32) -> Guess {
    let logarithm = ln(x.abs());
    if x.abs() < FIRST_PIECE {
        let series = horner(x, [-EULER_GAMMA, CURVE]);
        let error = fma(x.abs(), fma(x * x, 0.5, two_to(-21)), logarithm.error());
        return Guess::absolute(logarithm.value.scaled(-1.0).plus_small_product(x, series), error);
    }
    let Pair { hi, lo } = logarithm.value.normalized();
    let value = Pair { hi: hi - 1.0, lo }.times_float(x).plus_small(fma(
        hi,
        -0.5,
        HALF_LN_TWO_PI.hi as f32,
    ));
    Guess::new(value, x, fma(hi, two_to(-43), logarithm.error())).provided(x > two_to(21))
}

/// gamma(1 + x) / x, of which the next term is below 0.91 x^2.
#[inline(always)]
pub fn tiny_tgamma(x: f32) -> Guess {
    let pole = Pair::of(1.0).over_normalized(Pair::of(x));
    let value = pole.plus_small(horner(x, [-EULER_GAMMA, CURVE + 0.5 * EULER_GAMMA * EULER_GAMMA]));
    let error = fma(pole.hi.abs(), two_to(-42), fma(x, x, two_to(-22)));
    Guess::absolute(value, error).provided(x.abs() < FIRST_PIECE)
}

/// ln |gamma(x)| = ln pi - ln |x sin(pi x)| - ln gamma(-x) for a negative `x`, and the sign of gamma(x).
#[inline(always)]
fn reflected(x: f32) -> (Guess, u32) {
    const LN_PI: Pair =
        Pair::near(Double { hi: 2.0 * HALF_LN_TWO_PI.hi - core::f64::consts::LN_2, lo: 0.0 });
    let (whole, count) = nearest_integer(x, 1.0);
    let (sine, mirrored) = (sinpi((x - whole).abs()), lgamma(-x).unscaled());
    let wave = ln_of(sine.value.normalized().times_float(-x));
    let sum =
        mirrored.value.plus(wave.value.hi).plus(-LN_PI.hi).plus_small(wave.value.lo - LN_PI.lo);
    // The relative error of the sine is an absolute one of its logarithm.
    let error = fma(sine.error(), seed::reciprocal(sine.value.hi), wave.error() + two_to(-42));
    let guess = Guess::absolute(sum.scaled(-1.0), fma(mirrored.error(), 1.25, error));
    (guess.provided((x < 0.0) & (x > -two_to(21))), count << 31 ^ sign_bit(x - whole))
}
