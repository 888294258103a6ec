use gpu_math::prelude::*;

#[kernel]
fn scale(_: &f32) {}

fn main() {}
