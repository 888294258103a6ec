use gpu_math::prelude::*;

#[kernel]
fn fill() {
    *raw_shared!(f32) = 1.0;
}

fn main() {}
