use gpu_math::prelude::*;

#[gpu_math(rounding = "rz")]
fn compute(x: f32) -> f32 {
    x as f64 * 2.0
}

fn main() {}
