use gpu_math::prelude::*;

#[kernel]
fn total(_: Vec<f32>) {}

fn main() {}
