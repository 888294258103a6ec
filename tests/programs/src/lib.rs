//! The random programs that `build.rs` wrote, and a kernel that runs them.

use bytemuck::{Pod, Zeroable};
use gpu_math::prelude::*;

pub use generated::{SEED, SOURCES};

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

/// Runs one program on each state.
#[kernel]
pub fn run(program: u32, states: &mut Disjoint<State>) {
    for (_, state) in states.owned() {
        *state = generated::evaluate(program as usize, *state);
    }
}

#[allow(missing_docs, unused, double_negations, clippy::all, reason = "nobody wrote this code")]
mod generated {
    use std::convert::identity;
    use std::ops::{Add, Div, Mul, Rem, Sub};

    use gpu_math::prelude::*;

    use crate::State;

    macro_rules! pass {
        ($value:expr) => {
            $value
        };
    }

    include!(concat!(env!("OUT_DIR"), "/programs.rs"));
}
