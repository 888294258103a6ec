use gpu_math::prelude::*;

#[kernel]
fn keep(_: &'static [f32]) {}

fn main() {}
