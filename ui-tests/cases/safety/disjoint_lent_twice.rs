use gpu_math::prelude::*;

#[kernel]
fn fill(y: &mut Disjoint<f32>) {
    for ((_, a), (_, b)) in y.owned().zip(y.owned()) {
        *a = *b;
    }
}

fn main() {}
