use gpu_math::prelude::*;

#[kernel]
fn fill(y: &mut Disjoint<f32>) {
    y[0] = 1.0;
}

fn main() {}
