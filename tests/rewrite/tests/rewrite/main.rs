//! What `#[gpu_math]` does to ordinary Rust, on the CPU.

mod operations;
