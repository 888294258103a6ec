use gpu_math::prelude::*;

#[kernel]
fn pass() {
    let _ = shared!(&f32; 32);
}

fn main() {}
