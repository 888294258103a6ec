//! `RealField`, which nalgebra asks for, and the traits under it.

use num_traits::AsPrimitive;
use simba::scalar::{ComplexField, RealField, SubsetOf};

use super::{constants, forward, one_liners};
use crate::forward::{elementary_functions, field};
use crate::policy::Policy;
use crate::{Float, Rounded};

field!([F: Float, P: Policy] Rounded<F, P>);

/// As between simba's primitives, each way is a cast. Those to a float round under `P`.
macro_rules! subsets {
    ($([$($generics:tt)*] $subset:ty => $superset:ty;)*) => {$(
        impl<F: Float, P: Policy, $($generics)*> SubsetOf<$superset> for $subset {
            one_liners! {
                fn to_superset(&self) -> $superset = AsPrimitive::as_(*self);
                fn from_superset_unchecked(element: &$superset) -> Self = AsPrimitive::as_(*element);
                fn is_in_subset(_: &$superset) -> bool = true;
            }
        }
    )*};
    ($($number:ident)*) => {
        subsets! { $([] $number => Rounded<F, P>;)* }
    };
}

subsets!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64);
subsets! {
    [] Rounded<F, P> => f32;
    [] Rounded<F, P> => f64;
    [G: Float] Rounded<F, P> => Rounded<G, P>;
}

impl<F: Float, P: Policy> ComplexField for Rounded<F, P> {
    type RealField = Self;

    forward!(floor ceil round trunc fract abs signum recip);
    elementary_functions!();
    forward! {
        powi(n: i32) -> Self;
    }
    forward! { &is_finite() -> bool; }
    one_liners! {
        fn from_real(real: Self) -> Self = real;
        fn real(self) -> Self = self;
        fn imaginary(self) -> Self = Self::ZERO;
        fn conjugate(self) -> Self = self;
        fn modulus(self) -> Self = Self::abs(self);
        fn norm1(self) -> Self = Self::abs(self);
        fn modulus_squared(self) -> Self = self * self;
        fn argument(self) -> Self = if self >= Self::ZERO { Self::ZERO } else { Self::PI };
        fn to_exp(self) -> (Self, Self) =
            if self >= Self::ZERO { (self, Self::ONE) } else { (-self, -Self::ONE) };
        fn scale(self, factor: Self) -> Self = self * factor;
        fn unscale(self, factor: Self) -> Self = self / factor;
        fn powc(self, exponent: Self) -> Self = Self::powf(self, exponent);
        fn try_sqrt(self) -> Option<Self> = (self >= Self::ZERO).then(|| Self::sqrt(self));
    }
}

impl<F: Float, P: Policy> RealField for Rounded<F, P> {
    constants! {
        pi: PI, two_pi: TAU, frac_pi_2: FRAC_PI_2, frac_pi_3: FRAC_PI_3, frac_pi_4: FRAC_PI_4,
        frac_pi_6: FRAC_PI_6, frac_pi_8: FRAC_PI_8, frac_1_pi: FRAC_1_PI, frac_2_pi: FRAC_2_PI,
        frac_2_sqrt_pi: FRAC_2_SQRT_PI, e: E, log2_e: LOG2_E, log10_e: LOG10_E, ln_2: LN_2, ln_10: LN_10,
    }
    forward! {
        copysign(sign: Self) -> Self;
        min(other: Self) -> Self;
        max(other: Self) -> Self;
        atan2(other: Self) -> Self;
    }
    forward! {
        &is_sign_positive() -> bool;
        is_sign_negative() -> bool;
    }
    one_liners! {
        fn min_value() -> Option<Self> = Some(Self::MIN);
        fn max_value() -> Option<Self> = Some(Self::MAX);
    }

    /// As simba's is for `f64`, and unlike std's, this takes bounds that are NaN or out of order.
    #[inline]
    fn clamp(self, low: Self, high: Self) -> Self {
        let capped = if self > high { high } else { self };
        Self::new(crate::ops::flush::<P, F>(if self < low { low.0 } else { capped.0 }))
    }
}
