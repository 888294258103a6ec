//! What the first tier returns, and the test that rounds it.

use crate::math::estimate::Estimate;
use crate::math::wide::Double;
use crate::policy::Policy;

/// A number and a bound on its error.
#[derive(Clone, Copy)]
pub struct Guess;

impl Guess {
    /// No guess at all.
    pub const NONE: Self = Self;

    /// The rounded result, if every number that it may be rounds alike.
    #[inline(always)]
    pub fn round<P: Policy>(self) -> Option<f64> {
        None
    }

    /// The value and its bound, unless the arguments were declined.
    #[inline(always)]
    pub fn unrounded(self) -> Option<Estimate<Double>> {
        None
    }
}
