use gpu_math::prelude::*;

fn send(_: impl Send) {}

#[kernel]
fn pass() {
    send(shared!(f32; 32));
}

fn main() {}
