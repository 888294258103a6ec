//! Compiles the kernels, which only the program needs. The tests run them on the CPU.

fn main() {
    if std::env::var("PROFILE").is_ok_and(|profile| profile == "release") {
        gpu_math::build();
    }
}
