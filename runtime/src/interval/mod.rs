//! Interval arithmetic. This file has the type, its measures and its set operations.

mod arithmetic;
mod convert;
mod decorated;
mod functions;
mod operators;
mod parse;
mod periodic;
mod print;
mod relations;
mod traits;

use bytemuck::{Pod, Zeroable};

pub use self::convert::literal;
pub use self::decorated::{Decorated, Decoration};
pub use self::parse::ParseIntervalError;
pub use self::relations::{Comparand, Overlap};
use crate::{Float, ForeignMode, gpu_math, round};

/// The real numbers between two `f32` or two `f64`, ends included unless they are infinite.
///
/// The result of an operation holds its exact value at every point of the operands, whatever the
/// caller's policy. As in IEEE 1788, points outside a function's domain are left out.
/// [`Decorated`] records when that happens.
///
/// ```
/// use gpu_math::Interval;
///
/// let third = Interval::point(1f32) / 3.0;
/// assert_eq!(third.lo().next_up(), third.hi());
/// assert!((third * 3.0).contains(1.0));
/// assert_eq!(Interval::new(-1.0, 4.0).sqrt(), Interval::new(0.0, 2.0));
/// ```
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Interval<F> {
    // Both are NaN in the empty interval, so that most operations keep it empty with no test.
    lo: F,
    hi: F,
}

// SAFETY: two floats of one type have no padding, and no unsafe code relies on their values.
unsafe impl<F: Float> Zeroable for Interval<F> {}
// SAFETY: as above.
unsafe impl<F: Float> Pod for Interval<F> {}

#[gpu_math(rounding = "rn")]
impl<F: Float> Interval<F> {
    /// No number.
    pub const EMPTY: Self = Self { lo: F::NAN, hi: F::NAN };
    /// Every real number.
    pub const ENTIRE: Self = Self { lo: F::NEG_INFINITY, hi: F::INFINITY };
    /// Only 0.
    pub const ZERO: Self = Self { lo: F::ZERO, hi: F::ZERO };
    /// Only 1.
    pub const ONE: Self = Self { lo: F::ONE, hi: F::ONE };

    const NOT_NEGATIVE: Self = Self { lo: F::ZERO, hi: F::INFINITY };

    /// The numbers from `lo` to `hi`. For a constant, use [`interval!`](crate::interval) or
    /// [`new_const`](Self::new_const).
    ///
    /// # Panics
    /// If [`try_new`](Self::try_new) gives `None`, or panics.
    #[inline]
    #[track_caller]
    pub fn new(lo: F, hi: F) -> Self {
        let Some(interval) = Self::try_new(lo, hi) else { refuse_ends() };
        interval
    }

    /// The numbers from `lo` to `hi`, or `None` if there is none or an end is NaN.
    ///
    /// # Panics
    /// If this thread is in a [`ForeignMode`], in which bounds would be wrong.
    #[inline]
    #[track_caller]
    pub fn try_new(lo: F, hi: F) -> Option<Self> {
        ForeignMode::assert_absent();
        (lo <= hi && lo < F::INFINITY && hi > F::NEG_INFINITY).then_some(Self { lo, hi })
    }

    /// Only `x`. A literal such as `0.1` has been rounded before it gets here, unlike one in
    /// [`interval!`](crate::interval).
    ///
    /// # Panics
    /// If `x` is infinite or NaN, or this thread is in a [`ForeignMode`].
    #[inline]
    #[track_caller]
    pub fn point(x: F) -> Self {
        ForeignMode::assert_absent();
        Self::operand(x)
    }

    /// A float beside an operator. A test of the mode there would keep loops from vectorising.
    #[inline]
    #[track_caller]
    fn operand(x: F) -> Self {
        assert!(x.is_finite(), "a point of an interval must be finite");
        Self { lo: x, hi: x }
    }

    /// The lower end, or +∞ if the interval is empty.
    #[inline]
    pub fn lo(self) -> F {
        if self.is_empty() { F::INFINITY } else { self.lo }
    }

    /// The upper end, or -∞ if the interval is empty.
    #[inline]
    pub fn hi(self) -> F {
        if self.is_empty() { F::NEG_INFINITY } else { self.hi }
    }

    /// The finite float nearest to the middle: 0 for [`ENTIRE`](Self::ENTIRE), and NaN if empty.
    #[inline]
    pub fn midpoint(self) -> F {
        let middle = (self.lo + self.hi) * F::from(0.5f32);
        if middle.is_finite() {
            return middle;
        }
        core::hint::cold_path();
        if self == Self::ENTIRE {
            F::ZERO
        } else {
            self.lo.midpoint(self.hi).clamp(-F::MAX, F::MAX)
        }
    }

    /// The distance between the ends, rounded up. NaN if empty.
    #[inline]
    pub fn width(self) -> F {
        round!(ru, self.hi - self.lo)
    }

    /// The distance from [`midpoint`](Self::midpoint) to the farther end, rounded up. NaN if empty.
    #[inline]
    pub fn radius(self) -> F {
        let middle = self.midpoint();
        round!(ru, (middle - self.lo).max(self.hi - middle))
    }

    /// The greatest absolute value. NaN if empty.
    #[inline]
    pub fn magnitude(self) -> F {
        self.lo.abs().max(self.hi.abs())
    }

    /// The least absolute value. NaN if empty.
    #[inline]
    pub fn mignitude(self) -> F {
        if self.contains(F::ZERO) { F::ZERO } else { self.lo.abs().min(self.hi.abs()) }
    }

    /// The parts up to and from the [`midpoint`](Self::midpoint), which both hold it. If there is no
    /// float between the ends, one part is all of it.
    #[inline]
    pub fn bisect(self) -> (Self, Self) {
        let middle = self.midpoint();
        (Self { hi: middle, ..self }, Self { lo: middle, ..self })
    }

    /// The numbers that both hold.
    #[inline]
    pub fn intersection(self, other: Self) -> Self {
        if self.lo <= other.hi && other.lo <= self.hi {
            return Self { lo: self.lo.max(other.lo), hi: self.hi.min(other.hi) };
        }
        Self::EMPTY
    }

    /// The least interval that holds both.
    #[inline]
    pub fn hull(self, other: Self) -> Self {
        Self { lo: self.lo.min(other.lo), hi: self.hi.max(other.hi) }
    }

    /// The hull of `bounds` at each pair of ends, which is the range of a function that is monotonic
    /// in each argument. A NaN is skipped.
    #[inline]
    fn over_corners(self, other: Self, bounds: impl Fn(F, F) -> Self) -> Self {
        let along = |x| bounds(x, other.lo).hull(bounds(x, other.hi));
        along(self.lo).hull(along(self.hi))
    }
}

#[inline]
#[track_caller]
const fn refuse_ends() -> ! {
    panic!("an interval's ends must be in order, with a real number between them")
}
