//! Constants, and conversions from numbers and between the two widths.

use core::mem::transmute_copy;

use gpu_math_intrinsics::with_constants;

use super::{Decorated, Interval, refuse_ends};
use crate::policy::{Rd, Ru};
use crate::{Constant, Float, Number, Rounded, gpu_math};

macro_rules! constants {
    ([] $($function:ident $what:literal: $side:ident $name:ident;)*) => {
        impl<F: Float> Interval<F> {$(
            #[doc = concat!("The two floats around ", $what, ".")]
            pub const $name: Self = Self::from_rounded(Rounded::$name, Rounded::$name);
        )*}

        impl<F: Float> Decorated<F> {$(
            #[doc = concat!("The two floats around ", $what, ".")]
            pub const $name: Self = Self::common(Interval::$name);
        )*}
    };
}

with_constants!(constants);

/// What `interval!` expands to. The zeros give it the type that Rust would give the literals.
#[inline]
pub const fn literal<F: Float>(_zeros: [F; 2], lo: Constant, hi: Constant) -> Interval<F> {
    Interval::between(lo, hi)
}

impl<F: Float> Interval<F> {
    /// [`new`](Self::new) for a `const`, where it has no thread whose mode it could check.
    ///
    /// ```
    /// use gpu_math::Interval;
    ///
    /// const POSITIVE: Interval<f32> = Interval::new_const(f32::MIN_POSITIVE, f32::INFINITY);
    /// assert!(POSITIVE.certainly_gt(0.0));
    /// ```
    ///
    /// # Panics
    /// If there is no real number between the ends, or one is NaN.
    #[inline]
    #[track_caller]
    #[gpu_math(rounding = "rn")]
    pub const fn new_const(lo: F, hi: F) -> Self {
        // Const code can compare only primitive types.
        let (start, end) = (widened(lo), widened(hi));
        if !(start <= end && start < f64::INFINITY && end > f64::NEG_INFINITY) {
            refuse_ends()
        }
        Self { lo, hi }
    }

    /// The tightest interval around a primitive number.
    ///
    /// ```
    /// use gpu_math::Interval;
    ///
    /// assert_eq!(Interval::<f32>::from_number(16_777_217), Interval::new(16_777_216.0, 16_777_218.0));
    /// ```
    ///
    /// # Panics
    /// As [`point`](Self::point) does.
    #[inline]
    #[track_caller]
    pub fn from_number(number: impl Number) -> Self {
        let Some(interval) = Self::try_from_number(number) else {
            panic!("a point of an interval must be finite")
        };
        interval
    }

    #[inline]
    #[track_caller]
    pub(super) fn try_from_number(number: impl Number) -> Option<Self> {
        let Self { lo, hi } =
            Self::from_rounded(Rounded::from_number(number), Rounded::from_number(number));
        Self::try_new(lo, hi)
    }

    /// The least interval of `G` that holds this one.
    #[inline]
    pub fn cast<G: Float>(self) -> Interval<G> {
        Interval::from_rounded(Rounded::new(self.lo).cast(), Rounded::new(self.hi).cast())
    }

    /// The ends must be in order.
    #[inline]
    pub(crate) const fn between(lo: Constant, hi: Constant) -> Self {
        Self { lo: lo.round::<F, Rd>(), hi: hi.round::<F, Ru>() }
    }

    #[inline]
    const fn from_rounded(lo: Rounded<F, Rd>, hi: Rounded<F, Ru>) -> Self {
        Self { lo: lo.get(), hi: hi.get() }
    }
}

#[inline]
#[gpu_math(rounding = "rn")]
const fn widened<F: Float>(x: F) -> f64 {
    // SAFETY: `F` is f32 or f64, and the one that is read has its size.
    unsafe {
        if size_of::<F>() == 4 { transmute_copy::<F, f32>(&x) as f64 } else { transmute_copy(&x) }
    }
}

impl Interval<f32> {
    /// The same numbers.
    #[inline]
    pub fn to_f64(self) -> Interval<f64> {
        self.cast()
    }
}

impl Interval<f64> {
    /// The least interval of f32 that holds this one.
    #[inline]
    pub fn to_f32(self) -> Interval<f32> {
        self.cast()
    }
}

macro_rules! conversions {
    ($($type:ident)*) => {$(
        /// As [`Interval::point`], which panics unless `x` is finite.
        impl<F: Float> From<F> for $type<F> {
            #[inline]
            #[track_caller]
            fn from(x: F) -> Self {
                Self::point(x)
            }
        }

        impl From<$type<f32>> for $type<f64> {
            #[inline]
            fn from(x: $type<f32>) -> Self {
                x.cast()
            }
        }

        conversions!(@integers $type<f32>: i8 u8 i16 u16 i32 u32 i64 u64 isize usize);
        conversions!(@integers $type<f64>: i8 u8 i16 u16 i32 u32 i64 u64 isize usize);
    )*};
    (@integers $type:ty: $($integer:ident)*) => {$(
        /// The tightest interval around `n`.
        impl From<$integer> for $type {
            #[inline]
            #[track_caller]
            fn from(n: $integer) -> Self {
                Self::from_number(n)
            }
        }
    )*};
}

conversions!(Interval Decorated);
