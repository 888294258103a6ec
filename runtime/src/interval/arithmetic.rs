//! Arithmetic. Lower ends take the attribute's `rd`.

use core::hint::cold_path;
use core::ops::{Add, Div, Mul, Neg, Rem, Sub};

use gpu_math_intrinsics::quotients;

use super::Interval;
use crate::{Float, gpu_math, round};

#[gpu_math(rounding = "rd")]
impl<F: Float> Neg for Interval<F> {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self { lo: -self.hi, hi: -self.lo }
    }
}

#[gpu_math(rounding = "rd")]
impl<F: Float> Add for Interval<F> {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self { lo: self.lo + other.lo, hi: round!(ru, self.hi + other.hi) }
    }
}

#[gpu_math(rounding = "rd")]
impl<F: Float> Sub for Interval<F> {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self { lo: self.lo - other.hi, hi: round!(ru, self.hi - other.lo) }
    }
}

#[gpu_math(rounding = "rd")]
impl<F: Float> Mul for Interval<F> {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        self.over_products(other, Self::ZERO, |x, y| Self { lo: x * y, hi: round!(ru, x * y) })
    }
}

/// Zero is left out of the divisor: 1 / [0, 2] is [0.5, ∞], and 1 / [0, 0] is empty.
#[gpu_math(rounding = "rd")]
impl<F: Float> Div for Interval<F> {
    type Output = Self;

    #[inline]
    fn div(self, divisor: Self) -> Self {
        if let Some(ends) = quotients::try_bounds([self.lo, self.hi], [divisor.lo, divisor.hi]) {
            return Self::from_bounds(ends);
        }
        if !(divisor.lo > F::ZERO || divisor.hi < F::ZERO) {
            cold_path();
            if self.is_empty() || divisor.is_empty() || divisor == Self::ZERO {
                return Self::EMPTY;
            }
            if divisor.lo < F::ZERO && F::ZERO < divisor.hi {
                return if self == Self::ZERO { self } else { Self::ENTIRE };
            }
        }
        let (left, right) = (divisor.lo.abs(), divisor.hi.abs());
        let (Self { lo, hi }, least, greatest) =
            if divisor.lo < F::ZERO { (-self, right, left) } else { (self, left, right) };
        Self {
            lo: lo / if lo < F::ZERO { least } else { greatest },
            hi: round!(ru, hi / if hi > F::ZERO { least } else { greatest }),
        }
    }
}

/// Holds each `x - n * y`, where `n` is the integer part of `x / y`. It is exact for points, and
/// otherwise may not be the tightest.
#[gpu_math(rounding = "rd")]
impl<F: Float> Rem for Interval<F> {
    type Output = Self;

    #[inline]
    fn rem(self, divisor: Self) -> Self {
        let quotient = (self / divisor).trunc();
        if quotient.is_empty() {
            return quotient;
        }
        if self.is_point() && divisor.is_point() {
            return Self::operand(self.lo % divisor.lo);
        }
        let reach = divisor.magnitude();
        let any = self.hull(Self::ZERO).intersection(Self { lo: -reach, hi: reach });
        if quotient.is_point() { (-quotient).mul_add(divisor, self).intersection(any) } else { any }
    }
}

#[gpu_math(rounding = "rd")]
impl<F: Float> Interval<F> {
    /// The range of `bounds(x, y)`, which rises with `x * y`. `at_zero` is its range where that is zero.
    ///
    /// The sign of an end of `other` tells which end of `self` gives which bound. A zero counts as
    /// having the sign of the numbers beside it. Then, where zero times infinity gives NaN, the other
    /// end of `other` gives the bound. Both give NaN only for zero times everything.
    #[inline]
    fn over_products(self, other: Self, at_zero: Self, bounds: impl Fn(F, F) -> Self) -> Self {
        let along = |y: F, is_negative: bool| {
            let (least, greatest) =
                if is_negative { (self.hi, self.lo) } else { (self.lo, self.hi) };
            Self { lo: bounds(least, y).lo, hi: bounds(greatest, y).hi }
        };
        let (a, b) = (along(other.lo, other.lo < F::ZERO), along(other.hi, other.hi <= F::ZERO));
        // A GPU is slow at f64 `min` and `max`. These skip a NaN in `a`, and keep one in `b`.
        if size_of::<F>() == 8 {
            let lo = if a.lo < b.lo { a.lo } else { b.lo };
            let hi = if a.hi > b.hi { a.hi } else { b.hi };
            if lo <= hi {
                return Self { lo, hi };
            }
            cold_path();
        }
        let hull = a.hull(b);
        if hull.is_empty() & !(self.is_empty() | other.is_empty()) { at_zero } else { hull }
    }

    /// `self * factor + addend`, with each end rounded once.
    #[inline]
    pub fn mul_add(self, factor: Self, addend: Self) -> Self {
        let Self { lo, hi } = addend;
        self.over_products(factor, addend, |x, y| Self {
            lo: x.mul_add(y, lo),
            hi: round!(ru, x.mul_add(y, hi)),
        })
    }

    /// Every `x` for which `divisor * x` meets `self`, as Newton's method needs it. The pieces are in
    /// order, and the second is empty unless a divisor around zero leaves a gap.
    #[inline]
    #[doc(alias = "mulRevToPair")]
    pub fn div_extended(self, divisor: Self) -> (Self, Self) {
        if self.contains(F::ZERO) && divisor.contains(F::ZERO) {
            return (Self::ENTIRE, Self::EMPTY);
        }
        if !(divisor.lo < F::ZERO && F::ZERO < divisor.hi) {
            return (self / divisor, Self::EMPTY);
        }
        let by_negative = self / Self { hi: F::ZERO, ..divisor };
        let by_positive = self / Self { lo: F::ZERO, ..divisor };
        if self.lo > F::ZERO { (by_negative, by_positive) } else { (by_positive, by_negative) }
    }

    /// `1 / self`.
    #[inline]
    pub fn recip(self) -> Self {
        Self::ONE / self
    }

    /// The squares. Unlike `self * self`, it holds no negative number.
    #[inline]
    pub fn square(self) -> Self {
        let Self { lo, hi } = self.abs();
        Self { lo: lo * lo, hi: round!(ru, hi * hi) }
    }

    /// The square root.
    #[inline]
    pub fn sqrt(self) -> Self {
        let Self { lo, hi } = self.intersection(Self::NOT_NEGATIVE);
        Self { lo: lo.sqrt(), hi: round!(ru, hi.sqrt()) }
    }

    /// The absolute value.
    #[inline]
    pub fn abs(self) -> Self {
        Self { lo: self.mignitude(), hi: self.magnitude() }
    }

    /// The lesser of a number from each.
    #[inline]
    pub fn min(self, other: Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return Self::EMPTY;
        }
        Self { lo: self.lo.min(other.lo), hi: self.hi.min(other.hi) }
    }

    /// The greater of a number from each.
    #[inline]
    pub fn max(self, other: Self) -> Self {
        -(-self).min(-other)
    }
}
