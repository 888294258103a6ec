use gpu_math::prelude::*;

#[gpu_math(rounding = "rz")]
fn unfinished(x: f32) -> f32 {
    x + todo!()
}

fn main() {}
