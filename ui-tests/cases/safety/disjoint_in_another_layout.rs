use gpu_math::prelude::*;

fn by_rows(_: &mut Disjoint<f32, Rows>) {}

#[kernel]
fn fill(y: &mut Disjoint<f32>) {
    by_rows(y);
}

fn main() {}
