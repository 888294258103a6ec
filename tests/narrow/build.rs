//! Compiles the kernels.

fn main() {
    gpu_math::build();
}
