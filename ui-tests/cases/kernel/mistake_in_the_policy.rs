use gpu_math::prelude::*;

#[kernel]
#[gpu_math(rounding = "rp")]
fn fill() {}

fn main() {}
