//! The operations that are written twice. `gpu_math::build()` compiles `gpu`, and rustc `cpu`.

use crate::policy::Policy;

#[cfg(not(gpu_math_device))]
mod cpu;
#[cfg(gpu_math_device)]
mod gpu;
#[cfg(any(gpu_math_device, test))]
mod newton;

#[cfg(not(gpu_math_device))]
pub use cpu::*;
#[cfg(gpu_math_device)]
pub use gpu::*;

/// Each method is the function of the same name in [`ops`](crate::ops).
pub trait Arithmetic: Copy {
    #[doc(hidden)]
    fn add_in<P: Policy>(self, other: Self) -> Self;
    #[doc(hidden)]
    fn mul_in<P: Policy>(self, other: Self) -> Self;
    #[doc(hidden)]
    fn div_in<P: Policy>(self, other: Self) -> Self;
    #[doc(hidden)]
    fn fma_in<P: Policy>(self, factor: Self, addend: Self) -> Self;
    #[doc(hidden)]
    fn recip_in<P: Policy>(self) -> Self;
    #[doc(hidden)]
    fn sqrt_in<P: Policy>(self) -> Self;
    #[doc(hidden)]
    fn min_in<P: Policy>(self, other: Self) -> Self;
    #[doc(hidden)]
    fn max_in<P: Policy>(self, other: Self) -> Self;
    #[doc(hidden)]
    fn flush_in<P: Policy>(self) -> Self;
    #[doc(hidden)]
    fn integral_in<P: Policy>(self) -> Self;
}

/// CUDA's conversions between a float and one of the integer types that a GPU has.
pub trait Conversion<F>: Copy {
    /// Rounds under `P`.
    fn to_float<P: Policy>(self) -> F;
    /// Rounds under `P` and saturates. NaN gives 0 from f32 to 32 bits, else the top bit alone.
    fn from_float<P: Policy>(x: F) -> Self;
}

/// The nearest sum and its exact error, barring overflow.
#[inline]
pub fn two_sum<F: crate::Real>(a: F, b: F) -> (F, F) {
    let sum = a + b;
    let b_part = sum - a;
    (sum, (a - (sum - b_part)) + (b - b_part))
}
