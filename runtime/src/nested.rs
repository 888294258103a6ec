//! `build()` within the device build, which runs build scripts too and has no need of the compiler.

/// Tells `compiler/src/cargo/rustc.sh` to keep the functions that nothing calls, for the audit.
pub fn build() {
    std::println!("cargo::rustc-env=GPU_MATH_AUDITED=1\ncargo::rerun-if-changed=Cargo.toml");
}
