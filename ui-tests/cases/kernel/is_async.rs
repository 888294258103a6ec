use gpu_math::prelude::*;

#[kernel]
async fn fill() {}

fn main() {}
