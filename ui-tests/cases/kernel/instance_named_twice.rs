#[gpu_math::kernel]
fn fill<T>() {}

gpu_math::instances!(fill<u8>, fill::<u8>);

fn main() {}
