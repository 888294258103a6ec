use gpu_math::prelude::*;

#[kernel]
fn fill<P: Policy>() {}

fn main() {}
