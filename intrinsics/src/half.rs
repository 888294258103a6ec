//! 16-bit storage formats. They convert to and from the wider floats and have no arithmetic.

use core::marker::PhantomData;

use crate::backend;
use crate::format::Format;
use crate::policy::{Policy, Rn};
use crate::real::Encoding;
use crate::soft::Unpacked;

/// The float `F` as the argument of a conversion: `F` itself, or what `#[gpu_math]` makes of it,
/// from which `P` can be inferred.
#[diagnostic::on_unimplemented(message = "expected `{F}`, found `{Self}`")]
pub trait Source<P, F> {
    fn into_float(self) -> F;
}

pub struct Tagged<P, F>(F, PhantomData<P>);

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

/// Leaves the argument alone, for another crate's `f16`. Our inherent function comes first.
pub trait Untagged {
    /// `x`.
    #[inline]
    fn __gpu_math_tag<P, F>(x: F) -> F {
        x
    }
}

impl<T> Untagged for T {}

macro_rules! storage {
    ($(#[$doc:meta])* $name:ident: $format:expr) => {
        $(#[$doc])*
        #[allow(non_camel_case_types)]
        #[derive(Clone, Copy, Default)]
        #[repr(transparent)]
        pub struct $name(u16);

        // SAFETY: it is a `u16` with no invariant.
        unsafe impl bytemuck::Zeroable for $name {}
        // SAFETY: as above.
        unsafe impl bytemuck::Pod for $name {}

        impl $name {
            /// The number with this encoding.
            #[inline]
            pub const fn from_bits(bits: u16) -> Self {
                Self(bits)
            }

            /// The encoding.
            #[inline]
            pub const fn to_bits(self) -> u16 {
                self.0
            }

            /// Rounds the f64 `x` once, in the direction of `P`. In annotated code `P` can be left out.
            #[inline]
            pub fn from_f64<P: Policy>(x: impl Source<P, f64>) -> Self {
                Self(convert::<P, f64>(x.into_float(), $format))
            }

            /// The same number.
            #[inline]
            pub fn to_f64(self) -> f64 {
                self.to_f32().widened()
            }

            #[doc(hidden)]
            #[inline]
            pub fn __gpu_math_tag<P, F>(x: F) -> Tagged<P, F> {
                Tagged(x, PhantomData)
            }
        }

        #[cfg(feature = "half")]
        impl From<half::$name> for $name {
            #[inline]
            fn from(x: half::$name) -> Self {
                Self(x.to_bits())
            }
        }

        #[cfg(feature = "half")]
        impl From<$name> for half::$name {
            #[inline]
            fn from(x: $name) -> Self {
                Self::from_bits(x.0)
            }
        }

        impl core::fmt::Debug for $name {
            fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                self.to_f32().fmt(formatter)
            }
        }
    };
}

storage! {
    /// IEEE 754 binary16, CUDA's `__half`.
    f16: Format::F16
}

storage! {
    /// The upper half of an f32, CUDA's `__nv_bfloat16`.
    bf16: Format::BF16
}

#[inline]
fn convert<P: Policy, F: Encoding>(x: F, format: Format) -> u16 {
    Unpacked::decode::<Rn>(F::FORMAT, x.encode()).round::<P>(format) as u16
}

impl f16 {
    /// Rounds the f32 `x` in the direction of `P`, which annotated code can leave out. As in CUDA, a
    /// subnormal `x` is never flushed.
    #[inline]
    pub fn from_f32<P: Policy>(x: impl Source<P, f32>) -> Self {
        Self(backend::to_f16::<P>(x.into_float()))
    }

    /// The same number.
    #[inline]
    pub fn to_f32(self) -> f32 {
        backend::from_f16(self.0)
    }
}

impl bf16 {
    /// Rounds the f32 `x` in the direction of `P`, which annotated code can leave out. As in CUDA, a
    /// subnormal `x` is never flushed.
    #[inline]
    pub fn from_f32<P: Policy>(x: impl Source<P, f32>) -> Self {
        let x = x.into_float();
        if x.is_nan() {
            return Self(Format::BF16.nan() as u16);
        }
        // The exponent fields agree, so rounding is a carry out of the lower half.
        let bits = x.to_bits();
        let carry = match P::ROUNDING {
            crate::policy::Rounding::Nearest => 0x7fff + (bits >> 16 & 1),
            rounding => 0xffff * u32::from(rounding.is_outward(x.is_sign_negative())),
        };
        Self(((bits + carry) >> 16) as u16)
    }

    /// The same number.
    #[inline]
    pub fn to_f32(self) -> f32 {
        f32::from_bits(u32::from(self.0) << 16)
    }
}
