//! The traits that `num-traits` gives to `f64`.

use core::cmp::Ordering;
use core::num::FpCategory;

use gpu_math_intrinsics::dispatch::{Operand, operand, try_cast};
use num_traits::float::{FloatCore, TotalOrder};
use num_traits::{
    AsPrimitive, Bounded, Euclid, FloatErrorKind, FromPrimitive, Num, NumCast, ParseFloatError,
    Signed, ToPrimitive,
};

use super::{constants, forward, one_liners};
use crate::forward::{elementary_functions, number_traits};
use crate::policy::Policy;
use crate::rounded::as_primitive;
use crate::{Float, Rounded};

number_traits!([F: Float, P: Policy] Rounded<F, P>);

impl<F: Float, P: Policy> Bounded for Rounded<F, P> {
    constants!(min_value: MIN, max_value: MAX);
}

impl<F: Float, P: Policy> Num for Rounded<F, P> {
    type FromStrRadixErr = ParseFloatError;

    /// Rounds once under `P`, as `parse` does. Any radix but 10 gives an error.
    fn from_str_radix(text: &str, radix: u32) -> Result<Self, ParseFloatError> {
        let kind = if text.is_empty() { FloatErrorKind::Empty } else { FloatErrorKind::Invalid };
        text.parse().ok().filter(|_| radix == 10).ok_or(ParseFloatError { kind })
    }
}

impl<F: Float, P: Policy> Signed for Rounded<F, P> {
    forward!(&abs signum);
    one_liners! {
        fn abs_sub(&self, other: &Self) -> Self = Self::abs_sub(*self, *other);
        fn is_positive(&self) -> bool = Self::is_sign_positive(*self);
        fn is_negative(&self) -> bool = Self::is_sign_negative(*self);
    }
}

impl<F: Float, P: Policy> Euclid for Rounded<F, P> {
    one_liners! {
        fn div_euclid(&self, other: &Self) -> Self = Self::div_euclid(*self, *other);
        fn rem_euclid(&self, other: &Self) -> Self = Self::rem_euclid(*self, *other);
    }
}

impl<F: Float, P: Policy> TotalOrder for Rounded<F, P> {
    one_liners! { fn total_cmp(&self, other: &Self) -> Ordering = Self::total_cmp(self, other); }
}

/// What `FloatCore` and `Float` both declare.
macro_rules! core_methods {
    () => {
        constants! {
            nan: NAN, infinity: INFINITY, neg_infinity: NEG_INFINITY, neg_zero: NEG_ZERO,
            min_value: MIN, max_value: MAX, min_positive_value: MIN_POSITIVE, epsilon: EPSILON,
        }
        forward!(floor ceil round trunc fract abs signum recip to_degrees to_radians);
        forward! {
            is_nan() -> bool;
            is_infinite() -> bool;
            is_finite() -> bool;
            is_normal() -> bool;
            is_subnormal() -> bool;
            is_sign_positive() -> bool;
            is_sign_negative() -> bool;
            classify() -> FpCategory;
            min(other: Self) -> Self;
            max(other: Self) -> Self;
            clamp(low: Self, high: Self) -> Self;
            powi(n: i32) -> Self;
        }
        one_liners! {
            fn integer_decode(self) -> (u64, i16, i8) = as_primitive!(self, |x| FloatCore::integer_decode(x));
        }
    };
}

impl<F: Float, P: Policy> FloatCore for Rounded<F, P> {
    core_methods!();
}

impl<F: Float, P: Policy> num_traits::Float for Rounded<F, P> {
    core_methods!();
    elementary_functions!();
    forward! {
        abs_sub(other: Self) -> Self;
        atan2(other: Self) -> Self;
        copysign(sign: Self) -> Self;
    }
}

macro_rules! to_integers {
    ($($method:ident: $integer:ident),*) => {$(
        #[inline]
        fn $method(&self) -> Option<$integer> {
            let is_signed = $integer::MIN != 0;
            // For u128 from f32 this is 2^128, whose encoding is that of infinity.
            let limit = Self::new(F::power_of_two($integer::BITS as i32 - is_signed as i32));
            let least = if is_signed { -limit } else { Self::ZERO };
            let whole = Self::trunc(*self);
            (least <= whole && whole < limit).then_some(as_primitive!(whole, |x| x as $integer))
        }
    )*};
}

/// A conversion to an integer truncates, and one to the other width rounds under `P`.
impl<F: Float, P: Policy> ToPrimitive for Rounded<F, P> {
    to_integers!(to_i32: i32, to_u32: u32, to_i64: i64, to_u64: u64, to_i128: i128, to_u128: u128);
    one_liners! {
        fn to_f32(&self) -> Option<f32> = Some(self.cast().0);
        fn to_f64(&self) -> Option<f64> = Some(self.cast().0);
    }
}

macro_rules! from_numbers {
    ($($function:ident: $number:ty),*) => {
        one_liners! { $(fn $function(number: $number) -> Option<Self> = Some(Self::from_number(number));)* }
    };
}

/// Each rounds once under `P`.
impl<F: Float, P: Policy> FromPrimitive for Rounded<F, P> {
    from_numbers!(from_i32: i32, from_i64: i64, from_i128: i128, from_f32: f32);
    from_numbers!(from_u32: u32, from_u64: u64, from_u128: u128, from_f64: f64);
}

/// A primitive number is rounded once under `P`. For any other type, the result of its `to_f64` is.
impl<F: Float, P: Policy> NumCast for Rounded<F, P> {
    #[inline]
    fn from<T: ToPrimitive>(number: T) -> Option<Self> {
        // `to_f64` would round a long integer to nearest, and the audit would report it.
        match operand(&number) {
            Operand::F32(x) => Some(Self::from_number(x)),
            Operand::F64(x) => Some(Self::from_number(x)),
            _ => match try_cast::<P, T, F>(&number) {
                Some(x) => Some(Self::new(x)),
                None => number.to_f64().map(Self::from_number),
            },
        }
    }
}

macro_rules! casts {
    ($($integer:ty)*; $($float:ty)*) => {
        $(casts!(@both $integer, |x| as_primitive!(x, |x| x as $integer));)*
        $(casts!(@both $float, |x| x.cast().0);)*
    };
    (@both $number:ty, |$x:ident| $body:expr) => {
        impl<F: Float, P: Policy> AsPrimitive<Rounded<F, P>> for $number {
            one_liners! { fn as_(self) -> Rounded<F, P> = Rounded::from_number(self); }
        }

        impl<F: Float, P: Policy> AsPrimitive<$number> for Rounded<F, P> {
            #[inline]
            fn as_(self) -> $number {
                let $x = self;
                $body
            }
        }
    };
}

casts!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize; f32 f64);

impl<F: Float, G: Float, P: Policy> AsPrimitive<Rounded<G, P>> for Rounded<F, P> {
    one_liners! { fn as_(self) -> Rounded<G, P> = self.cast(); }
}
