//! Elementary functions: the library's directed results at the points where each has its extremes.

use super::Interval;
use crate::math::bounds;
use crate::{Float, gpu_math, math, round};

/// Functions that rise over their domain. A pole alone gives two equal infinities, and so no number.
macro_rules! increasing {
    ($($(#[$doc:meta])* fn $name:ident = $bounds:path $(, on $lo:expr, $hi:expr)?;)*) => {
        #[gpu_math(rounding = "rd")]
        impl<F: Float> Interval<F> {$(
            $(#[$doc])*
            #[inline]
            pub fn $name(self) -> Self {
                let Self { lo, hi } = self $(.intersection(Self { lo: $lo, hi: $hi }))?;
                let (lo, hi) = $bounds(lo, hi);
                Self::try_new(lo, hi).unwrap_or(Self::EMPTY)
            }
        )*}
    };
}

increasing! {
    /// The cube root.
    fn cbrt = bounds::cbrt;
    /// e^`self`.
    fn exp = bounds::exp;
    /// 2^`self`.
    fn exp2 = bounds::exp2;
    /// 10^`self`.
    fn exp10 = bounds::exp10;
    /// e^`self` - 1.
    fn exp_m1 = bounds::expm1;
    /// The natural logarithm.
    fn ln = bounds::log, on F::ZERO, F::INFINITY;
    /// The logarithm to base 2.
    fn log2 = bounds::log2, on F::ZERO, F::INFINITY;
    /// The logarithm to base 10.
    fn log10 = bounds::log10, on F::ZERO, F::INFINITY;
    /// ln(1 + `self`).
    fn ln_1p = bounds::log1p, on -F::ONE, F::INFINITY;
    /// The inverse sine.
    fn asin = bounds::asin, on -F::ONE, F::ONE;
    /// The inverse tangent.
    fn atan = bounds::atan;
    /// The hyperbolic sine.
    fn sinh = bounds::sinh;
    /// The hyperbolic tangent.
    fn tanh = bounds::tanh;
    /// The inverse hyperbolic sine.
    fn asinh = bounds::asinh;
    /// The inverse hyperbolic cosine.
    fn acosh = bounds::acosh, on F::ONE, F::INFINITY;
    /// The inverse hyperbolic tangent.
    fn atanh = bounds::atanh, on -F::ONE, F::ONE;
    /// The error function.
    fn erf = bounds::erf;
    /// Radians as degrees.
    fn to_degrees = bounds::to_degrees;
    /// Degrees as radians.
    fn to_radians = bounds::to_radians;
}

/// Functions that round to an integer, and so never fall.
macro_rules! steps {
    ($($(#[$doc:meta])* fn $name:ident;)*) => {
        #[gpu_math(rounding = "rd")]
        impl<F: Float> Interval<F> {$(
            $(#[$doc])*
            #[inline]
            pub fn $name(self) -> Self {
                Self { lo: self.lo.$name(), hi: self.hi.$name() }
            }
        )*}
    };
}

steps! {
    /// The greatest integer that is not above each number.
    fn floor;
    /// The least integer that is not below each number.
    fn ceil;
    /// The integer part of each number.
    fn trunc;
    /// The integer nearest to each number, ties away from zero.
    fn round;
    /// The integer nearest to each number, ties to even.
    fn round_ties_even;
}

#[gpu_math(rounding = "rd")]
impl<F: Float> Interval<F> {
    /// -1, 0 or 1 for each number. Unlike a float's `signum`, it is 0 at zero.
    #[inline]
    pub fn sign(self) -> Self {
        let sign = |x: F| if x == F::ZERO { F::ZERO } else { x.signum() };
        Self { lo: sign(self.lo), hi: sign(self.hi) }
    }

    /// Each number less its integer part.
    #[inline]
    pub fn fract(self) -> Self {
        self % Self::ONE
    }

    /// 1 / sqrt(`self`).
    #[inline]
    pub fn rsqrt(self) -> Self {
        let Self { lo, hi } = self.intersection(Self::NOT_NEGATIVE).abs();
        if hi > F::ZERO { Self::from_bounds(bounds::rsqrt(hi, lo)) } else { Self::EMPTY }
    }

    /// `self.ln() / base.ln()`, which may not be the tightest.
    #[inline]
    pub fn log(self, base: Self) -> Self {
        self.ln() / base.ln()
    }

    /// 1 - erf(`self`).
    #[inline]
    pub fn erfc(self) -> Self {
        Self::from_bounds(bounds::erfc(self.hi, self.lo))
    }

    /// The standard normal distribution function. In f64 an end may be one float too far out.
    #[inline]
    pub fn normcdf(self) -> Self {
        let lo = math::generic::normcdf(self.lo);
        Self { lo, hi: round!(ru, math::generic::normcdf(self.hi)) }
    }

    /// The inverse cosine.
    #[inline]
    pub fn acos(self) -> Self {
        let Self { lo, hi } = self.intersection(Self { lo: -F::ONE, hi: F::ONE });
        Self::from_bounds(bounds::acos(hi, lo))
    }

    /// The hyperbolic cosine.
    #[inline]
    pub fn cosh(self) -> Self {
        let Self { lo, hi } = self.abs();
        Self::from_bounds(bounds::cosh(lo, hi))
    }

    /// sqrt(`self`^2 + `other`^2).
    #[inline]
    pub fn hypot(self, other: Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return Self::EMPTY;
        }
        let (x, y) = (self.abs(), other.abs());
        Self::from_bounds(bounds::hypot((x.lo, y.lo), (x.hi, y.hi)))
    }

    /// `self`^`n`.
    #[inline]
    pub fn powi(self, n: i32) -> Self {
        if self.is_empty() || (n < 0 && self == Self::ZERO) {
            return Self::EMPTY;
        }
        let base = if n % 2 == 0 { self.abs() } else { self };
        // The sign of a zero says from which side a negative power nears its pole.
        let (from, to) = match n {
            0.. => (base.lo, base.hi),
            _ if base.lo >= F::ZERO => (base.hi, base.lo.abs()),
            _ if base.hi <= F::ZERO => (-base.hi.abs(), base.lo),
            _ => return Self::ENTIRE,
        };
        Self { lo: from.powi(n), hi: round!(ru, to.powi(n)) }
    }

    /// `self`^`exponent`, for a positive base, and for zero to a positive power.
    #[inline]
    pub fn powf(self, exponent: Self) -> Self {
        let base = self.intersection(Self::NOT_NEGATIVE).abs();
        if base.is_empty() || exponent.is_empty() {
            return Self::EMPTY;
        }
        if base == Self::ZERO {
            return if exponent.hi > F::ZERO { base } else { Self::EMPTY };
        }
        let power = |x, y| Self::from_bounds(bounds::pow((x, y), (x, y)));
        let [low, high] = exponent.at_ends(|y| {
            let [first, second] = base.at_ends(|x| power(x, y));
            first.hull(second)
        });
        low.hull(high)
    }

    /// The angle of the points (`x`, `self`) other than the origin, in (-π, π].
    #[inline]
    pub fn atan2(self, x: Self) -> Self {
        if x.lo < F::ZERO && self.lo < F::ZERO && F::ZERO <= self.hi {
            let pi = round!(ru, F::ZERO.atan2(-F::ONE));
            return Self { lo: -pi, hi: pi };
        }
        self.over_corners(x, |y, x| {
            if y == F::ZERO && x == F::ZERO {
                return Self::EMPTY;
            }
            let y = if y == F::ZERO { F::ZERO } else { y };
            Self::from_bounds(bounds::atan2((y, x), (y, x)))
        })
    }

    /// `function` at each end, with one call for a point.
    #[inline]
    pub(super) fn at_ends<T: Copy>(self, function: impl Fn(F) -> T) -> [T; 2] {
        let start = function(self.lo);
        [start, if self.lo == self.hi { start } else { function(self.hi) }]
    }

    #[inline]
    pub(super) fn from_bounds((lo, hi): (F, F)) -> Self {
        Self { lo, hi }
    }
}
