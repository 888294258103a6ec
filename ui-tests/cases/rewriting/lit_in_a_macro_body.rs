use gpu_math::prelude::*;

macro_rules! tenth {
    () => {
        lit!(0.1)
    };
}

#[gpu_math(rounding = "rd")]
fn scale(x: f32) -> f32 {
    x * tenth!()
}

fn main() {}
