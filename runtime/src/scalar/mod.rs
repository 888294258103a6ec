//! One trait for points and for intervals.

mod constant;
mod floats;

use core::fmt::Debug;
use core::iter::{Product, Sum};
use core::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

pub use constant::Constant;
use gpu_math_intrinsics::with_constants;

use crate::forward::{forward, one_liners};
use crate::policy::Policy;
use crate::{Decorated, Float, Interval, Number, Rounded};

/// Passes the methods that std has to `$callback`.
macro_rules! with_std_methods {
    ($callback:ident) => {
        $callback!(abs recip sqrt cbrt exp exp2 exp_m1 ln ln_1p log2 log10);
        $callback!(sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh);
        $callback!(floor ceil trunc round round_ties_even fract to_degrees to_radians);
        $callback! {
            sin_cos() -> (Self, Self);
            mul_add(factor: Self, addend: Self) -> Self;
            powi(n: i32) -> Self;
            powf(exponent: Self) -> Self;
            hypot(other: Self) -> Self;
            atan2(x: Self) -> Self;
            min(other: Self) -> Self;
            max(other: Self) -> Self;
        }
    };
}

/// The same for the functions that std lacks.
macro_rules! with_library_methods {
    ($callback:ident) => {
        $callback!(exp10 rsqrt sinpi cospi erf erfc normcdf);
    };
}

use {with_library_methods, with_std_methods};

macro_rules! declare {
    ($($name:ident)*) => {
        declare! { $($name() -> Self;)* }
    };
    ($($name:ident($($x:ident: $type:ty),*) -> $result:ty;)*) => {$(
        #[doc = concat!("As [`Interval::", stringify!($name), "`].")]
        #[must_use]
        fn $name(self $(, $x: $type)*) -> $result;
    )*};
}

macro_rules! declare_constants {
    ([] $($function:ident $what:literal: $side:ident $name:ident;)*) => {$(
        #[doc = concat!($what, ".")]
        const $name: Self;
    )*};
}

/// A float or an interval, so that a function is written once and runs on points and on boxes.
///
/// It covers `f32`, `f64`, [`Rounded`], [`Interval`] and [`Decorated`]. Write constants with
/// [`constant!`](crate::constant), since Rust has already rounded a bare literal. A comparison of
/// intervals panics unless it has one answer for all their members.
///
/// ```
/// use gpu_math::{Scalar, constant, interval};
///
/// fn bell<T: Scalar>(x: T) -> T {
///     (x.square() * constant!(-0.5)).exp() / T::TAU.sqrt()
/// }
///
/// assert!(bell(interval!(0.9, 1.1)).contains(bell(1.0)));
/// ```
pub trait Scalar:
    Copy
    + Debug
    + PartialOrd
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign
    + DivAssign
    + Sum
    + Product
    + Send
    + Sync
    + 'static
{
    /// 0.
    const ZERO: Self;
    /// 1.
    const ONE: Self;
    with_constants!(declare_constants);

    /// The nearest float, or the tightest interval. A `Rounded` follows its policy.
    fn from_constant(constant: Constant) -> Self;

    /// The same for a primitive number. An interval panics unless it is finite.
    fn from_number(number: impl Number) -> Self;

    /// `self * self`, but never negative for an interval.
    #[must_use]
    fn square(self) -> Self;

    with_std_methods!(declare);
    with_library_methods!(declare);
}

macro_rules! own_constants {
    ([] $($function:ident $what:literal: $side:ident $name:ident;)*) => {
        $(const $name: Self = Self::$name;)*
    };
}

/// The items that a type has under the same names.
macro_rules! own_items {
    () => {
        const ZERO: Self = Self::ZERO;
        const ONE: Self = Self::ONE;
        with_constants!(own_constants);
        one_liners! { fn from_number(number: impl Number) -> Self = Self::from_number(number); }
        with_std_methods!(forward);
        with_library_methods!(forward);
    };
}

impl<F: Float, P: Policy> Scalar for Rounded<F, P> {
    own_items!();
    one_liners! {
        fn from_constant(constant: Constant) -> Self = Self::new(constant.round::<F, P>());
        fn square(self) -> Self = self * self;
    }
}

impl<F: Float> Scalar for Interval<F> {
    own_items!();
    forward!(square);
    one_liners! { fn from_constant(constant: Constant) -> Self = Self::between(constant, constant); }
}

impl<F: Float> Scalar for Decorated<F> {
    own_items!();
    forward!(square);
    one_liners! { fn from_constant(constant: Constant) -> Self = Interval::from_constant(constant).decorated(); }
}
