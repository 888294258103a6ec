use gpu_math::prelude::*;

use gpu_math::round as directed;

#[gpu_math(rounding = "rz")]
fn compute(x: f32) -> f32 {
    directed!(ru, x / 3.0)
}

fn main() {}
