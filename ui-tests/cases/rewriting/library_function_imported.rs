use gpu_math::prelude::*;

use gpu_math::consts::pi;

#[gpu_math(rounding = "rz")]
fn compute(x: f32) -> f32 {
    x * pi()
}

fn main() {}
