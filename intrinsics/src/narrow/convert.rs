//! Conversions to and from other numbers.

use core::marker::PhantomData;

use super::operations::{self, Mode, Plain, software};
use super::{NarrowFloat, NarrowFormat, bf16, f8e4m3, f8e5m2, f16};
use crate::policy::{Policy, Rn};

/// An argument, with the policy that `#[gpu_math]` found around its conversion.
pub struct Tagged<P, T>(T, PhantomData<P>);

/// `x`, as the argument of a conversion under `P`.
#[inline]
pub fn tagged<P, T>(x: T) -> Tagged<P, T> {
    Tagged(x, PhantomData)
}

/// Leaves the argument alone, for another crate's `f16`. Our inherent function comes first.
pub trait Untagged {
    /// `x`.
    #[inline]
    fn __gpu_math_tag<P, T>(x: T) -> T {
        x
    }
}

impl<T> Untagged for T {}

/// The float `F` as the argument of a conversion: `F` itself, or what `#[gpu_math]` makes of it,
/// from which `P` can be inferred.
#[diagnostic::on_unimplemented(message = "expected `{F}`, found `{Self}`")]
pub trait Source<P, F> {
    fn into_float(self) -> F;
}

impl<P, F> Source<P, F> for F {
    #[inline]
    fn into_float(self) -> F {
        self
    }
}

impl<P, F> Source<P, F> for Tagged<P, F> {
    #[inline]
    fn into_float(self) -> F {
        self.0
    }
}

/// What [`NarrowFloat::cast`] takes: any integer, `f32`, `f64` or narrow float.
///
/// ```
/// # use gpu_math_intrinsics as gpu_math;
/// use gpu_math::f16;
/// use gpu_math::narrow::Cast;
///
/// fn halves<T: Cast>(values: [T; 2]) -> [f16; 2] {
///     values.map(f16::cast)
/// }
///
/// assert_eq!(halves([1u64, 2]), halves([1.0, 2.0]));
/// ```
#[diagnostic::on_unimplemented(message = "`{Self}` is not an integer or a float")]
pub trait Cast: Rounds {}

impl<T: Rounds> Cast for T {}

/// The private side of [`Cast`].
pub trait Rounds {
    /// Rounds under `M`, unless the number has a policy of its own.
    fn round_to_narrow<M: Mode, E: NarrowFormat>(self) -> NarrowFloat<E>;
}

macro_rules! casts {
    ($($wide:ty: $($source:ty)*;)*) => {$($(
        impl Rounds for $source {
            #[inline]
            fn round_to_narrow<M: Mode, E: NarrowFormat>(self) -> NarrowFloat<E> {
                operations::cast::<M, E, $wide>(self as $wide)
            }
        }
    )*)*};
}

casts! {
    f32: f32;
    f64: f64;
    i32: i8 u8 i16 u16 i32;
    u32: u32;
    i64: i64 isize;
    u64: u64 usize;
    i128: i128;
    u128: u128;
}

impl<D: NarrowFormat> Rounds for NarrowFloat<D> {
    #[inline]
    fn round_to_narrow<M: Mode, E: NarrowFormat>(self) -> NarrowFloat<E> {
        self.to_f32().round_to_narrow::<M, E>()
    }
}

impl<P: Policy, T: Rounds> Rounds for Tagged<P, T> {
    #[inline]
    fn round_to_narrow<M: Mode, E: NarrowFormat>(self) -> NarrowFloat<E> {
        self.0.round_to_narrow::<P, E>()
    }
}

impl<E: NarrowFormat> NarrowFloat<E> {
    /// What `x as f32` is for f32. It rounds once: under the policy in annotated code, and to nearest
    /// elsewhere.
    #[inline]
    pub fn cast(x: impl Cast) -> Self {
        x.round_to_narrow::<Plain, E>()
    }

    /// Rounds the f32 `x` in the direction of `P`, which annotated code can leave out. As in CUDA, a
    /// subnormal `x` is never flushed.
    #[inline]
    pub fn from_f32<P: Policy>(x: impl Source<P, f32>) -> Self {
        operations::from_f32::<P, E>(x.into_float())
    }

    /// Rounds the f64 `x` once, in the direction of `P`, which annotated code can leave out.
    #[inline]
    pub fn from_f64<P: Policy>(x: impl Source<P, f64>) -> Self {
        operations::cast::<P, E, f64>(x.into_float())
    }

    /// [`Self::from_f32`], but whatever lies beyond `MIN` or `MAX` gives that number, even an infinity.
    #[inline]
    pub fn from_f32_saturating<P: Policy>(x: impl Source<P, f32>) -> Self {
        operations::from_f32_saturating::<P, E>(x.into_float())
    }

    /// [`Self::from_f64`], but whatever lies beyond `MIN` or `MAX` gives that number, even an infinity.
    #[inline]
    pub fn from_f64_saturating<P: Policy>(x: impl Source<P, f64>) -> Self {
        operations::from_f64_saturating::<P, E>(x.into_float())
    }

    /// [`Self::from_f32`] for a constant. It always names its policy.
    #[inline]
    pub const fn from_f32_const<P: Policy>(x: f32) -> Self {
        software::from_f32::<P, E>(x)
    }

    /// Adds `bits` / 2^32 of an ulp to the magnitude of `x`, and then rounds toward zero.
    ///
    /// With uniform `bits`, the mean of the results is `x`. No policy affects it. A finite `x` never
    /// gives more than `MAX`.
    ///
    /// ```
    /// # use gpu_math_intrinsics::bf16;
    /// // 256.5 is a quarter of the way from 256 to 258.
    /// assert_eq!(bf16::from_f32_stochastic(256.5, 0xbfff_ffff).to_f32(), 256.0);
    /// assert_eq!(bf16::from_f32_stochastic(256.5, 0xc000_0000).to_f32(), 258.0);
    /// ```
    #[inline]
    pub const fn from_f32_stochastic(x: f32, bits: u32) -> Self {
        software::stochastic(x, bits)
    }

    /// The same number.
    #[inline]
    pub fn to_f32(self) -> f32 {
        operations::to_f32(self)
    }

    /// The same number.
    #[inline]
    pub fn to_f64(self) -> f64 {
        operations::to_f64(self)
    }

    #[doc(hidden)]
    #[inline]
    pub fn __gpu_math_tag<P, T>(x: T) -> Tagged<P, T> {
        tagged(x)
    }
}

impl<E: NarrowFormat> From<NarrowFloat<E>> for f32 {
    #[inline]
    fn from(x: NarrowFloat<E>) -> Self {
        x.to_f32()
    }
}

impl<E: NarrowFormat> From<NarrowFloat<E>> for f64 {
    #[inline]
    fn from(x: NarrowFloat<E>) -> Self {
        x.to_f64()
    }
}

macro_rules! exact {
    ($($source:ty),*) => {$(
        exact!($source => f16);
        exact!($source => bf16);
    )*};
    ($source:ty => $target:ty) => {
        impl From<$source> for $target {
            #[inline]
            fn from(x: $source) -> Self {
                x.round_to_narrow::<Rn, _>()
            }
        }
    };
}

exact!(u8, i8, f8e4m3, f8e5m2);

#[cfg(feature = "half")]
macro_rules! same_bits {
    ($($source:ty => $target:ty),*) => {$(
        impl From<$source> for $target {
            #[inline]
            fn from(x: $source) -> Self {
                Self::from_bits(x.to_bits())
            }
        }
    )*};
}

#[cfg(feature = "half")]
same_bits!(half::f16 => f16, half::bf16 => bf16, f16 => half::f16, bf16 => half::bf16);
