//! The gamma function of a positive argument, from a piecewise polynomial for its logarithm.

use super::exp::exp_of;
use super::guess::Guess;
use super::pieces::Place;
use super::two_to;
use crate::math::tables::log_gamma::LOG_GAMMA;

#[inline(always)]
fn logarithm(x: f32) -> Guess {
    LOG_GAMMA.at(Place::geometric(x, two_to(-12)))
}

#[inline(always)]
pub fn lgamma(x: f32) -> Guess {
    if x > 0.0 { logarithm(x) } else { Guess::NONE }
}

#[inline(always)]
pub fn tgamma(x: f32) -> Guess {
    if !(x > 0.0 && x < 35.0) {
        return Guess::NONE;
    }
    let logarithm = logarithm(x).unscaled();
    exp_of(logarithm.value, logarithm.error(), 0)
}
