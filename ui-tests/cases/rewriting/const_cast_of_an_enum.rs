use gpu_math::prelude::*;

type Code = u8;

enum Kind {
    Plain,
}

#[gpu_math(rounding = "rz")]
fn compute(x: f32) -> f32 {
    const CODE: Code = Kind::Plain as Code;
    x * f32::from(CODE)
}

fn main() {}
