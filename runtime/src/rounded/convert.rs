//! Conversions from numbers, and between the two widths.

use gpu_math_intrinsics::dispatch::try_cast;

use super::Rounded;
use crate::policy::Policy;
use crate::{Float, ops};

/// A primitive integer or float: what [`Rounded::from_number`] takes.
///
/// ```
/// use gpu_math::Rounded;
/// use gpu_math::policy::Ru;
///
/// assert_eq!(Rounded::<f32, Ru>::from_number(16_777_217).get(), 16_777_218.0);
/// ```
pub trait Number: sealed::Sealed {}

mod sealed {
    use super::{Float, Policy, Rounded};

    pub trait Sealed: Copy {
        fn rounded<F: Float, P: Policy>(self) -> Rounded<F, P>;
    }
}

macro_rules! integers {
    ($($integer:ty as $wide:ty),*) => {$(
        impl Number for $integer {}

        impl sealed::Sealed for $integer {
            #[inline]
            fn rounded<F: Float, P: Policy>(self) -> Rounded<F, P> {
                let Some(x) = try_cast::<P, $wide, F>(&self.into()) else {
                    unreachable!("the dispatch casts every integer of 32 bits or more")
                };
                Rounded::new(x)
            }
        }
    )*};
}

integers!(i8 as i32, i16 as i32, i32 as i32, i64 as i64, i128 as i128, isize as isize);
integers!(u8 as u32, u16 as u32, u32 as u32, u64 as u64, u128 as u128, usize as usize);

impl Number for f32 {}
impl Number for f64 {}

impl sealed::Sealed for f32 {
    #[inline]
    fn rounded<F: Float, P: Policy>(self) -> Rounded<F, P> {
        Rounded::<_, P>::new(self).cast()
    }
}

impl sealed::Sealed for f64 {
    #[inline]
    fn rounded<F: Float, P: Policy>(self) -> Rounded<F, P> {
        Rounded::<_, P>::new(self).cast()
    }
}

impl<F: Float, P: Policy> Rounded<F, P> {
    /// `number as F`, rounded once under `P`.
    ///
    /// ```
    /// use gpu_math::prelude::*;
    ///
    /// assert_eq!(Rounded::<f32, Ru>::from_number(16_777_217), 16_777_218.0);
    /// assert_eq!(Rounded::<f32, Rd>::from_number(1e300), f32::MAX);
    /// ```
    #[inline]
    pub fn from_number(number: impl Number) -> Self {
        number.rounded()
    }

    /// `self as G`, rounded once under `P`. A cast to the same width keeps the bits.
    #[inline]
    #[must_use]
    pub fn cast<G: Float>(self) -> Rounded<G, P> {
        let bits = self.0.encode();
        Rounded::new(G::decode(if const { size_of::<F>() == size_of::<G>() } {
            bits
        } else if const { Self::IS_SINGLE } {
            ops::widen::<P>(f32::from_bits(bits as u32)).to_bits()
        } else {
            ops::narrow::<P>(f64::from_bits(bits)).to_bits().into()
        }))
    }
}

impl<F: Float, P: Policy> From<F> for Rounded<F, P> {
    #[inline]
    fn from(x: F) -> Self {
        Self::new(x)
    }
}

/// The conversions that std has for the plain float, which never round.
macro_rules! lossless {
    ($($float:ty: $($source:ty)*;)*) => {$(
        impl<P: Policy> From<Rounded<$float, P>> for $float {
            #[inline]
            fn from(x: Rounded<$float, P>) -> Self {
                x.0
            }
        }

        $(impl<P: Policy> From<$source> for Rounded<$float, P> {
            #[inline]
            fn from(number: $source) -> Self {
                Self::from_number(number)
            }
        })*
    )*};
}

lossless! {
    f32: i8 u8 i16 u16;
    f64: i8 u8 i16 u16 i32 u32 f32;
}

impl<P: Policy> From<Rounded<f32, P>> for Rounded<f64, P> {
    #[inline]
    fn from(x: Rounded<f32, P>) -> Self {
        x.cast()
    }
}
