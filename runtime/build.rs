//! Compiles the instrumentation in, if `cargo gpu-math stability` asks for it.
//!
//! A feature would not do, since cargo can turn one on only for a direct dependency. The names are
//! those of `gpu_math_protocol::stability`, which is not worth building here for two words.

fn main() {
    println!("cargo::rerun-if-env-changed=GPU_MATH_STABILITY");
    if std::env::var_os("GPU_MATH_STABILITY").is_some() {
        println!("cargo::rustc-cfg=gpu_math_stability");
    }
}
