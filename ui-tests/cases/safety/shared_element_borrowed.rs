use gpu_math::prelude::*;

#[kernel]
fn peek() {
    let tile = shared!(f32; 32);
    let _: &f32 = &tile[0];
}

fn main() {}
