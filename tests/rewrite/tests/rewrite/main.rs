//! What `#[gpu_math]` does to ordinary Rust, on the CPU.

// Expansions hold `unsafe` blocks, which must not count against the user.
#![forbid(unsafe_code)]

mod constants;
mod kernels;
mod library;
mod manual;
mod meaning;
mod methods;
mod narrow;
mod operations;
mod options;
mod panics;
mod scopes;
mod survey;
mod traits;
