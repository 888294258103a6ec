use gpu_math::prelude::*;

#[kernel]
fn apply(_: impl Fn()) {}

fn main() {}
