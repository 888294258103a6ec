use gpu_math::prelude::*;

#[kernel(instances(lo = <Rd>))]
fn fill<P: Policy, const N: usize>() {}

fn main() {}
