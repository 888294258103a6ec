use gpu_math::prelude::*;

trait Shape {
    #[gpu_math(rounding = "ru")]
    fn area(&self) -> f32;
}

fn main() {}
