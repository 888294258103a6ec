//! The traits by which num-dual takes a type as the real part of its dual numbers.

use gpu_math_intrinsics::dispatch::{constant, op};
use num_dual::{DualNum, DualNumFloat, DualStruct, Mappable};

use super::{forward, one_liners};
use crate::policy::Policy;
use crate::{Float, Rounded};

impl<F: Float, P: Policy> DualStruct for Rounded<F, P> {
    type Real = Self;
    type Inner = Self;

    one_liners! {
        fn re(&self) -> Self = *self;
        fn from_inner(inner: &Self) -> Self = *inner;
    }
}

impl<F: Float, P: Policy> Mappable<Self> for Rounded<F, P> {
    type Output<O> = O;

    #[inline]
    fn map_dual<M: Fn(Self) -> O, O>(self, map: M) -> O {
        map(self)
    }
}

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
    type Primitive = Self;
    type InnerDual = Self;
    const NDERIV: usize = 0;

    forward!(&recip sqrt cbrt exp exp2 exp_m1 ln ln_1p log2 log10);
    forward!(&sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh);
    forward! {
        &mul_add(factor: Self, addend: Self) -> Self;
        powi(n: i32) -> Self;
        powf(exponent: Self) -> Self;
        log(base: Self) -> Self;
        atan2(other: Self) -> Self;
        sin_cos() -> (Self, Self);
    }
    one_liners! {
        fn from_re(real: Self) -> Self = real;
        fn scale(self, factor: &Self) -> Self = self * factor;
        fn powd(&self, exponent: Self) -> Self = Self::powf(*self, exponent);
    }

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
