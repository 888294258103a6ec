use gpu_math::prelude::*;

#[gpu_math(rz)]
fn half(x: f32) -> f32 {
    x / 2.0
}

fn main() {
    half(1.0);
}
