//! Control floating-point rounding on GPUs, with the same bits on the CPU.

#![no_std]

pub use gpu_math_intrinsics::{
    Float, Real, bf16, consts, f16, fast, intrinsics, math, ops, policy,
};
pub use gpu_math_macros::{gpu_math, kernel, lit, plain, round};

/// What most programs need.
pub mod prelude {
    pub use crate::policy::{Ftz, Policy, Rd, Rn, Ru, Rz};
    pub use crate::{consts, gpu_math, kernel, lit, math, plain, round};
}

/// What the macros expand to. None of this is public API.
#[doc(hidden)]
pub mod __private {
    pub use gpu_math_intrinsics::dispatch::*;
}
