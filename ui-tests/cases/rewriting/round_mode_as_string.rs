use gpu_math::prelude::*;

#[gpu_math(rounding = "rz")]
fn compute(x: f32) -> f32 {
    round!("ru", x / 3.0)
}

fn main() {}
