use gpu_math::prelude::*;

type Output = &'static mut [f32];

#[kernel]
fn fill(y: Output) {
    y[0] = 1.0;
}

fn main() {}
