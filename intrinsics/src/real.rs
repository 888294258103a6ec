//! What generic code needs to know about `f32` and `f64`.

use core::fmt::Debug;
use core::ops::{Add, Div, Mul, Neg, Sub};

use crate::backend::Arithmetic;
use crate::format::Format;

/// `f32` or `f64`: the operand of the functions in [`ops`](crate::ops).
///
/// ```
/// # use gpu_math_intrinsics as gpu_math;
/// use gpu_math::policy::{Rd, Ru};
/// use gpu_math::{Real, ops};
///
/// fn is_exact_sum<F: Real>(a: F, b: F) -> bool {
///     ops::add::<Rd, F>(a, b) == ops::add::<Ru, F>(a, b)
/// }
///
/// assert!(is_exact_sum(0.5f32, 0.25) && !is_exact_sum(0.1f64, 0.2));
/// ```
pub trait Real:
    Arithmetic
    + Encoding
    + Debug
    + Default
    + PartialOrd
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + Send
    + Sync
    + 'static
{
}

impl Real for f32 {}
impl Real for f64 {}

/// Access to the bits. The names avoid std's, because a `Real` bound brings them into scope.
pub trait Encoding: Copy {
    #[doc(hidden)]
    const FORMAT: Format;

    #[doc(hidden)]
    fn encode(self) -> u64;
    #[doc(hidden)]
    fn decode(bits: u64) -> Self;
    /// The absolute value, with no flushing.
    #[doc(hidden)]
    fn unsigned(self) -> Self;
    /// Converts a constant that the type holds exactly.
    #[doc(hidden)]
    fn exactly(value: f64) -> Self;
    /// Converts to f64, with no flushing.
    #[doc(hidden)]
    fn widened(self) -> f64;

    #[inline]
    #[doc(hidden)]
    fn has_sign_bit(self) -> bool {
        self.encode() & Self::FORMAT.sign_bit() != 0
    }

    /// 2^`exponent`, which must be normal.
    #[inline]
    #[doc(hidden)]
    fn power_of_two(exponent: i32) -> Self {
        Self::decode(Self::FORMAT.power_of_two(exponent))
    }
}

macro_rules! encoding {
    ($float:ty, $bits:ty, $format:expr) => {
        impl Encoding for $float {
            const FORMAT: Format = $format;

            #[inline]
            fn encode(self) -> u64 {
                self.to_bits().into()
            }

            #[inline]
            fn decode(bits: u64) -> Self {
                Self::from_bits(bits as $bits)
            }

            #[inline]
            fn unsigned(self) -> Self {
                self.abs()
            }

            #[inline]
            fn exactly(value: f64) -> Self {
                value as Self
            }

            #[inline]
            fn widened(self) -> f64 {
                self.into()
            }
        }
    };
}

encoding!(f32, u32, Format::F32);
encoding!(f64, u64, Format::F64);

/// `-x`, for the dispatch. Written there, the audit would take it for the user's plain negation.
#[inline]
pub fn negated<F: Real>(x: F) -> F {
    -x
}
