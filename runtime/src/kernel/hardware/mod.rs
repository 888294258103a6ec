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

gpu_math_protocol::anchor!(HARDWARE);

/// How a lane finds the lane whose value it takes.
#[derive(Clone, Copy)]
pub enum Shuffle {
    Index,
    Up,
    Down,
    Xor,
}

impl Shuffle {
    /// The lane whose value this thread takes. Past the end of its segment, that is its own.
    #[inline]
    pub fn source(self, lane: u32, width: u32) -> u32 {
        let (own, lane) = (index_in_block() % 32, lane % 32);
        let first = own & !(width - 1);
        let last = first + width - 1;
        let source = match self {
            Self::Index => Some(first + lane % width),
            Self::Up => own.checked_sub(lane).filter(|&source| source >= first),
            Self::Down => Some(own + lane),
            Self::Xor => Some(own ^ lane),
        };
        source.filter(|&source| source <= last).unwrap_or(own)
    }
}

/// The threads for which a fence orders memory.
#[derive(Clone, Copy)]
pub enum Scope {
    Block,
    Device,
    System,
}
