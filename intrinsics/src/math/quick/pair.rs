//! Sums of two floats, with only as much care for the second as each use needs.

use super::{fma, seed};
use crate::backend::two_sum;

/// The unevaluated sum `hi + lo`, where `lo` is much the smaller but may exceed an ulp of `hi`.
#[derive(Clone, Copy)]
pub struct Pair {
    pub hi: f32,
    pub lo: f32,
}

impl Pair {
    /// `x` itself. The compiler removes additions of -0.
    #[inline(always)]
    pub const fn of(x: f32) -> Self {
        Self { hi: x, lo: -0.0 }
    }

    #[inline(always)]
    pub const fn new([hi, lo]: [f32; 2]) -> Self {
        Self { hi, lo }
    }

    /// The exact product.
    #[inline(always)]
    pub fn product(a: f32, b: f32) -> Self {
        Self { hi: a * b, lo: fma(a, b, -(a * b)) }
    }

    /// The exact sum.
    #[inline(always)]
    pub fn sum(a: f32, b: f32) -> Self {
        Self::new(two_sum(a, b).into())
    }

    /// The exact sum, where `large` is a multiple of the last place of `small`, as it is if it is
    /// zero or the greater in size.
    #[inline(always)]
    pub fn ordered_sum(large: f32, small: f32) -> Self {
        let hi = large + small;
        Self { hi, lo: (large - hi) + small }
    }

    /// `a * b + c` with its rounding error. `c` is zero or within a factor of two of the result.
    #[inline(always)]
    pub fn fused(a: f32, b: f32, c: f32) -> Self {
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
    pub fn plus_small(self, term: f32) -> Self {
        Self { lo: self.lo + term, ..self }
    }

    /// Adds a product that is no larger than `lo` may be.
    #[inline(always)]
    pub fn plus_small_product(self, a: f32, b: f32) -> Self {
        Self { lo: fma(a, b, self.lo), ..self }
    }

    #[inline(always)]
    pub fn plus(self, term: f32) -> Self {
        Self::sum(self.hi, term).plus_small(self.lo)
    }

    /// Adds `large`, as [`Pair::ordered_sum`] does.
    #[inline(always)]
    pub fn added_to(self, large: f32) -> Self {
        Self::ordered_sum(large, self.hi).plus_small(self.lo)
    }

    /// Adds a pair whose `hi` is `large`, as [`Pair::ordered_sum`] does.
    #[inline(always)]
    pub fn added_to_pair(self, large: Self) -> Self {
        self.added_to(large.hi).plus_small(large.lo)
    }

    /// Multiplies by a power of two of either sign.
    #[inline(always)]
    pub fn scaled(self, power: f32) -> Self {
        Self { hi: self.hi * power, lo: self.lo * power }
    }

    /// Negates if `sign` is a sign bit, and not if it is zero.
    #[inline(always)]
    pub fn flipped(self, sign: u32) -> Self {
        self.scaled(f32::from_bits(1f32.to_bits() | sign))
    }

    #[inline(always)]
    pub fn times_float(self, factor: f32) -> Self {
        Self::product(self.hi, factor).plus_small_product(self.lo, factor)
    }

    /// The product, less that of the two `lo`.
    #[inline(always)]
    pub fn times(self, factor: Self) -> Self {
        self.times_float(factor.hi).plus_small_product(self.hi, factor.lo)
    }

    /// The quotient. The relative error is about 2^-22 times the greater ratio of `lo` to `hi`.
    #[inline(always)]
    pub fn over(self, divisor: Self) -> Self {
        self.divide(divisor, seed::reciprocal(divisor.hi + divisor.lo))
    }

    /// [`Pair::over`] a divisor that is normalized.
    #[inline(always)]
    pub fn over_normalized(self, divisor: Self) -> Self {
        self.divide(divisor, seed::reciprocal(divisor.hi))
    }

    #[inline(always)]
    fn divide(self, divisor: Self, reciprocal: f32) -> Self {
        let hi = self.hi * reciprocal;
        Self { hi, lo: fma(-hi, divisor.lo, fma(-hi, divisor.hi, self.hi) + self.lo) * reciprocal }
    }

    /// The square root of a pair that is nearly normalized, within 2^-42. Zero gives NaN.
    #[inline(always)]
    pub fn root(self) -> Self {
        let reciprocal = seed::reciprocal_root(self.hi);
        let hi = self.hi * reciprocal;
        Self { hi, lo: (fma(-hi, hi, self.hi) + self.lo) * (0.5 * reciprocal) }
    }
}
