//! Elementary functions: the library's directed results at the points where each has its extremes.

use super::Interval;
use crate::{Float, gpu_math, round};

/// Functions that rise over their domain. A pole alone gives two equal infinities, and so no number.
macro_rules! increasing {
    ($($(#[$doc:meta])* fn $name:ident $(on $lo:expr, $hi:expr)?;)*) => {
        #[gpu_math(rounding = "rd")]
        impl<F: Float> Interval<F> {$(
            $(#[$doc])*
            #[inline]
            pub fn $name(self) -> Self {
                let Self { lo, hi } = self $(.intersection(Self { lo: $lo, hi: $hi }))?;
                Self::try_new(lo.$name(), round!(ru, hi.$name())).unwrap_or(Self::EMPTY)
            }
        )*}
    };
}

increasing! {
    /// The cube root.
    fn cbrt;
    /// e^`self`.
    fn exp;
    /// 2^`self`.
    fn exp2;
    /// e^`self` - 1.
    fn exp_m1;
    /// The natural logarithm.
    fn ln on F::ZERO, F::INFINITY;
    /// The logarithm to base 2.
    fn log2 on F::ZERO, F::INFINITY;
    /// The logarithm to base 10.
    fn log10 on F::ZERO, F::INFINITY;
    /// ln(1 + `self`).
    fn ln_1p on -F::ONE, F::INFINITY;
    /// The inverse sine.
    fn asin on -F::ONE, F::ONE;
    /// The inverse tangent.
    fn atan;
    /// The hyperbolic sine.
    fn sinh;
    /// The hyperbolic tangent.
    fn tanh;
    /// The inverse hyperbolic sine.
    fn asinh;
    /// The inverse hyperbolic cosine.
    fn acosh on F::ONE, F::INFINITY;
    /// The inverse hyperbolic tangent.
    fn atanh on -F::ONE, F::ONE;
    /// The greatest integer that is not above each number.
    fn floor;
    /// The least integer that is not below each number.
    fn ceil;
}

#[gpu_math(rounding = "rd")]
impl<F: Float> Interval<F> {
    /// The inverse cosine.
    #[inline]
    pub fn acos(self) -> Self {
        let Self { lo, hi } = self.intersection(Self { lo: -F::ONE, hi: F::ONE });
        Self { lo: hi.acos(), hi: round!(ru, lo.acos()) }
    }

    /// The hyperbolic cosine.
    #[inline]
    pub fn cosh(self) -> Self {
        let Self { lo, hi } = self.abs();
        Self { lo: lo.cosh(), hi: round!(ru, hi.cosh()) }
    }

    /// sqrt(`self`^2 + `other`^2).
    #[inline]
    pub fn hypot(self, other: Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return Self::EMPTY;
        }
        let (x, y) = (self.abs(), other.abs());
        Self { lo: x.lo.hypot(y.lo), hi: round!(ru, x.hi.hypot(y.hi)) }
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
        base.over_corners(exponent, |x, y| Self { lo: x.powf(y), hi: round!(ru, x.powf(y)) })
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
            Self { lo: y.atan2(x), hi: round!(ru, y.atan2(x)) }
        })
    }

    /// The sine.
    #[inline]
    pub fn sin(self) -> Self {
        self.wave(1, |(sin, _)| sin, |x| round!(ru, x.sin()))
    }

    /// The cosine.
    #[inline]
    pub fn cos(self) -> Self {
        self.wave(0, |(_, cos)| cos, |x| round!(ru, x.cos()))
    }

    /// The tangent.
    #[inline]
    pub fn tan(self) -> Self {
        if self.is_empty() {
            return self;
        }
        let arc = Arc::new(self);
        if arc.passes(1) || arc.passes(3) {
            return Self::ENTIRE;
        }
        Self { lo: self.lo.tan(), hi: round!(ru, self.hi.tan()) }
    }

    /// The range of the sine or cosine, whose peak is `peak` right angles into each turn.
    #[inline]
    fn wave(self, peak: u32, below: impl Fn((F, F)) -> F, above: impl Fn(F) -> F) -> Self {
        if self.is_empty() {
            return self;
        }
        let arc = Arc::new(self);
        Self {
            lo: if arc.passes(peak + 2) { -F::ONE } else { below(arc.start).min(below(arc.end)) },
            hi: if arc.passes(peak) { F::ONE } else { above(self.lo).max(above(self.hi)) },
        }
    }
}

/// An interval of angles, placed on the circle.
struct Arc<F> {
    /// The sine and cosine of each end, rounded down.
    start: (F, F),
    end: (F, F),
    first_quadrant: u32,
    /// How many multiples of π/2 it passes, up to 4.
    crossings: u32,
}

#[gpu_math(rounding = "rd")]
impl<F: Float> Arc<F> {
    /// The signs of the sine and cosine give the quadrants exactly, however large the angles are.
    /// That leaves whole turns, which a rough width settles.
    #[inline]
    fn new(Interval { lo, hi }: Interval<F>) -> Self {
        let quadrant = |(sin, cos): (F, F)| {
            2 * u32::from(sin < F::ZERO) + u32::from((sin < F::ZERO) != (cos < F::ZERO))
        };
        let (start, end) = (lo.sin_cos(), hi.sin_cos());
        let first_quadrant = quadrant(start);
        let least = (quadrant(end) + 4 - first_quadrant) % 4;
        // With `least` crossings the width is under (least + 1) π/2. With more it is over (least + 3) π/2.
        let has_turn = hi - lo > F::from(1.5 * (least + 2) as f32);
        Self { start, end, first_quadrant, crossings: if has_turn { 4 } else { least } }
    }

    /// Whether it holds an angle of `right_angles` times π/2, plus whole turns, past its start.
    #[inline]
    fn passes(&self, right_angles: u32) -> bool {
        (right_angles + 3 - self.first_quadrant) % 4 < self.crossings
    }
}
