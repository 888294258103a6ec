use gpu_math::prelude::*;

#[gpu_math(rounding = "rz")]
fn compute(x: f32) -> f32 {
    x * lit!(1e999)
}

fn main() {}
