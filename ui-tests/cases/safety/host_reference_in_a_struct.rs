use gpu_math::prelude::*;

#[derive(Clone, Copy)]
struct Settings(&'static f32);

#[kernel]
fn scale(_: Settings) {}

fn main() {}
