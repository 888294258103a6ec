//! The traits that euclid declares for itself, for its angles, rotations and rounding to a grid.

use euclid::Trig;
use euclid::approxeq::ApproxEq;
use euclid::num::{Ceil, Floor, Round};

use super::{forward, one_liners};
use crate::policy::Policy;
use crate::{Float, Rounded};

/// `fast_atan2` is the correctly rounded `atan2`.
impl<F: Float, P: Policy> Trig for Rounded<F, P> {
    forward!(sin cos tan);
    one_liners! {
        fn fast_atan2(y: Self, x: Self) -> Self = y.atan2(x);
        fn degrees_to_radians(degrees: Self) -> Self = degrees.to_radians();
        fn radians_to_degrees(radians: Self) -> Self = radians.to_degrees();
    }
}

/// As for euclid's floats, this is the floor of `self + 0.5`.
impl<F: Float, P: Policy> Round for Rounded<F, P> {
    one_liners! { fn round(self) -> Self = Self::floor(self + Self::either(0.5, 0.5)); }
}

impl<F: Float, P: Policy> Floor for Rounded<F, P> {
    forward!(floor);
}

impl<F: Float, P: Policy> Ceil for Rounded<F, P> {
    forward!(ceil);
}

impl<F: Float, P: Policy> ApproxEq<Self> for Rounded<F, P> {
    one_liners! {
        fn approx_epsilon() -> Self = Self::either(1e-6, 1e-6);
        fn approx_eq_eps(&self, other: &Self, epsilon: &Self) -> bool = (self - other).abs() < *epsilon;
    }
}
