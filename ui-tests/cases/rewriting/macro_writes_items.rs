use gpu_math::prelude::*;

macro_rules! third {
    ($name:ident) => {
        pub fn $name(x: f32) -> f32 {
            x / 3.0
        }
    };
}

#[gpu_math(rounding = "rd")]
mod bounds {
    third!(below);
}

fn main() {}
