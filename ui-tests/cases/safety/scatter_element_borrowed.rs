use gpu_math::prelude::*;

#[kernel]
fn peek(y: &Scatter<f32>) {
    let _: &f32 = &y[0];
}

fn main() {}
