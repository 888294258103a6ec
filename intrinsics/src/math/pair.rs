//! Sums of two floats, with only as much care for the second as each use needs.

use crate::backend::two_sum;
use crate::policy::Rn;
use crate::{Real, ops};

/// `f32` or `f64`, as a part of a [`Pair`].
pub trait Part: Real {
    const NEGATIVE_ZERO: Self;
}

impl Part for f32 {
    const NEGATIVE_ZERO: Self = -0.0;
}

impl Part for f64 {
    const NEGATIVE_ZERO: Self = -0.0;
}

#[inline(always)]
pub fn fma<F: Real>(a: F, b: F, c: F) -> F {
    ops::fma::<Rn, F>(a, b, c)
}

/// The polynomial with these coefficients, in rising order.
#[inline(always)]
pub fn horner<F: Real, const N: usize>(x: F, coefficients: [F; N]) -> F {
    // An iterator's `fold` might not be inlined into code that is compiled for an fma.
    let (mut sum, mut rest) = (coefficients[N - 1], &coefficients[..N - 1]);
    while let [lower @ .., term] = rest {
        (sum, rest) = (fma(sum, x, *term), lower);
    }
    sum
}

/// The unevaluated sum `hi + lo`, where `lo` is much the smaller but may exceed an ulp of `hi`.
#[derive(Clone, Copy)]
pub struct Pair<F> {
    pub hi: F,
    pub lo: F,
}

impl<F: Part> Pair<F> {
    /// `x` itself. The compiler removes additions of -0.
    #[inline(always)]
    pub const fn of(x: F) -> Self {
        Self { hi: x, lo: F::NEGATIVE_ZERO }
    }

    #[inline(always)]
    pub const fn new([hi, lo]: [F; 2]) -> Self {
        Self { hi, lo }
    }

    /// The exact product.
    #[inline(always)]
    pub fn product(a: F, b: F) -> Self {
        Self { hi: a * b, lo: fma(a, b, -(a * b)) }
    }

    /// The exact sum.
    #[inline(always)]
    pub fn sum(a: F, b: F) -> Self {
        Self::new(two_sum(a, b).into())
    }

    /// The exact sum, where `large` is a multiple of the last place of `small`, as it is if it is
    /// zero or the greater in size.
    #[inline(always)]
    pub fn ordered_sum(large: F, small: F) -> Self {
        let hi = large + small;
        Self { hi, lo: (large - hi) + small }
    }

    /// `a * b + c` with its rounding error. `c` is zero or within a factor of two of the result.
    #[inline(always)]
    pub fn fused(a: F, b: F, c: F) -> Self {
        let hi = fma(a, b, c);
        Self { hi, lo: fma(a, b, c - hi) }
    }

    /// The same sum, with `lo` at most half an ulp of `hi`.
    #[inline(always)]
    pub fn normalized(self) -> Self {
        Self::ordered_sum(self.hi, self.lo)
    }

    /// Adds a term that is no larger than `lo` may be.
    #[inline(always)]
    pub fn plus_small(self, term: F) -> Self {
        Self { lo: self.lo + term, ..self }
    }

    /// Adds a product that is no larger than `lo` may be.
    #[inline(always)]
    pub fn plus_small_product(self, a: F, b: F) -> Self {
        Self { lo: fma(a, b, self.lo), ..self }
    }

    #[inline(always)]
    pub fn plus(self, term: F) -> Self {
        Self::sum(self.hi, term).plus_small(self.lo)
    }

    /// Adds `large`, as [`Pair::ordered_sum`] does.
    #[inline(always)]
    pub fn added_to(self, large: F) -> Self {
        Self::ordered_sum(large, self.hi).plus_small(self.lo)
    }

    /// Adds a pair whose `hi` is `large`, as [`Pair::ordered_sum`] does.
    #[inline(always)]
    pub fn added_to_pair(self, large: Self) -> Self {
        self.added_to(large.hi).plus_small(large.lo)
    }

    /// Multiplies by a power of two of either sign.
    #[inline(always)]
    pub fn scaled(self, power: F) -> Self {
        Self { hi: self.hi * power, lo: self.lo * power }
    }

    #[inline(always)]
    pub fn times_float(self, factor: F) -> Self {
        Self::product(self.hi, factor).plus_small_product(self.lo, factor)
    }

    /// The product, less that of the two `lo`.
    #[inline(always)]
    pub fn times(self, factor: Self) -> Self {
        self.times_float(factor.hi).plus_small_product(self.hi, factor.lo)
    }

    /// The quotient, from a first guess at it and at the divisor's reciprocal. Its relative error is
    /// the product of theirs.
    #[inline(always)]
    pub fn quotient_from(self, divisor: Self, hi: F, reciprocal: F) -> Self {
        Self { hi, lo: fma(-hi, divisor.lo, fma(-hi, divisor.hi, self.hi) + self.lo) * reciprocal }
    }

    /// The square root, by one Newton step from a first guess at it and at its slope.
    #[inline(always)]
    pub fn root_from(self, hi: F, slope: F) -> Self {
        Self { hi, lo: (fma(-hi, hi, self.hi) + self.lo) * slope }
    }
}
