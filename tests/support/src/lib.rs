//! NVIDIA's tools for tests and benchmarks, and [`on_both_backends!`].
//!
//! A test that needs more than Rust is ignored, and its path names each need: `needs_ptxas`,
//! `needs_nvcc` or `needs_gpu`. It fails, and never returns early, if it is run without them.
//! `cargo xtask test` runs those whose needs the machine meets.

mod backends;
mod cuda;
mod tools;

pub use backends::call;
pub use cuda::{Cuda, Function, Module};
pub use tools::{assemble, assemble_with, compile_cuda, compile_library};
