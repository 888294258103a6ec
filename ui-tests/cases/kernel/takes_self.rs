use gpu_math::prelude::*;

struct Model;

impl Model {
    #[kernel]
    fn step(&self) {}
}

fn main() {}
