//! 16-bit storage formats. They convert to and from the wider floats and have no arithmetic.

use crate::backend;
use crate::format::Format;
use crate::policy::{Policy, Rn};
use crate::real::Encoding;
use crate::soft::Unpacked;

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

            /// Rounds once, in the direction of `P`.
            #[inline]
            pub fn from_f64<P: Policy>(x: f64) -> Self {
                Self(convert::<P, f64>(x, $format))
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
    /// Rounds in the direction of `P`. As in CUDA, a subnormal `x` is never flushed.
    #[inline]
    pub fn from_f32<P: Policy>(x: f32) -> Self {
        Self(backend::to_f16::<P>(x))
    }

    /// The same number.
    #[inline]
    pub fn to_f32(self) -> f32 {
        backend::from_f16(self.0)
    }
}

impl bf16 {
    /// Rounds in the direction of `P`. As in CUDA, a subnormal `x` is never flushed.
    #[inline]
    pub fn from_f32<P: Policy>(x: f32) -> Self {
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
