use gpu_math::prelude::*;

#[gpu_math]
fn halve(x: &mut f32) {
    #[gpu_math(rounding = "up")]
    {
        *x /= 2.0;
    }
}

fn main() {}
