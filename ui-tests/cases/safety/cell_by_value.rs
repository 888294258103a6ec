use gpu_math::prelude::*;

#[kernel]
fn count(_: std::cell::Cell<u32>) {}

fn main() {}
