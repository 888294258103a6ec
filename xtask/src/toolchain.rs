//! `cargo xtask second-toolchain`: the fixtures, on the newest Rust that conda-forge has.

use std::env;

use anyhow::Result;
use xshell::cmd;

use crate::{conda, workspace};

/// Between them these read MIR, bitcode, fingerprints and a build script's output, and make PTX.
const SHORT_FORM: [&str; 4] = [
    "diagnostics::what_is_folded",
    "diagnostics::functions_that_are_handed_out",
    "one_program::what_build_scripts_wrote",
    "one_program::packages_of_unusual_shapes",
];

pub fn run(is_whole: bool) -> Result<()> {
    let shell = workspace::shell()?;
    let programs = conda::install(&shell, "rust")?.join("bin");
    let path = env::var_os("PATH").unwrap_or_default();
    shell.set_var(
        "PATH",
        env::join_paths([programs.clone()].into_iter().chain(env::split_paths(&path)))?,
    );
    shell.set_var("RUSTC", programs.join("rustc"));
    shell.set_var("CARGO_TARGET_DIR", workspace::target_folder(&shell)?.join("second-toolchain"));
    // This lets a stable cargo use the build layout that is to come.
    shell.set_var("RUSTC_BOOTSTRAP", "1");
    shell.set_var("CARGO_UNSTABLE_BUILD_DIR_NEW_LAYOUT", "true");

    let (cargo, tests) = (programs.join("cargo"), if is_whole { &[][..] } else { &SHORT_FORM });
    cmd!(shell, "rustc --version").run()?;
    Ok(cmd!(shell, "{cargo} test --package gpu-math-fixtures --test fixtures -- {tests...}")
        .run()?)
}
