use gpu_math::prelude::*;

#[kernel]
fn fill(y: &mut [f32]) {
    y[0] = 1.0;
}

fn main() {}
