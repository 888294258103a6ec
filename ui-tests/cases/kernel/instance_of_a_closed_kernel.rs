#[gpu_math::kernel(instances(narrow = <u8>))]
fn fill<T>() {}

gpu_math::instances!(fill<u16>);

fn main() {}
