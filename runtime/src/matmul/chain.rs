//! What each element of a product is: a chain of steps, in order of the terms.

use core::marker::PhantomData;

use bytemuck::{Pod, Zeroable};

use crate::policy::{Policy, Rounding, Ru};
use crate::{Float, Interval, gpu_math, ops};

pub trait Chain: 'static {
    type Element: Pod + Send + Sync;
    /// An element is one of these, or two for an interval.
    type Float: Float;
    /// That of a float, or of an interval's upper end.
    type Policy: Policy;

    /// `a * b + sum`.
    fn step(a: Self::Element, b: Self::Element, sum: Self::Element) -> Self::Element;

    /// What pads the first factor where zeros pad the second. No such step changes a result.
    fn padding() -> Self::Element;

    /// The result of a chain that ends in `sum`.
    fn finish(sum: Self::Element) -> Self::Element;
}

pub struct Floats<P, F>(PhantomData<(P, F)>);

impl<P: Policy, F: Float> Chain for Floats<P, F> {
    type Element = F;
    type Float = F;
    type Policy = P;

    #[inline]
    fn step(a: F, b: F, sum: F) -> F {
        ops::fma::<P, F>(a, b, sum)
    }

    /// The sum of +0 and -0 is -0 when rounding down, and otherwise +0. So adding the zero of the
    /// other sign leaves both zeros as they are.
    #[inline]
    fn padding() -> F {
        F::decode(if matches!(P::ROUNDING, Rounding::Down) { 0 } else { F::FORMAT.sign_bit() })
    }

    #[inline]
    fn finish(sum: F) -> F {
        sum
    }
}

pub struct Intervals<F>(PhantomData<F>);

impl<F: Float> Chain for Intervals<F> {
    type Element = Interval<F>;
    type Float = F;
    type Policy = Ru;

    #[inline]
    fn step(a: Interval<F>, b: Interval<F>, sum: Interval<F>) -> Interval<F> {
        a.mul_add(b, sum)
    }

    #[inline]
    fn padding() -> Interval<F> {
        Interval::zeroed()
    }

    /// Gives each set one encoding. Padding may change the sign of an end that is zero, and each
    /// device has its own NaN.
    #[inline]
    #[gpu_math(rounding = "rn")]
    fn finish(sum: Interval<F>) -> Interval<F> {
        let ends = [sum.lo() + F::ZERO, sum.hi() + F::ZERO];
        if sum.is_empty() { Interval::EMPTY } else { bytemuck::cast(ends) }
    }
}
