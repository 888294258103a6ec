//! What the wrapper of an operation needs to know about its operands and its result.

use gpu_math_protocol::stability::Exception;

use crate::policy::Rn;
use crate::{bf16, f8e4m3, f8e5m2, f16};

/// An operand.
pub trait Number: Copy {
    /// Its bits without the sign.
    fn magnitude(self) -> u64;
    fn value(self) -> f64;

    /// Its magnitude, folded into 32 bits. The factors are even, so that they drop the sign of an f32
    /// or an f64 at no cost.
    #[inline]
    fn key(self) -> u32 {
        let bits = self.magnitude();
        let [high, low] = [(bits >> 32) as u32, bits as u32];
        if size_of::<Self>() < 8 {
            low << 1
        } else {
            high.wrapping_mul(0x2c1b_3c6e).wrapping_add(low)
        }
    }

    /// What it is, if it is neither a normal number nor zero.
    #[inline]
    fn exception(self) -> Option<Exception> {
        None
    }
}

/// A result.
pub trait Float: Number + PartialEq {
    const FRACTION_BITS: u32;
    /// The magnitude of the greatest finite number.
    const GREATEST: u64;

    fn is_negative(self) -> bool;
    fn nearest_to(value: f64) -> Self;
    fn neighbour(self, is_above: bool) -> Self;
}

macro_rules! integers {
    ($($integer:ty)*) => {$(
        impl Number for $integer {
            #[inline]
            fn magnitude(self) -> u64 {
                let magnitude = self.abs_diff(0) as u128;
                magnitude as u64 ^ (magnitude >> 64) as u64
            }

            /// A GPU has no conversion from 128 bits.
            #[inline]
            fn value(self) -> f64 {
                let magnitude = self.abs_diff(0) as u128;
                let high = (magnitude >> 64) as u64 as f64 * 18_446_744_073_709_551_616.0;
                let size = high + magnitude as u64 as f64;
                if self.cmp(&0).is_lt() { -size } else { size }
            }
        }
    )*};
}

integers!(i32 u32 i64 u64 i128 u128);

macro_rules! floats {
    ($($float:ty: |$value:ident| $nearest:expr;)*) => {$(
        impl Number for $float {
            #[inline]
            fn magnitude(self) -> u64 {
                u64::from(self.to_bits() << 1 >> 1)
            }

            #[inline]
            fn value(self) -> f64 {
                self.into()
            }

            #[inline]
            fn exception(self) -> Option<Exception> {
                let is_kind = [self.is_nan(), self.is_infinite(), self.is_subnormal()];
                Exception::ALL.into_iter().find(|&kind| is_kind[kind as usize])
            }
        }

        impl Float for $float {
            const FRACTION_BITS: u32 = Self::MANTISSA_DIGITS - 1;
            const GREATEST: u64 = Self::MAX.to_bits() as u64;

            #[inline]
            fn is_negative(self) -> bool {
                self.is_sign_negative()
            }

            #[inline]
            fn nearest_to($value: f64) -> Self {
                $nearest
            }

            #[inline]
            fn neighbour(self, is_above: bool) -> Self {
                if is_above { self.next_up() } else { self.next_down() }
            }
        }
    )*};
}

floats! {
    f64: |value| value;
    f32: |value| value as f32;
    f16: |value| Self::from_f64::<Rn>(value);
    bf16: |value| Self::from_f64::<Rn>(value);
    f8e4m3: |value| Self::from_f64::<Rn>(value);
    f8e5m2: |value| Self::from_f64::<Rn>(value);
}

/// A tuple of operands.
pub trait Operands: Copy {
    /// A hash of their magnitudes that ignores their order.
    fn key(self) -> u32;
    fn values(self) -> [f64; 4];
    fn has(self, exception: Exception) -> bool;
}

macro_rules! operands {
    ($(($($type:ident $index:tt),*))*) => {$(
        impl<$($type: Number),*> Operands for ($($type,)*) {
            #[inline]
            fn key(self) -> u32 {
                0u32 $(.wrapping_add(self.$index.key()))*
            }

            #[inline]
            fn values(self) -> [f64; 4] {
                let mut values = [0.0; 4];
                $(values[$index] = self.$index.value();)*
                values
            }

            #[inline]
            fn has(self, exception: Exception) -> bool {
                $(self.$index.exception() == Some(exception))||*
            }
        }
    )*};
}

operands!((A 0) (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3));
