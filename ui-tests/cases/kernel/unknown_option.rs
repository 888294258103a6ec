use gpu_math::prelude::*;

#[kernel(rounding = "rz")]
fn fill() {}

fn main() {}
