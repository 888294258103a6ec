//! The `Float` trait, from the rows of the table that std declares.

use core::iter::{Product, Sum};
use core::ops::{AddAssign, DivAssign, MulAssign, Rem, RemAssign, SubAssign};

use super::method::clamped;
use super::table::{call, with_methods, with_rows};
use crate::Real;
use crate::math::rows::{promise, typed};
use crate::math::{exact, generic};
use crate::ops;
use crate::policy::{Policy, Rn};

gpu_math_protocol::anchor!(FLOAT, Float);

macro_rules! methods {
    ($(
        $origin:ident $treatment:ident $guarantee:tt $name:ident $operands:tt $types:tt -> $result:tt
        = $body:expr, $function:tt $fast:tt;
    )*) => {
        $(method!($origin $guarantee $name $types -> $result = $body);)*
    };
}

macro_rules! method {
    (Std [$guarantee:expr] $name:ident($x:ident: F $(, $y:ident: $type:ident)*) -> $result:tt = $body:expr) => {
        #[doc = concat!("std's `", stringify!($name), "`: ", $guarantee, ".")]
        #[inline]
        fn $name(self $(, $y: typed!(Self, $type))*) -> typed!(Self, $result) {
            #[inline]
            #[allow(clippy::extra_unused_type_parameters)]
            fn under<P: Policy, F: Real>($x: F $(, $y: $type)*) -> $result {
                $body
            }
            under::<Rn, Self>(self $(, $y)*)
        }
    };
    ($($other:tt)*) => {};
}

/// `f32` or `f64`, with the operators and std's methods, for generic and `no_std` code.
///
/// Under `#[gpu_math]` the methods follow the policy. Elsewhere they round to nearest.
/// [`math::generic`](crate::math::generic) has the functions that std lacks, such as `erf`.
///
/// ```
/// # use gpu_math_intrinsics as gpu_math;
/// use gpu_math::Float;
///
/// fn length<F: Float>(x: F, y: F) -> F {
///     (x * x + y * y).sqrt()
/// }
///
/// assert_eq!((length(3f32, 4.0), length(3f64, 4.0)), (5.0, 5.0));
/// ```
pub trait Float:
    Real
    + From<u16>
    + From<i16>
    + From<f32>
    + Rem<Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign
    + DivAssign
    + RemAssign
    + Sum
    + Product
    + for<'a> Sum<&'a Self>
    + for<'a> Product<&'a Self>
    + bytemuck::Pod
{
    /// +0.
    const ZERO: Self;
    /// 1.
    const ONE: Self;
    /// The distance from 1 to the next float.
    const EPSILON: Self;
    /// The least positive normal number.
    const MIN_POSITIVE: Self;
    /// The greatest finite number.
    const MAX: Self;
    /// +∞.
    const INFINITY: Self;
    /// -∞.
    const NEG_INFINITY: Self;
    /// A quiet NaN.
    const NAN: Self;

    with_methods!(methods);
}

macro_rules! floats {
    ($($float:ident)*) => {$(
        impl Float for $float {
            const ZERO: Self = 0.0;
            const ONE: Self = 1.0;
            const EPSILON: Self = $float::EPSILON;
            const MIN_POSITIVE: Self = $float::MIN_POSITIVE;
            const MAX: Self = $float::MAX;
            const INFINITY: Self = $float::INFINITY;
            const NEG_INFINITY: Self = $float::NEG_INFINITY;
            const NAN: Self = $float::NAN;
        }
    )*};
}

floats!(f32 f64);
