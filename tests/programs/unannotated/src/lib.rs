//! The random programs that run under `deep`, in a crate that knows nothing of gpu-math.

use bytemuck::{Pod, Zeroable};

/// What a program reads and changes.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct State {
    /// The first places.
    pub singles: [f32; 4],
    /// The other places.
    pub doubles: [f64; 3],
    /// The operand of integer casts.
    pub integer: i64,
}

#[allow(missing_docs, unused, double_negations, clippy::all, reason = "nobody wrote this code")]
pub mod generated {
    use crate::State;

    include!(concat!(env!("OUT_DIR"), "/programs.rs"));
}
