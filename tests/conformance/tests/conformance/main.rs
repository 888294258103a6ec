//! The rounded operations against IEEE 754, NVIDIA's bounds, and nvcc.

mod approximate;
mod ieee;
mod oracle;
