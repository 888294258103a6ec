use gpu_math::prelude::*;

#[kernel(max_threads = 64, max_threads = 128)]
fn fill() {}

fn main() {}
