//! Real kernels in safe Rust. Each gives the same bits on a GPU and on the CPU.
//!
//! A module's `grid`, or else `Grid::cover`, gives the fastest launch. Fewer or more blocks of that size give the same
//! result. `benches/src/kernels` has each kernel in CUDA C.

pub mod black_scholes;
pub mod histogram;
pub mod matmul;
pub mod nbody;
pub mod newton;
pub mod orientation;
pub mod saxpy;
pub mod softmax;
pub mod stencil;
pub mod sum;
