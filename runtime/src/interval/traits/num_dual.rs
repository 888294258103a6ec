//! The traits by which num-dual takes an interval as the real part of its dual numbers.
//!
//! Its formulas take their constants, such as 1/3 and ln 10, from the `Primitive` type. That is the
//! interval itself, so they are enclosed too. It must then have `num_traits::Float`.

use core::num::FpCategory;

use gpu_math_intrinsics::dispatch::{Operand, operand, try_cast};
use num_dual::{DualNum, DualNumFloat};
use num_traits::{NumCast, Signed, ToPrimitive};

use crate::forward::{
    constants, dual_methods, elementary_functions, forward, one_liners, real_part,
};
use crate::policy::{Rd, Rn, Ru};
use crate::{Constant, Decorated, Float, Interval, Rounded};

/// `significand` * 2^`exponent`, which must be finite as an f32.
const fn constant<F: Float>(significand: u128, exponent: i32) -> Interval<F> {
    let number = Constant::new(false, significand, exponent);
    Interval::between(number, number)
}

#[inline]
#[track_caller]
fn only_of_floats(what: &str) -> ! {
    panic!("an interval has no {what}")
}

macro_rules! to_primitives {
    ($($method:ident: $result:ty),*) => {$(
        #[inline]
        fn $method(&self) -> Option<$result> {
            let [lo, hi] = [self.lo(), self.hi()].map(|end| Rounded::<F, Rn>::new(end).$method());
            lo.filter(|_| lo == hi)
        }
    )*};
}

/// `$wrap` makes the type from a bounded `Interval`, in const code.
macro_rules! traits {
    ($($type:ident: $wrap:path;)*) => {$(
        real_part!([F: Float] $type<F>);

        impl<F: Float> DualNumFloat for $type<F> {
            const THIRD: Self = $wrap(constant(u128::MAX / 3, -128));
            const HALF: Self = $wrap(constant(1, -1));
            const TWO: Self = $wrap(constant(2, 0));
            const THREE: Self = $wrap(constant(3, 0));
            const FOUR: Self = $wrap(constant(4, 0));
            const SIX: Self = $wrap(constant(6, 0));
            const TEN: Self = $wrap(constant(10, 0));
            const FIFTEEN: Self = $wrap(constant(15, 0));
        }

        /// The spherical Bessel functions are formulas that divide by the argument. Around zero they give [-1, 1].
        impl<F: Float> DualNum for $type<F> {
            dual_methods!();
            one_liners! {
                fn sph_j0(&self) -> Self = self.spherical(|x, sin, _| sin / x);
                fn sph_j1(&self) -> Self = self.spherical(|x, sin, cos| (sin / x - cos) / x);
                fn sph_j2(&self) -> Self =
                    self.spherical(|x, sin, cos| ((sin / x - cos) / x * Self::THREE - sin) / x);
            }
        }

        impl<F: Float> $type<F> {
            #[inline]
            fn spherical(self, formula: impl Fn(Self, Self, Self) -> Self) -> Self {
                let (sin, cos) = self.sin_cos();
                if self.contains(F::ZERO) { Self::ONE.hull(-Self::ONE) } else { formula(self, sin, cos) }
            }
        }

        /// Each gives `None` unless it has one result for all members. A float must be the only member.
        impl<F: Float> ToPrimitive for $type<F> {
            to_primitives!(to_i64: i64, to_u64: u64, to_i128: i128, to_u128: u128);
            one_liners! {
                fn to_f32(&self) -> Option<f32> = Some(self.cast()).filter(|it| it.is_point()).map($type::lo);
                fn to_f64(&self) -> Option<f64> = Some(self.cast()).filter(|it| it.is_point()).map($type::lo);
            }
        }

        /// A float or an integer of 32 bits or more gives the tightest interval. Any other type gives
        /// the floats on each side of its `to_f64`, which may have rounded.
        impl<F: Float> NumCast for $type<F> {
            #[inline]
            fn from<T: ToPrimitive>(number: T) -> Option<Self> {
                let ends = (try_cast::<Rd, T, F>(&number), try_cast::<Ru, T, F>(&number));
                let bare = match (operand(&number), ends) {
                    (Operand::F32(x), _) => Interval::try_from_number(x)?,
                    (Operand::F64(x), _) => Interval::try_from_number(x)?,
                    (_, (Some(lo), Some(hi))) => Interval::new(lo, hi),
                    _ => {
                        let near = Interval::<f64>::try_from_number(number.to_f64()?)?;
                        Interval::new(near.lo.next_down(), near.hi.next_up()).cast()
                    }
                };
                Some(bare.into())
            }
        }

        /// The empty interval stands for NaN. A question with no one answer for all members panics.
        impl<F: Float> num_traits::Float for $type<F> {
            constants!(nan: EMPTY, neg_zero: ZERO);
            forward!(floor ceil round trunc fract abs recip to_degrees to_radians);
            elementary_functions!();
            forward! {
                powi(n: i32) -> Self;
                min(other: Self) -> Self;
                max(other: Self) -> Self;
                atan2(other: Self) -> Self;
            }
            one_liners! {
                fn infinity() -> Self = only_of_floats("infinite member");
                fn neg_infinity() -> Self = only_of_floats("infinite member");
                fn integer_decode(self) -> (u64, i16, i8) = only_of_floats("significand");
                fn max_value() -> Self = Self::operand(F::MAX);
                fn min_value() -> Self = -Self::operand(F::MAX);
                fn min_positive_value() -> Self = Self::operand(F::MIN_POSITIVE);
                // Below this, num-dual cuts a series short. With the least float, it does so only at zero.
                fn epsilon() -> Self = Self::operand(F::decode(1));
                fn signum(self) -> Self = self.sign();
                fn abs_sub(self, other: Self) -> Self = Signed::abs_sub(&self, &other);
                fn is_sign_positive(self) -> bool = !self.is_nan() && !Signed::is_negative(&self);
                fn is_sign_negative(self) -> bool = Signed::is_negative(&self);
                fn is_nan(self) -> bool = !self.possibly_eq(Self::ENTIRE);
                fn is_finite(self) -> bool = !self.is_nan();
                fn is_infinite(self) -> bool = false;
                fn is_normal(self) -> bool = self.classify() == FpCategory::Normal;
            }

            #[inline]
            fn classify(self) -> FpCategory {
                match () {
                    () if self.is_nan() => FpCategory::Nan,
                    () if Self::abs(self) >= Self::min_positive_value() => FpCategory::Normal,
                    () if Signed::is_positive(&Self::abs(self)) => FpCategory::Subnormal,
                    () => FpCategory::Zero,
                }
            }
        }
    )*};
}

traits! {
    Interval: core::convert::identity;
    Decorated: Decorated::common;
}
