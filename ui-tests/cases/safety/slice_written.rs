use gpu_math::prelude::*;

#[kernel]
fn fill(x: &[f32]) {
    x[0] = 1.0;
}

fn main() {}
