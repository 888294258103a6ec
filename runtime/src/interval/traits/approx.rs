//! Intervals are close if they are equal, or each end is close to the other's as floats are.

use approx::{AbsDiffEq, RelativeEq, UlpsEq};

use crate::forward::one_liners;
use crate::policy::Rn;
use crate::{Decorated, Float, Interval, Rounded};

type End<F> = Rounded<F, Rn>;

/// An infinite end is close only to itself. The ends of the empty interval are infinite.
#[inline]
fn are_close<F: Float>(ends: [[F; 2]; 2], test: impl Fn(&End<F>, &End<F>) -> bool) -> bool {
    ends.into_iter().all(|[a, b]| {
        let (a, b) = (End::new(a), End::new(b));
        a == b || a.is_finite() && b.is_finite() && test(&a, &b)
    })
}

macro_rules! traits {
    ($($type:ident)*) => {$(
        impl<F: Float> $type<F> {
            #[inline]
            fn ends_beside(&self, other: &Self) -> [[F; 2]; 2] {
                [[self.lo(), other.lo()], [self.hi(), other.hi()]]
            }
        }

        impl<F: Float> AbsDiffEq for $type<F> {
            type Epsilon = F;

            one_liners! {
                fn default_epsilon() -> F = F::EPSILON;
                fn abs_diff_eq(&self, other: &Self, epsilon: F) -> bool =
                    are_close(self.ends_beside(other), |a, b| a.abs_diff_eq(b, epsilon.into()));
            }
        }

        impl<F: Float> RelativeEq for $type<F> {
            one_liners! {
                fn default_max_relative() -> F = F::EPSILON;
                fn relative_eq(&self, other: &Self, epsilon: F, ratio: F) -> bool =
                    are_close(self.ends_beside(other), |a, b| a.relative_eq(b, epsilon.into(), ratio.into()));
            }
        }

        impl<F: Float> UlpsEq for $type<F> {
            one_liners! {
                fn default_max_ulps() -> u32 = End::<F>::default_max_ulps();
                fn ulps_eq(&self, other: &Self, epsilon: F, ulps: u32) -> bool =
                    are_close(self.ends_beside(other), |a, b| a.ulps_eq(b, epsilon.into(), ulps));
            }
        }
    )*};
}

traits!(Interval Decorated);
