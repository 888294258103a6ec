use gpu_math::prelude::*;

#[kernel]
#[kernel]
fn fill() {}

fn main() {}
