//! Compiles the kernels, which takes minutes and which only a timed run needs.

fn main() {
    if std::env::var("PROFILE").is_ok_and(|profile| profile == "release") {
        gpu_math::build();
    }
}
