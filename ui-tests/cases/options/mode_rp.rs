use gpu_math::prelude::*;

#[gpu_math(rounding = "rp")]
fn half(x: f32) -> f32 {
    math::expf(x) / 2.0
}

fn main() {
    half(1.0);
}
