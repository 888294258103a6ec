//! The rounded operations against IEEE 754, NVIDIA's bounds, and nvcc.

mod approximate;
#[cfg(feature = "kernels")]
mod gpu;
mod ieee;
mod oracle;
#[cfg(feature = "kernels")]
mod ptx;
mod recorded;
