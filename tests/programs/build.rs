//! Writes the random programs as Rust. `PROGRAM_SEED` and `PROGRAM_COUNT` choose others.

#[path = "generator/source.rs"]
mod source;
#[path = "generator/tree.rs"]
mod tree;

use std::path::Path;
use std::{env, fs};

fn setting(name: &str, default: u64) -> u64 {
    println!("cargo::rerun-if-env-changed={name}");
    let Ok(text) = env::var(name) else { return default };
    text.parse().unwrap_or_else(|_| panic!("{name} must be a whole number, not {text:?}"))
}

fn main() {
    let (seed, count) = (setting("PROGRAM_SEED", 1), setting("PROGRAM_COUNT", 48));
    let path = Path::new(&env::var_os("OUT_DIR").unwrap()).join("programs.rs");
    fs::write(path, source::module(seed, &tree::programs(seed, count as usize))).unwrap();
    gpu_math::build();
}
