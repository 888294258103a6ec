//! Writes the random programs, and compiles the kernels that run them.

mod generator;

fn main() {
    generator::write(generator::Crate::Kernels);
    gpu_math::build();
}
