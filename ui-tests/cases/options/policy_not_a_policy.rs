use gpu_math::prelude::*;

#[gpu_math(policy = P)]
fn norm<P>(x: f32, y: f32) -> f32 {
    (x * x + y * y).sqrt()
}

fn main() {}
