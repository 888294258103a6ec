use gpu_math::prelude::*;

#[gpu_math(rounding = "rz")]
fn square<T: Copy>(x: T) {
    let _ = x * x;
}

fn main() {}
