use gpu_math::prelude::*;

#[kernel(min_blocks = 2)]
fn fill() {}

fn main() {}
