//! The gamma function of a positive argument, from a piecewise polynomial for its logarithm.

use super::exp::exp_of;
use super::guess::Guess;
use super::pieces::Place;
use super::two_to;
use crate::math::tables::log_gamma::LOG_GAMMA;

#[inline(always)]
pub fn lgamma(x: f32) -> Guess {
    LOG_GAMMA.at(Place::geometric(x, two_to(-10)))
}

#[inline(always)]
pub fn tgamma(x: f32) -> Guess {
    let logarithm = lgamma(x).unscaled();
    exp_of(logarithm.value, logarithm.error(), 0).provided(x < 35.0)
}
