use gpu_math::prelude::*;

#[gpu_math]
struct Point(f32);

const ORIGIN: Point = Point(0.0);

fn main() {}
