//! The random programs that `build.rs` wrote, and the kernels that run them.

use gpu_math::prelude::*;

pub use generated::{COUNT, SEED, SOURCES};
pub use unannotated::State;

/// Runs one program on each state: an annotated one, or one that computes with `Rounded`.
#[kernel]
pub fn run(program: u32, states: &mut Disjoint<State>) {
    for (_, state) in states.owned() {
        *state = generated::evaluate(program as usize, *state);
    }
}

/// The same for a program of the unannotated crate. As a kernel of its own, it leaves [`run`] to be
/// compiled for the CPU by rustc.
#[kernel]
pub fn run_deep(program: u32, states: &mut Disjoint<State>) {
    for (_, state) in states.owned() {
        *state = generated::evaluate_deep(program as usize, *state);
    }
}

#[allow(missing_docs, unused, double_negations, clippy::all, reason = "nobody wrote this code")]
mod generated {
    use gpu_math::prelude::*;

    use crate::State;

    include!(concat!(env!("OUT_DIR"), "/programs.rs"));
}
