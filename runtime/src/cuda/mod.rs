//! The GPU backend: the calls to NVIDIA's driver, which is loaded at run time.

mod alarm;
pub mod allocation;
pub mod capture;
pub mod context;
mod driver;
pub mod event;
pub mod function;
pub mod mma;
pub mod queue;
pub mod spare;
pub mod suspect;
pub mod tuning;
pub mod types;
mod watch;

gpu_math_protocol::anchor!(CUDA);
