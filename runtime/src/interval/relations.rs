//! Facts about one interval or two: set relations, and comparisons of their members.

use core::cmp::Ordering;

use super::{Decorated, Interval};
use crate::{Float, gpu_math};

#[gpu_math(rounding = "rn")]
impl<F: Float> Interval<F> {
    /// Whether it holds no number.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.lo.is_nan()
    }

    /// Whether it holds every number.
    #[inline]
    pub fn is_entire(self) -> bool {
        self == Self::ENTIRE
    }

    /// Whether it holds a number, and both ends are finite.
    #[inline]
    #[doc(alias = "isCommonInterval")]
    pub fn is_common(self) -> bool {
        (self.lo > F::NEG_INFINITY) & (self.hi < F::INFINITY)
    }

    /// Whether it holds just one number.
    #[inline]
    #[doc(alias = "isSingleton")]
    pub fn is_point(self) -> bool {
        self.lo == self.hi
    }

    /// Whether it holds `x`. An infinity is in no interval.
    #[inline]
    pub fn contains(self, x: F) -> bool {
        self.lo <= x && x <= self.hi && x.is_finite()
    }

    /// Whether `other` holds all of it.
    #[inline]
    pub fn is_subset(self, other: Self) -> bool {
        self.is_empty() || (other.lo <= self.lo && self.hi <= other.hi)
    }

    /// Whether `other` holds all of it, and reaches past each finite end.
    #[inline]
    pub fn is_interior(self, other: Self) -> bool {
        self.is_empty() || starts_before(other, self) && ends_before(self, other)
    }

    /// Whether no number is in both.
    #[inline]
    pub fn is_disjoint(self, other: Self) -> bool {
        !self.possibly_eq(other)
    }

    /// Whether neither end is above the same end of `other`, or both are empty.
    #[inline]
    pub fn is_less(self, other: Self) -> bool {
        self.lo <= other.lo && self.hi <= other.hi || self.is_empty() && other.is_empty()
    }

    /// Whether each end is below the same end of `other` or is the same infinity, or both are empty.
    #[inline]
    pub fn is_strictly_less(self, other: Self) -> bool {
        match (self.is_empty(), other.is_empty()) {
            (false, false) => starts_before(self, other) && ends_before(self, other),
            (first, second) => first && second,
        }
    }

    /// Whether no member is above one of `other`. That holds if either is empty.
    #[inline]
    pub fn precedes(self, other: Self) -> bool {
        !self.possibly_gt(other)
    }

    /// Whether every member is below all of `other`. That holds if either is empty.
    #[inline]
    pub fn strictly_precedes(self, other: Self) -> bool {
        !self.possibly_ge(other)
    }

    /// How it lies beside `other`.
    #[inline]
    pub fn overlap(self, other: Self) -> Overlap {
        use Ordering::{Equal, Greater, Less};

        let (Some(starts), Some(ends)) =
            (self.lo.partial_cmp(&other.lo), self.hi.partial_cmp(&other.hi))
        else {
            return match (self.is_empty(), other.is_empty()) {
                (true, true) => Overlap::BothEmpty,
                (true, false) => Overlap::FirstEmpty,
                (false, _) => Overlap::SecondEmpty,
            };
        };
        match (starts, ends) {
            (Less, Less) if self.hi < other.lo => Overlap::Before,
            (Less, Less) if self.hi == other.lo => Overlap::Meets,
            (Less, Less) => Overlap::Overlaps,
            (Equal, Less) => Overlap::Starts,
            (Greater, Less) => Overlap::ContainedBy,
            (Greater, Equal) => Overlap::Finishes,
            (Equal, Equal) => Overlap::Equals,
            (Less, Equal) => Overlap::FinishedBy,
            (Less, Greater) => Overlap::Contains,
            (Equal, Greater) => Overlap::StartedBy,
            (Greater, Greater) if self.lo > other.hi => Overlap::After,
            (Greater, Greater) if self.lo == other.hi => Overlap::MetBy,
            (Greater, Greater) => Overlap::OverlappedBy,
        }
    }
}

/// Whether `x` has a number below each one of `y`.
#[inline]
#[gpu_math(rounding = "rn")]
fn starts_before<F: Float>(x: Interval<F>, y: Interval<F>) -> bool {
    x.lo < y.lo || x.lo == F::NEG_INFINITY
}

/// Whether `y` has a number above each one of `x`.
#[inline]
fn ends_before<F: Float>(x: Interval<F>, y: Interval<F>) -> bool {
    starts_before(-y, -x)
}

/// How one interval [a, b] lies beside another, [c, d]: the 16 states of IEEE 1788.
///
/// ```
/// use gpu_math::{Overlap, interval};
///
/// assert_eq!(interval!(1, 2).overlap(interval!(2, 3)), Overlap::Meets);
/// ```
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub enum Overlap {
    /// Both are empty.
    BothEmpty,
    /// Only the first is empty.
    FirstEmpty,
    /// Only the second is empty.
    SecondEmpty,
    /// b < c.
    Before,
    /// a < b = c < d.
    Meets,
    /// a < c < b < d.
    Overlaps,
    /// a = c and b < d.
    Starts,
    /// c < a and b < d.
    ContainedBy,
    /// c < a and b = d.
    Finishes,
    /// a = c and b = d.
    Equals,
    /// a < c and b = d.
    FinishedBy,
    /// a < c and d < b.
    Contains,
    /// a = c and d < b.
    StartedBy,
    /// c < a < d < b.
    OverlappedBy,
    /// c < d = a < b.
    MetBy,
    /// d < a.
    After,
}

/// Intervals are equal if they hold the same numbers.
#[gpu_math(rounding = "rn")]
impl<F: Float> PartialEq for Interval<F> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        (self.lo == other.lo && self.hi == other.hi) || (self.is_empty() && other.is_empty())
    }
}

/// What [`Interval::certainly_lt`] and its kin take: an interval, or a float, which may be infinite.
///
/// ```
/// use gpu_math::interval;
///
/// let x = interval!(1, 2);
/// assert!(x.certainly_lt(f64::INFINITY) && x.possibly_lt(interval!(0, 1.5)));
/// ```
pub trait Comparand<F>: sealed::Sealed<F> {}

mod sealed {
    pub trait Sealed<F>: Copy {
        /// Both are NaN if it has no member.
        fn ends(self) -> (F, F);

        /// Whether it may stand for no number at some point of its inputs.
        #[inline]
        fn may_be_undefined(self) -> bool {
            false
        }
    }
}

use sealed::Sealed;

impl<F: Float> Comparand<F> for F {}
impl<F: Float> Comparand<F> for Interval<F> {}
impl<F: Float> Comparand<F> for Decorated<F> {}

impl<F: Float> Sealed<F> for F {
    #[inline]
    fn ends(self) -> (F, F) {
        (self, self)
    }
}

impl<F: Float> Sealed<F> for Interval<F> {
    #[inline]
    fn ends(self) -> (F, F) {
        (self.lo, self.hi)
    }
}

impl<F: Float> Sealed<F> for Decorated<F> {
    #[inline]
    fn ends(self) -> (F, F) {
        self.bare().ends()
    }

    #[inline]
    fn may_be_undefined(self) -> bool {
        !self.is_defined()
    }
}

/// Each row has an operator, and its tests on the ends [`$a`, `$b`] and [`$c`, `$d`].
macro_rules! comparisons {
    (
        $type:ident, |$a:ident, $b:ident, $c:ident, $d:ident|
        $($operator:literal: $certainly:ident = $for_all:expr, $possibly:ident = $for_some:expr;)*
    ) => {
        #[gpu_math(rounding = "rn")]
        #[allow(unused_variables)]
        impl<F: Float> $type<F> {$(
            #[doc = concat!("Whether `x ", $operator, " y` for every `x` in it and every `y` in `other`.")]
            /// It is false if either is empty, or is decorated and may be undefined.
            #[inline]
            pub fn $certainly(self, other: impl Comparand<F>) -> bool {
                let (($a, $b), ($c, $d)) = (self.ends(), other.ends());
                $for_all && !self.may_be_undefined() && !other.may_be_undefined()
            }

            #[doc = concat!("Whether `x ", $operator, " y` for some `x` in it and some `y` in `other`.")]
            #[inline]
            pub fn $possibly(self, other: impl Comparand<F>) -> bool {
                let (($a, $b), ($c, $d)) = (self.ends(), other.ends());
                $for_some
            }
        )*}
    };
}

/// The operators, each with the comparison that proves it and the one that refutes it.
macro_rules! order {
    ($($method:ident: $proof:ident, $refutation:ident;)*) => {$(
        #[inline]
        #[track_caller]
        fn $method(&self, other: &Self) -> bool {
            self.$proof(*other) || !self.$refutation(*other) && self.partial_cmp(other).is_some()
        }
    )*};
}

macro_rules! ordered {
    ($($type:ident)*) => {$(
        comparisons! { $type, |a, b, c, d|
            "<": certainly_lt = b < c, possibly_lt = a < d;
            "<=": certainly_le = b <= c, possibly_le = a <= d;
            ">": certainly_gt = a > d, possibly_gt = b > c;
            ">=": certainly_ge = a >= d, possibly_ge = b >= c;
            "==": certainly_eq = b <= c && a >= d, possibly_eq = a <= d && b >= c;
            "!=": certainly_ne = b < c || a > d, possibly_ne = a < d || b > c;
        }

        /// A comparison gives the answer that holds for all members, and false if a side is empty.
        ///
        /// # Panics
        /// If the answer differs between members, since either branch of an `if` would lose some.
        impl<F: Float> PartialOrd for $type<F> {
            #[inline]
            #[track_caller]
            fn partial_cmp(&self, &other: &Self) -> Option<Ordering> {
                match () {
                    () if self.certainly_lt(other) => Some(Ordering::Less),
                    () if self.certainly_gt(other) => Some(Ordering::Greater),
                    () if self.certainly_eq(other) => Some(Ordering::Equal),
                    () if self.possibly_ne(other) || self.possibly_eq(other) => undecided(),
                    () => None,
                }
            }

            order! {
                lt: certainly_lt, certainly_ge;
                le: certainly_le, certainly_gt;
                gt: certainly_gt, certainly_le;
                ge: certainly_ge, certainly_lt;
            }
        }
    )*};
}

ordered!(Interval Decorated);

#[inline]
#[track_caller]
fn undecided() -> ! {
    panic!(
        "this comparison of intervals has no one answer for all their members; \
         call `certainly_lt`, `possibly_lt` or their kin"
    )
}
