//! The program's end of `cargo gpu-math stability`. Only that tool's build compiles it.
//!
//! `perturb` runs in kernels, and the other modules on the host. `control` passes between the two.

pub mod allocations;
mod capture;
pub mod control;
pub mod element;
#[cfg(not(any(gpu_math_device, gpu_math_cpu_build)))]
pub mod launch;
mod number;
mod perturb;
#[cfg(not(any(gpu_math_device, gpu_math_cpu_build)))]
mod run;

/// What the macros and the compiler's wrappers name.
pub mod exports {
    pub use super::element::{ElementOf, OpaqueElement};
    pub use super::perturb::perturb;
}
