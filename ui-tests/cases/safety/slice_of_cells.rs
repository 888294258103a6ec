use gpu_math::prelude::*;

#[kernel]
fn race(x: &[std::cell::Cell<f32>]) {
    x[0].set(1.0);
}

fn main() {}
