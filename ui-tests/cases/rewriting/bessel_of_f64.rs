use gpu_math::prelude::*;

/// What the macro knows `cuda_std::FloatExt` by.
trait FloatExt: Sized {
    fn j0(self) -> Self {
        self
    }
    fn scaled_complementary_error_function(self) -> Self {
        self
    }
}

impl FloatExt for f64 {}

#[gpu_math]
fn bessel(x: f64) -> f64 {
    x.j0()
}

fn main() {}
