//! Elementary functions: the library's directed results at the points where each has its extremes.

use super::Interval;
use crate::math::bounds;
use crate::{Float, gpu_math, round};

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
}

#[gpu_math(rounding = "rd")]
impl<F: Float> Interval<F> {
    /// The greatest integer that is not above each number.
    #[inline]
    pub fn floor(self) -> Self {
        Self { lo: self.lo.floor(), hi: self.hi.floor() }
    }

    /// The least integer that is not below each number.
    #[inline]
    pub fn ceil(self) -> Self {
        Self { lo: self.lo.ceil(), hi: self.hi.ceil() }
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

    /// The sine.
    #[inline]
    pub fn sin(self) -> Self {
        self.wave(1, |x| {
            let (below, above) = bounds::sin(x, x);
            (Self { lo: below, hi: above }, quadrant((below, x.cos())))
        })
    }

    /// The cosine.
    #[inline]
    pub fn cos(self) -> Self {
        self.wave(0, |x| {
            let (below, above) = bounds::cos(x, x);
            (Self { lo: below, hi: above }, quadrant((x.sin(), below)))
        })
    }

    /// The tangent.
    #[inline]
    pub fn tan(self) -> Self {
        if self.is_empty() {
            return self;
        }
        let arc = Arc::new(self, self.at_ends(|x| quadrant(x.sin_cos())));
        if arc.passes(1) || arc.passes(3) {
            return Self::ENTIRE;
        }
        Self::from_bounds(bounds::tan(self.lo, self.hi))
    }

    /// The range of the sine or cosine, whose peak is `peak` right angles into each turn. `at` gives
    /// its enclosure at an angle, and that angle's quadrant.
    #[inline]
    fn wave(self, peak: u32, at: impl Fn(F) -> (Self, u32)) -> Self {
        if self.is_empty() {
            return self;
        }
        let [(start, first), (end, last)] = self.at_ends(at);
        let arc = Arc::new(self, [first, last]);
        Self {
            lo: if arc.passes(peak + 2) { -F::ONE } else { start.lo.min(end.lo) },
            hi: if arc.passes(peak) { F::ONE } else { start.hi.max(end.hi) },
        }
    }

    /// `function` at each end, with one call for a point.
    #[inline]
    fn at_ends<T: Copy>(self, function: impl Fn(F) -> T) -> [T; 2] {
        let start = function(self.lo);
        [start, if self.lo == self.hi { start } else { function(self.hi) }]
    }

    #[inline]
    fn from_bounds((lo, hi): (F, F)) -> Self {
        Self { lo, hi }
    }
}

/// The signs of the sine and cosine, rounded down, give the quadrant exactly, however large the angle is.
#[gpu_math(rounding = "rd")]
#[inline]
fn quadrant<F: Float>((sin, cos): (F, F)) -> u32 {
    2 * u32::from(sin < F::ZERO) + u32::from((sin < F::ZERO) != (cos < F::ZERO))
}

/// An interval of angles, placed on the circle.
struct Arc {
    first_quadrant: u32,
    /// How many multiples of π/2 it passes, up to 4.
    crossings: u32,
}

#[gpu_math(rounding = "rd")]
impl Arc {
    /// The quadrants of the ends leave whole turns open, which a rough width settles.
    #[inline]
    fn new<F: Float>(Interval { lo, hi }: Interval<F>, [first_quadrant, last]: [u32; 2]) -> Self {
        let least = (last + 4 - first_quadrant) % 4;
        // With `least` crossings the width is under (least + 1) π/2. With more it is over (least + 3) π/2.
        let has_turn = hi - lo > F::from(1.5 * (least + 2) as f32);
        Self { first_quadrant, crossings: if has_turn { 4 } else { least } }
    }

    /// Whether it holds an angle of `right_angles` times π/2, plus whole turns, past its start.
    #[inline]
    fn passes(&self, right_angles: u32) -> bool {
        (right_angles + 3 - self.first_quadrant) % 4 < self.crossings
    }
}
