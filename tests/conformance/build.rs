//! Compiles the kernels.

fn main() {
    if cfg!(feature = "kernels") {
        gpu_math::build();
    }
}
