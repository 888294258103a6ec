use gpu_math::prelude::*;

#[gpu_math(rounding = "rz")]
#[gpu_math(ftz)]
fn half(x: f32) -> f32 {
    x / 2.0
}

fn main() {}
