//! The type parameter of a template whose instances are for numbers.

use core::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use bytemuck::Pod;

use super::sealed::Sealed;
use crate::atomic::Atom;
use crate::{bf16, f16, gpu_math, intrinsics};

/// Rust's `as` between numbers, for generic code. It rounds to nearest and never flushes, under any policy.
///
/// ```
/// use gpu_math::cuda_c::Cast;
///
/// assert_eq!((f32::cast(16_777_219), i32::cast(-2.9_f64), u8::cast(257)), (16_777_220.0, -2, 1));
/// ```
pub trait Cast: Pod + Sealed {
    /// `number as Self`
    #[inline(always)]
    fn cast(number: impl Cast) -> Self {
        number.convert_to()
    }

    #[doc(hidden)]
    fn convert_to<T: Cast>(self) -> T;
    #[doc(hidden)]
    fn of_i32(number: i32) -> Self;
    #[doc(hidden)]
    fn of_u32(number: u32) -> Self;
    #[doc(hidden)]
    fn of_i64(number: i64) -> Self;
    #[doc(hidden)]
    fn of_u64(number: u64) -> Self;
    #[doc(hidden)]
    fn of_f32(number: f32) -> Self;
    #[doc(hidden)]
    fn of_f64(number: f64) -> Self;
}

macro_rules! casts {
    ($($number:ident $own:ident)*) => {$(
        impl Cast for $number {
            #[inline(always)]
            fn convert_to<T: Cast>(self) -> T {
                T::$own(self.into())
            }

            casts!(@to $number: of_i32 i32 of_u32 u32 of_i64 i64 of_u64 u64 of_f32 f32 of_f64 f64);
        }
    )*};
    (@to $number:ident: $($name:ident $source:ident)*) => {$(
        #[inline(always)]
        #[gpu_math(rounding = "rn")]
        fn $name(number: $source) -> Self {
            number as $number
        }
    )*};
}

casts!(i8 of_i32 i16 of_i32 i32 of_i32 i64 of_i64 u8 of_u32 u16 of_u32 u32 of_u32 u64 of_u64 f32 of_f32 f64 of_f64);

macro_rules! narrow_casts {
    ($($narrow:ident: $from_f32:ident, $from_f64:ident;)*) => {$(
        impl Cast for $narrow {
            #[inline(always)]
            fn convert_to<T: Cast>(self) -> T {
                T::of_f32(self.to_f32())
            }

            #[inline(always)]
            fn of_f32(number: f32) -> Self {
                intrinsics::$from_f32(number)
            }

            #[inline(always)]
            fn of_f64(number: f64) -> Self {
                intrinsics::$from_f64(number)
            }

            narrow_casts!(@to $narrow: of_i32 i32 of_u32 u32 of_i64 i64 of_u64 u64);
        }
    )*};
    (@to $narrow:ident: $($name:ident $source:ident)*) => {$(
        #[inline(always)]
        #[gpu_math(rounding = "rn")]
        fn $name(number: $source) -> Self {
            $narrow::cast(number)
        }
    )*};
}

narrow_casts! {
    f16: float2half, double2half;
    bf16: float2bfloat16, double2bfloat16;
}

/// [`Cast::cast`], under a name that is the same for `f16` and `bf16`, which have a `cast` of their own.
///
/// ```
/// use gpu_math::cuda_c::convert;
///
/// assert_eq!(convert::<f32>(convert::<gpu_math::bf16>(257.0_f32)), 256.0);
/// ```
#[inline(always)]
pub fn convert<T: Cast>(number: impl Cast) -> T {
    T::cast(number)
}

/// `i32`, `i64`, `f32` or `f64`. Add the bound [`Float`](crate::Float) for the methods of floats.
///
/// ```
/// use gpu_math::cuda_c::Number;
///
/// #[gpu_math::gpu_math]
/// fn half<T: Number>(x: T) -> T {
///     x / T::cast(2)
/// }
///
/// assert_eq!((half(3), half(3.0)), (1, 1.5));
/// ```
pub trait Number:
    Cast
    + Atom
    + PartialOrd
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign
    + DivAssign
{
}

impl Number for i32 {}
impl Number for i64 {}
impl Number for f32 {}
impl Number for f64 {}
