use gpu_math::prelude::*;

#[gpu_math]
mod inner {
    #[super::gpu_math(rounding = "down")]
    fn half(x: f32) -> f32 {
        x / 2.0
    }
}

fn main() {}
