use gpu_math::prelude::*;

#[kernel(instances(lo = <Rd>, lo = <Ru>))]
fn fill<P: Policy>() {}

fn main() {}
