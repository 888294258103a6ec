//! A float whose type names its policy. This file has the type and its constants.
//!
//! No code in this module may compute with a plain float: each step calls `ops` or the math library.
//! So the audit finds nothing here that escapes, and `deep` nothing to change, under any policy.

mod convert;
mod methods;
mod operators;
mod text;
#[cfg(feature = "num-traits")]
mod traits;

use core::marker::PhantomData;
use core::mem::transmute_copy;

use bytemuck::{Pod, TransparentWrapper, Zeroable};
use gpu_math_intrinsics::with_constants;

use crate::policy::Policy;
use crate::{Float, consts};

pub use convert::Number;

gpu_math_protocol::anchor!(ROUNDED);

/// An `f32` or `f64` whose operators, comparisons, conversions and functions follow the policy `P`.
///
/// It takes a policy into generic code that nobody has annotated. It ignores the policy of the code
/// around it, and needs no build script. It has the layout of `F`.
///
/// ```
/// use gpu_math::Rounded;
/// use gpu_math::policy::{Rd, Ru};
///
/// fn mean<T: Copy + core::iter::Sum + core::ops::Div<f32, Output = T>>(values: [T; 3]) -> T {
///     values.into_iter().sum::<T>() / 3.0
/// }
///
/// let below = mean([0.0, 0.5, 0.5].map(Rounded::<f32, Rd>::new));
/// let above = mean([0.0, 0.5, 0.5].map(Rounded::<f32, Ru>::new));
/// assert_eq!(below.get().next_up(), above.get());
/// assert!(below.exp().get() < above.exp().get());
/// ```
///
/// | feature | traits |
/// |---|---|
/// | `num-traits` | `Float`, `Num`, `NumCast` and the others that `f64` has, for num-complex and most generic crates |
/// | `simba` | `RealField` and those of `approx`, for nalgebra |
/// | `ndarray` | `ScalarOperand` and `NdFloat` |
/// | `euclid` | `Trig`, `Round`, `Floor`, `Ceil` and `ApproxEq` |
/// | `num-dual` | `DualNum` and `DualNumFloat` |
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct Rounded<F, P>(F, PhantomData<P>);

// SAFETY: it has the layout of `F`, and any `F` is valid in it.
unsafe impl<F: Float, P: Policy> Zeroable for Rounded<F, P> {}
// SAFETY: as above.
unsafe impl<F: Float, P: Policy> Pod for Rounded<F, P> {}
// SAFETY: as above.
unsafe impl<F: Float, P: Policy> TransparentWrapper<F> for Rounded<F, P> {}

macro_rules! constants {
    ([] $($function:ident $what:literal: $side:ident $name:ident;)*) => {$(
        #[doc = concat!($what, ", rounded in the direction of `P`.")]
        pub const $name: Self = Self::either(consts::$function::<P>(), consts::f64::$function::<P>());
    )*};
}

impl<F: Float, P: Policy> Rounded<F, P> {
    /// +0.
    pub const ZERO: Self = Self::new(F::ZERO);
    /// 1.
    pub const ONE: Self = Self::new(F::ONE);
    /// The distance from 1 to the next float.
    pub const EPSILON: Self = Self::new(F::EPSILON);
    /// The least positive normal number.
    pub const MIN_POSITIVE: Self = Self::new(F::MIN_POSITIVE);
    /// The least finite number.
    pub const MIN: Self = Self::either(f32::MIN, f64::MIN);
    /// The greatest finite number.
    pub const MAX: Self = Self::new(F::MAX);
    /// +∞.
    pub const INFINITY: Self = Self::new(F::INFINITY);
    /// -∞.
    pub const NEG_INFINITY: Self = Self::new(F::NEG_INFINITY);
    /// A quiet NaN.
    pub const NAN: Self = Self::new(F::NAN);

    with_constants!(constants);

    const NEG_ZERO: Self = Self::either(-0.0, -0.0);
    const IS_SINGLE: bool = size_of::<F>() == size_of::<f32>();

    /// `x`, with the same bits. A literal such as `0.1` has been rounded before it gets here.
    #[inline]
    pub const fn new(x: F) -> Self {
        Self(x, PhantomData)
    }

    /// The plain float, with the same bits.
    #[inline]
    pub const fn get(self) -> F {
        self.0
    }

    /// The same bits under the policy `Q`.
    #[inline]
    pub const fn with_policy<Q: Policy>(self) -> Rounded<F, Q> {
        Rounded::new(self.0)
    }

    /// The argument that is an `F`.
    #[inline]
    pub(crate) const fn either(single: f32, double: f64) -> Self {
        // SAFETY: `F` is f32 or f64, and the one that is read has its size.
        unsafe { if Self::IS_SINGLE { transmute_copy(&single) } else { transmute_copy(&double) } }
    }
}

/// Evaluates `$body` with `$x` as the `f32` or `f64` inside `$rounded`, for what `Float` lacks.
macro_rules! as_primitive {
    ($rounded:expr, |$x:ident| $body:expr) => {
        if const { size_of::<F>() == size_of::<f32>() } {
            let $x = f32::from_bits($rounded.0.encode() as u32);
            $body
        } else {
            let $x = f64::from_bits($rounded.0.encode());
            $body
        }
    };
}

use as_primitive;
