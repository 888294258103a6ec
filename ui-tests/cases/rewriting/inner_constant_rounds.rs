use gpu_math::prelude::*;

#[gpu_math(policy = P)]
fn series<P: Policy>(x: f32) -> f32 {
    const TERMS: [f32; 2] = [1.0 / 2.0, 1.0 / 6.0];
    TERMS[0] + x * TERMS[1]
}

fn main() {}
