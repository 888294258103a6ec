use gpu_math::prelude::*;

struct Everything;

impl gpu_math::disjoint::Layout for Everything {
    type Shape = gpu_math::disjoint::Elements;
    const IS_MATRIX: bool = false;

    fn covers(_: Grid, _: usize, _: usize) -> bool {
        false
    }
}

fn main() {}
