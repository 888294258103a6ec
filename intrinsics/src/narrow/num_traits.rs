//! The traits of num-traits, for code that is generic over floats of every width.

use core::num::FpCategory;

use num_traits::{
    Bounded, Float, FloatErrorKind, FromPrimitive, Num, NumCast, One, ParseFloatError, ToPrimitive,
    Zero,
};

use super::{HasInfinity, NarrowFloat, NarrowFormat};

macro_rules! constants {
    ($($name:ident = $constant:ident),*) => {$(
        #[inline]
        fn $name() -> Self {
            Self::$constant
        }
    )*};
}

impl<E: NarrowFormat> Zero for NarrowFloat<E> {
    constants!(zero = ZERO);

    #[inline]
    fn is_zero(&self) -> bool {
        self.magnitude() == 0
    }
}

impl<E: NarrowFormat> One for NarrowFloat<E> {
    constants!(one = ONE);
}

impl<E: NarrowFormat> Bounded for NarrowFloat<E> {
    constants!(min_value = MIN, max_value = MAX);
}

impl<E: NarrowFormat> Num for NarrowFloat<E> {
    type FromStrRadixErr = ParseFloatError;

    /// Only decimal text is read, since num-traits rounds more than once in any other radix.
    fn from_str_radix(text: &str, radix: u32) -> Result<Self, ParseFloatError> {
        let kind = if text.is_empty() { FloatErrorKind::Empty } else { FloatErrorKind::Invalid };
        text.parse().ok().filter(|_| radix == 10).ok_or(ParseFloatError { kind })
    }
}

macro_rules! primitives {
    ($($type:ty: $to:ident $from:ident),*) => {
        impl<E: NarrowFormat> ToPrimitive for NarrowFloat<E> {$(
            #[inline]
            fn $to(&self) -> Option<$type> {
                Self::to_f64(*self).$to()
            }
        )*}

        impl<E: NarrowFormat> FromPrimitive for NarrowFloat<E> {$(
            #[inline]
            fn $from(x: $type) -> Option<Self> {
                Some(Self::cast(x))
            }
        )*}
    };
}

primitives! {
    i64: to_i64 from_i64, u64: to_u64 from_u64, i128: to_i128 from_i128, u128: to_u128 from_u128,
    f64: to_f64 from_f64
}

impl<E: NarrowFormat> NumCast for NarrowFloat<E> {
    #[inline]
    fn from<T: ToPrimitive>(x: T) -> Option<Self> {
        let double = x.to_f64()?;
        // From here on the f64 may be an integer's first rounding, and a float is a whole number.
        let is_large = double.abs() >= (1u64 << f64::MANTISSA_DIGITS) as f64;
        let whole = || x.to_i128().map(Self::cast).or_else(|| x.to_u128().map(Self::cast));
        Some(is_large.then(whole).flatten().unwrap_or_else(|| Self::cast(double)))
    }
}

/// Each calls the inherent method of its name.
macro_rules! methods {
    ($($parameters:tt -> $result:ty: $($name:ident)*;)*) => {$($(
        methods!(@one $name $parameters -> $result);
    )*)*};
    (@one $name:ident($($x:ident: $type:ty),*) -> $result:ty) => {
        #[inline]
        fn $name(self $(, $x: $type)*) -> $result {
            Self::$name(self $(, $x)*)
        }
    };
}

impl<E: HasInfinity> Float for NarrowFloat<E> {
    constants! {
        nan = NAN, infinity = INFINITY, neg_infinity = NEG_INFINITY, neg_zero = NEG_ZERO,
        min_value = MIN, min_positive_value = MIN_POSITIVE, max_value = MAX, epsilon = EPSILON
    }

    methods! {
        () -> bool: is_nan is_infinite is_finite is_normal is_sign_positive is_sign_negative;
        () -> FpCategory: classify;
        () -> Self: floor ceil round trunc fract abs signum recip sqrt cbrt exp exp2 exp_m1 ln log2
            log10 ln_1p sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh to_degrees to_radians;
        () -> (Self, Self): sin_cos;
        (n: i32) -> Self: powi;
        (other: Self) -> Self: powf log max min abs_sub hypot atan2 copysign;
        (a: Self, b: Self) -> Self: mul_add clamp;
    }

    #[inline]
    fn integer_decode(self) -> (u64, i16, i8) {
        Self::to_f32(self).integer_decode()
    }
}
