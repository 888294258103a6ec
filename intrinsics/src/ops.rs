//! The basic operations, with the policy as a type parameter.
//!
//! These are what `#[gpu_math]` turns operators and casts into. Each gives the IEEE 754 result,
//! with the same bits on a GPU and on the CPU, apart from the sign and payload of a NaN.
//!
//! ```
//! # use gpu_math_intrinsics as gpu_math;
//! use gpu_math::ops;
//! use gpu_math::policy::{Rd, Ru};
//!
//! let below = ops::div::<Rd, f32>(1.0, 3.0);
//! let above = ops::div::<Ru, f32>(1.0, 3.0);
//! assert_eq!(below.next_up(), above);
//! ```

use core::cmp::Ordering;

use crate::Real;
use crate::backend;
use crate::policy::Policy;

/// `a + b`.
#[inline]
pub fn add<P: Policy, F: Real>(a: F, b: F) -> F {
    a.add_in::<P>(b)
}

/// `a - b`.
#[inline]
pub fn sub<P: Policy, F: Real>(a: F, b: F) -> F {
    a.add_in::<P>(-b)
}

/// `a * b`.
#[inline]
pub fn mul<P: Policy, F: Real>(a: F, b: F) -> F {
    a.mul_in::<P>(b)
}

/// `a / b`.
#[inline]
pub fn div<P: Policy, F: Real>(a: F, b: F) -> F {
    a.div_in::<P>(b)
}

/// `a * b + c`, rounded once.
#[inline]
pub fn fma<P: Policy, F: Real>(a: F, b: F, c: F) -> F {
    a.fma_in::<P>(b, c)
}

/// `1 / x`.
#[inline]
pub fn recip<P: Policy, F: Real>(x: F) -> F {
    x.recip_in::<P>()
}

/// The square root.
#[inline]
pub fn sqrt<P: Policy, F: Real>(x: F) -> F {
    x.sqrt_in::<P>()
}

/// The lesser operand. A NaN is skipped, and -0 is less than +0.
#[inline]
pub fn min<P: Policy, F: Real>(a: F, b: F) -> F {
    a.min_in::<P>(b)
}

/// The greater operand. A NaN is skipped, and +0 is greater than -0.
#[inline]
pub fn max<P: Policy, F: Real>(a: F, b: F) -> F {
    a.max_in::<P>(b)
}

/// `a.partial_cmp(&b)`, after flushing.
#[inline]
pub fn compare<P: Policy, F: Real>(a: F, b: F) -> Option<Ordering> {
    a.flush_in::<P>().partial_cmp(&b.flush_in::<P>())
}

/// `x` as an operation under `P` sees it: a zero of the same sign, if `P` flushes it.
#[inline]
pub fn flush<P: Policy, F: Real>(x: F) -> F {
    x.flush_in::<P>()
}

/// Rounds to an integer in the direction of `P`: the floor under `Rd`, the ceiling under `Ru`.
#[inline]
pub fn integral<P: Policy, F: Real>(x: F) -> F {
    x.integral_in::<P>()
}

/// `x as f32`.
#[inline]
pub fn narrow<P: Policy>(x: f64) -> f32 {
    backend::narrow::<P>(x)
}

/// `x as f64`, which is exact unless `P` flushes `x`.
#[inline]
pub fn widen<P: Policy>(x: f32) -> f64 {
    backend::widen::<P>(x)
}
