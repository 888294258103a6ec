//! Comparisons within a tolerance. Their differences and products round under the policy.

use approx::{AbsDiffEq, RelativeEq, UlpsEq};

use super::{constants, one_liners};
use crate::policy::Policy;
use crate::{Float, Rounded};

impl<F: Float, P: Policy> AbsDiffEq for Rounded<F, P> {
    type Epsilon = Self;

    constants!(default_epsilon: EPSILON);
    one_liners! {
        fn abs_diff_eq(&self, other: &Self, epsilon: Self) -> bool = (self - other).abs() <= epsilon;
    }
}

impl<F: Float, P: Policy> RelativeEq for Rounded<F, P> {
    constants!(default_max_relative: EPSILON);

    #[inline]
    fn relative_eq(&self, other: &Self, epsilon: Self, max_relative: Self) -> bool {
        let tolerance = epsilon.max(self.abs().max(other.abs()) * max_relative);
        self == other || self.is_finite() && other.is_finite() && self.abs_diff_eq(other, tolerance)
    }
}

impl<F: Float, P: Policy> UlpsEq for Rounded<F, P> {
    one_liners! { fn default_max_ulps() -> u32 = 4; }

    #[inline]
    fn ulps_eq(&self, other: &Self, epsilon: Self, max_ulps: u32) -> bool {
        let ulps = self.0.encode().abs_diff(other.0.encode());
        self.abs_diff_eq(other, epsilon)
            || self.signum() == other.signum() && ulps <= max_ulps.into()
    }
}
