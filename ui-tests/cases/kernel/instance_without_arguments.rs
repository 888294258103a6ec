#[gpu_math::kernel]
fn fill<T>() {}

gpu_math::instances!(fill);

fn main() {}
