use gpu_math::prelude::*;

fn half_turns(x: f32) -> f32 {
    x * consts::pi()
}

fn main() {}
