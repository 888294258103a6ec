//! The thread, warp and memory primitives. `gpu_math::build()` compiles `gpu`, and rustc `cpu`.

#[cfg(any(gpu_math_device, test))]
mod builtins;
#[cfg(not(gpu_math_device))]
mod cpu;
#[cfg(gpu_math_device)]
mod gpu;

#[cfg(not(gpu_math_device))]
pub use cpu::*;
#[cfg(gpu_math_device)]
pub use gpu::*;

/// How a lane finds the lane whose value it takes.
#[derive(Clone, Copy)]
pub enum Shuffle {
    Index,
    Up,
    Down,
    Xor,
}

/// The threads for which a fence orders memory.
#[derive(Clone, Copy)]
pub enum Scope {
    Block,
    Device,
    System,
}
