//! `gpu_math::build()`: sets the package up so that its macros can run the compiler.
//!
//! A build script runs before cargo has told rustc anything, so it compiles nothing itself. It
//! leaves a copy of its own program, which holds the compiler, and `service` answers from that.

use std::path::{Path, PathBuf};
use std::{env, fs};

use gpu_math_protocol::build::{DEVICE_CFG, Setup, variables};

use crate::error::AtPath;
use crate::toolchain::{LIBDEVICE_VARIABLES, LLVM_VARIABLE};
use crate::{Error, Toolchain};

/// Makes the crate's kernels compile to PTX, and its build check that no arithmetic escapes its policy.
///
/// Call it from `build.rs`. What is wrong in the code then shows as ordinary compiler errors.
/// It tells cargo which files to watch, so a script that reads others must name them too.
///
/// ```no_run
/// # use gpu_math_compiler as gpu_math;
/// gpu_math::build();
/// ```
pub fn build() {
    if let Err(error) = try_build() {
        report("error", &error.to_string());
    }
}

fn report(level: &str, message: &str) {
    message.lines().for_each(|line| println!("cargo::{level}={line}"));
}

fn variable(name: &'static str) -> Result<String, Error> {
    env::var(name).map_err(|_| Error::NotABuildScript(name))
}

fn try_build() -> Result<(), Error> {
    println!("cargo::rustc-check-cfg=cfg({DEVICE_CFG})");
    // These may hold the crate's rules.
    let package = PathBuf::from(variable("CARGO_MANIFEST_DIR")?);
    let manifests = package.ancestors().map(|folder| folder.join("Cargo.toml"));
    for path in manifests.filter(|path| path.exists()) {
        println!("cargo::rerun-if-changed={}", path.display());
    }
    let wrappers = ["RUSTC_WRAPPER", "RUSTC_WORKSPACE_WRAPPER"];
    for name in LIBDEVICE_VARIABLES.into_iter().chain([
        LLVM_VARIABLE,
        crate::ARCHITECTURE_VARIABLE,
        wrappers[0],
    ]) {
        println!("cargo::rerun-if-env-changed={name}");
    }

    let obstacle = match Toolchain::find() {
        Err(error @ Error::NoLlvm { .. }) => {
            report(
                "warning",
                &format!(
                    "kernels will run only on `Device::cpu()`, with the platform's math functions in \
                     unannotated code, and calls are not audited: {error}"
                ),
            );
            error.to_string()
        }
        found => found.map(|_| String::new())?,
    };
    let [wrapper, workspace_wrapper] = wrappers.map(|name| env::var(name).unwrap_or_default());
    let setup = Setup {
        package: variable("CARGO_PKG_NAME")?,
        rustc: variable("RUSTC")?,
        jobs: variable("NUM_JOBS")?.parse().unwrap_or(1),
        wrapper,
        workspace_wrapper,
        obstacle,
    };
    let folder = Path::new(&variable("OUT_DIR")?).join("gpu-math");
    fs::create_dir_all(&folder).and_then(|()| setup.write(&folder)).at("write in", &folder)?;
    let compiler = Setup::compiler_in(&folder);
    env::current_exe().and_then(|script| fs::copy(script, &compiler)).at("write", &compiler)?;
    let archives = Setup::archives_in(&folder);
    fs::create_dir_all(&archives).at("create", &archives)?;
    println!("cargo::rustc-link-search=native={}", archives.display());
    println!("cargo::rustc-env={}={}", variables::FOLDER, folder.display());
    Ok(())
}
