use gpu_math::prelude::*;

#[kernel]
fn fill(_: Disjoint<f32>) {}

fn main() {}
