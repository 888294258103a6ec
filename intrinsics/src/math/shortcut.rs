//! Takes only the early exits of an algorithm: special values, tiny arguments, saturation and overflow.
//!
//! Real data is full of these, and a GPU pays about 1,500 issue slots to enter the second tier, most of
//! them to save registers. Run on a [`Shortcut`], an algorithm compiles to its early exits alone.

use core::ops::{Add, Div, Mul, Neg, Sub};

use super::wide::{Double, Series, Wide};

/// A double-double that is unknown if it takes real work to compute.
///
/// An unknown number compares as NaN. So an algorithm must ask [`Wide::is_known`] before it returns a
/// special value because a comparison has failed. The tests measure the shortcuts as they do each tier.
#[derive(Clone, Copy)]
pub struct Shortcut(pub Option<Double>);

const UNKNOWN: Shortcut = Shortcut(None);

impl Wide for Shortcut {
    const IS_FINAL: bool = Double::IS_FINAL;
    const RESULT_BITS: i32 = Double::RESULT_BITS;
    const ERROR: f64 = Double::ERROR;
    const EPSILON: f64 = Double::EPSILON;

    #[inline(always)]
    fn constant(value: Double) -> Self {
        Self(Some(value))
    }

    #[inline(always)]
    fn is_known(self) -> bool {
        self.0.is_some()
    }

    #[inline(always)]
    fn hi(self) -> f64 {
        self.0.map_or(f64::NAN, Double::hi)
    }

    #[inline(always)]
    fn beside(x: f64, side: f64) -> Self {
        Self(Some(Double::beside(x, side)))
    }

    #[inline(always)]
    fn times_plus(self, _: Self, _: Self) -> Self {
        UNKNOWN
    }

    #[inline(always)]
    fn times_power(self, power: f64) -> Self {
        Self(self.0.map(|known| known.times_power(power)))
    }

    #[inline(always)]
    fn root(self) -> Self {
        UNKNOWN
    }

    #[inline(always)]
    fn series(self, _: &Series) -> Self {
        UNKNOWN
    }
}

impl From<f64> for Shortcut {
    #[inline(always)]
    fn from(x: f64) -> Self {
        Self(Some(x.into()))
    }
}

impl Neg for Shortcut {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(self.0.map(Double::neg))
    }
}

/// An exact power is the sum of two floats.
impl Add<f64> for Shortcut {
    type Output = Self;

    #[inline(always)]
    fn add(self, term: f64) -> Self {
        Self(self.0.map(|known| known + term))
    }
}

macro_rules! unknown {
    ($($trait:ident<$right:ty>::$method:ident)*) => {$(
        impl $trait<$right> for Shortcut {
            type Output = Self;

            #[inline(always)]
            fn $method(self, _: $right) -> Self {
                UNKNOWN
            }
        }
    )*};
}

unknown! {
    Add<Self>::add Sub<Self>::sub Mul<Self>::mul Div<Self>::div Sub<f64>::sub Mul<f64>::mul Div<f64>::div
}
