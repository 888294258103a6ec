//! The traits of a real number. `Float` describes a float, so only the feature `num-dual` gives it.

use core::cmp::Ordering;

use num_traits::{FromPrimitive, Num, Signed};

use crate::forward::{forward, number_traits, one_liners};
use crate::{Decorated, Float, Interval, ParseIntervalError};

macro_rules! from_numbers {
    ($($function:ident: $number:ty),*) => {
        one_liners! {$(
            fn $function(number: $number) -> Option<Self> = Interval::<F>::try_from_number(number).map(Self::from);
        )*}
    };
}

macro_rules! traits {
    ($($type:ident)*) => {$(
        number_traits!([F: Float] $type<F>);

        impl<F: Float> Num for $type<F> {
            type FromStrRadixErr = ParseIntervalError;

            /// As `parse`. Any radix but 10 gives an error.
            fn from_str_radix(text: &str, radix: u32) -> Result<Self, ParseIntervalError> {
                if radix == 10 { text.parse() } else { Err(ParseIntervalError::InvalidNumber) }
            }
        }

        /// `is_positive` and `is_negative` panic unless all members have one of the three signs.
        impl<F: Float> Signed for $type<F> {
            forward!(&abs);
            one_liners! {
                fn signum(&self) -> Self = self.sign();
                fn abs_sub(&self, other: &Self) -> Self = Self::max(self - other, Self::ZERO);
                fn is_positive(&self) -> bool = self.partial_cmp(&Self::ZERO) == Some(Ordering::Greater);
                fn is_negative(&self) -> bool = self.partial_cmp(&Self::ZERO) == Some(Ordering::Less);
            }
        }

        /// Each gives the tightest interval, or `None` for an infinity or a NaN.
        impl<F: Float> FromPrimitive for $type<F> {
            from_numbers!(from_i32: i32, from_i64: i64, from_i128: i128, from_f32: f32);
            from_numbers!(from_u32: u32, from_u64: u64, from_u128: u128, from_f64: f64);
        }
    )*};
}

traits!(Interval Decorated);
