use gpu_math::prelude::*;

#[kernel]
fn fill(_: Scatter<f32>) {}

fn main() {}
