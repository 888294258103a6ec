use gpu_math::prelude::*;

#[kernel]
struct Fill;

fn main() {}
