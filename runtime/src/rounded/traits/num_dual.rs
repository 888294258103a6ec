//! The traits by which num-dual takes a type as the real part of its dual numbers.

use gpu_math_intrinsics::dispatch::{constant, op};
use num_dual::{DualNum, DualNumFloat};

use super::{forward, one_liners};
use crate::forward::{dual_methods, real_part};
use crate::policy::Policy;
use crate::{Float, Rounded};

real_part!([F: Float, P: Policy] Rounded<F, P>);

impl<F: Float, P: Policy> DualNumFloat for Rounded<F, P> {
    const THIRD: Self = Self::either(
        constant::binary::<P, op::Div, _>(1.0, 3.0).unwrap(),
        constant::binary::<P, op::Div, _>(1.0, 3.0).unwrap(),
    );
    const HALF: Self = Self::either(0.5, 0.5);
    const TWO: Self = Self::either(2.0, 2.0);
    const THREE: Self = Self::either(3.0, 3.0);
    const FOUR: Self = Self::either(4.0, 4.0);
    const SIX: Self = Self::either(6.0, 6.0);
    const TEN: Self = Self::either(10.0, 10.0);
    const FIFTEEN: Self = Self::either(15.0, 15.0);
}

/// The spherical Bessel functions are formulas, in which each step rounds under `P`.
impl<F: Float, P: Policy> DualNum for Rounded<F, P> {
    dual_methods!();

    #[inline]
    fn sph_j0(&self) -> Self {
        let x = *self;
        if x.abs() < Self::EPSILON { Self::ONE - x * x / Self::SIX } else { x.sin() / x }
    }

    #[inline]
    fn sph_j1(&self) -> Self {
        let (x, (sin, cos)) = (*self, self.sin_cos());
        if x.abs() < Self::EPSILON { x / Self::THREE } else { (sin / x - cos) / x }
    }

    #[inline]
    fn sph_j2(&self) -> Self {
        let (x, square, (sin, cos)) = (*self, self * self, self.sin_cos());
        if x.abs() < Self::EPSILON {
            return square / Self::FIFTEEN;
        }
        ((Self::THREE - square) * sin - Self::THREE * x * cos) / (x * square)
    }
}
