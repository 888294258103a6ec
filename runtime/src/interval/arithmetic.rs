//! Arithmetic. Lower ends take the attribute's `rd`.

use core::hint::cold_path;
use core::iter::{Product, Sum};
use core::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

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

#[gpu_math(rounding = "rd")]
impl<F: Float> Interval<F> {
    /// Zero times everything is NaN at every corner. Then the result is `at_zero`.
    #[inline]
    fn over_products(self, other: Self, at_zero: Self, bounds: impl Fn(F, F) -> Self) -> Self {
        // The sign of `y` tells which end gives which bound. A GPU is slow at f64 `min` and `max`.
        let along = |y: F| {
            let (least, greatest) =
                if y < F::ZERO { (self.hi, self.lo) } else { (self.lo, self.hi) };
            Self { lo: bounds(least, y).lo, hi: bounds(greatest, y).hi }
        };
        let (a, b) = (along(other.lo), along(other.hi));
        if size_of::<F>() == 8 && (a.lo <= a.hi) & (b.lo <= b.hi) {
            let lo = if a.lo < b.lo { a.lo } else { b.lo };
            return Self { lo, hi: if a.hi > b.hi { a.hi } else { b.hi } };
        } else if size_of::<F>() == 8 {
            cold_path();
        }
        let hull = self.over_corners(other, bounds);
        if hull.is_empty() {
            cold_path();
            return if self.is_empty() || other.is_empty() { hull } else { at_zero };
        }
        hull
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

/// Compound assignment, and a float on either side, which counts as [`Interval::point`].
macro_rules! mixed_operators {
    ($($operator:ident $method:ident, $assignment:ident $assign:ident;)*) => {$(
        impl<F: Float> $operator<F> for Interval<F> {
            type Output = Self;

            #[inline]
            #[track_caller]
            fn $method(self, x: F) -> Self {
                self.$method(Self::operand(x))
            }
        }

        impl<F: Float, T> $assignment<T> for Interval<F>
        where
            Self: $operator<T, Output = Self>,
        {
            #[inline]
            #[track_caller]
            fn $assign(&mut self, other: T) {
                *self = self.$method(other);
            }
        }

        mixed_operators!(@left $operator $method: f32 f64);
    )*};
    (@left $operator:ident $method:ident: $($float:ty)*) => {$(
        impl $operator<Interval<$float>> for $float {
            type Output = Interval<$float>;

            #[inline]
            #[track_caller]
            fn $method(self, other: Self::Output) -> Self::Output {
                Interval::operand(self).$method(other)
            }
        }
    )*};
}

mixed_operators! {
    Add add, AddAssign add_assign;
    Sub sub, SubAssign sub_assign;
    Mul mul, MulAssign mul_assign;
    Div div, DivAssign div_assign;
}

impl<F: Float> Sum for Interval<F> {
    #[inline]
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::ZERO, Add::add)
    }
}

impl<F: Float> Product for Interval<F> {
    #[inline]
    fn product<I: Iterator<Item = Self>>(factors: I) -> Self {
        factors.fold(Self::ONE, Mul::mul)
    }
}
