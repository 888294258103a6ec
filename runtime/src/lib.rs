//! Control floating-point rounding on GPUs, with the same bits on the CPU.

#![no_std]

#[cfg(feature = "runtime")]
extern crate std;
// For the paths that `#[gpu_math]` writes.
extern crate self as gpu_math;

pub use bytemuck;
#[cfg(feature = "build")]
pub use gpu_math_compiler::build;
pub use gpu_math_intrinsics::{
    Float, Real, bf16, consts, f16, fast, intrinsics, math, ops, policy,
};
pub use gpu_math_macros::{gpu_math, kernel, lit, plain, round};
pub use interval::Interval;

#[cfg(feature = "runtime")]
mod cpu;
#[cfg(feature = "runtime")]
mod cuda;
#[cfg(feature = "runtime")]
pub mod cuda_c;
#[cfg(feature = "runtime")]
mod host;
mod interval;
#[cfg(feature = "runtime")]
mod kernel;

#[cfg(feature = "runtime")]
pub use {
    cpu::vectors::vectorized,
    host::argument::{Input, Output},
    host::buffer::Buffer,
    host::device::Device,
    host::error::Error,
    host::grid::{Dim3, Grid},
    host::pinned::Pinned,
    host::stream::{Event, Stream},
    host::view::{Matrix, View, ViewMut},
    kernel::disjoint::Disjoint,
    kernel::scatter::Scatter,
    kernel::vector::Vector,
    kernel::{atomic, block, disjoint, shared, thread, warp},
};

/// What most programs need.
pub mod prelude {
    pub use crate::policy::{Ftz, Policy, Rd, Rn, Ru, Rz};
    pub use crate::{Interval, consts, gpu_math, lit, math, plain, round};
    pub use gpu_math_macros::kernel;

    #[cfg(feature = "runtime")]
    pub use crate::{
        Buffer, Device, Disjoint, Grid, Scatter, Vector, atomic, block,
        disjoint::{BlockRows, Rows, Tiles},
        raw_shared, shared, thread, warp,
    };
}

/// What the macros expand to. None of this is public API.
#[doc(hidden)]
pub mod __private {
    pub use gpu_math_intrinsics::dispatch::*;

    #[cfg(feature = "runtime")]
    pub use crate::{
        host::argument::{
            Argument, Exclusive, Parameter, Pointer, Scattered, Signature, Slice, Thread,
            UncheckedValue, Value,
        },
        host::code::{Code, Compiled, PanicSite},
        host::launch::{Kernel, body, launch_bound},
        kernel::hardware::print,
        kernel::shared::{shared_array, shared_storage},
    };
}
