use gpu_math::prelude::*;

#[kernel]
fn fill(_: &mut Scatter<f32>) {}

fn main() {}
