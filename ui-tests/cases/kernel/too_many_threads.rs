use gpu_math::prelude::*;

#[kernel(max_threads = 2048)]
fn fill() {}

fn main() {}
