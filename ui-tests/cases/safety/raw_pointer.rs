use gpu_math::prelude::*;

#[kernel]
fn fill(_: *mut f32) {}

fn main() {}
