//! Hashes the library's code. In a release build it also compiles the kernels, which takes minutes
//! and which only the sweep needs.

#[path = "src/code_hash.rs"]
mod code_hash;

const LIBRARY: &str = "../../intrinsics/src";

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed={LIBRARY}");
    println!("cargo::rustc-env=CODE_HASH={:016x}", code_hash::of_folder(LIBRARY.as_ref())?);
    if std::env::var("PROFILE").is_ok_and(|profile| profile == "release") {
        gpu_math::build();
    }
    Ok(())
}
