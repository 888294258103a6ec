//! The rounded operations against IEEE 754, NVIDIA's bounds, and nvcc.

mod approximate;
mod gpu;
mod ieee;
mod oracle;
mod ptx;
mod recorded;
