//! `gpu_math::build()`: takes its request from cargo's environment, and answers with `cargo::` lines.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};

use crate::cargo::{Inputs, Invocation};
use crate::error::AtPath;
use crate::output::Output;
use crate::toolchain::LIBDEVICE_VARIABLES;
use crate::{Error, Request, Toolchain};

/// Compiles the crate's kernels to PTX, and checks that no arithmetic escapes its policy.
///
/// Call it from `build.rs`. What it finds wrong in the code shows as ordinary compiler errors.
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
    let manifest = PathBuf::from(variable("CARGO_MANIFEST_PATH")?);
    println!("cargo::rustc-check-cfg=cfg(gpu_math_device)");
    // These may hold the crate's rules.
    let manifests = manifest.ancestors().skip(1).map(|folder| folder.join("Cargo.toml"));
    manifests.filter(|path| path.exists()).for_each(|path| watch(&path));

    let out_dir = PathBuf::from(variable("OUT_DIR")?);
    let (folder, cache) = (out_dir.join("gpu-math"), out_dir.join("gpu-math-cache"));
    let output = Output::create_empty(&folder)?;
    println!("cargo::rustc-env=GPU_MATH_OUT={}", folder.display());
    println!("cargo::rerun-if-env-changed=DOCS_RS");
    if env::var_os("DOCS_RS").is_some() {
        return output.skip("it was built for its documentation only");
    }
    let toolchain = match Toolchain::find() {
        Err(error @ Error::NoLlvm(_)) => {
            report(
                "warning",
                &format!(
                    "kernels will run only on `Device::cpu()`, and calls are not audited: {error}"
                ),
            );
            return output.skip(&error.to_string());
        }
        found => found?,
    };

    fs::create_dir_all(&cache).at("create", &cache)?;
    let features = variable("CARGO_CFG_FEATURE")?;
    let own_folder = || Invocation::new(manifest.with_file_name(""), []);
    let request = Request {
        package: format!("{}@{}", variable("CARGO_PKG_NAME")?, variable("CARGO_PKG_VERSION")?),
        features: Some(features.split_terminator(',').map(str::to_owned).collect()),
        invocation: Invocation::of_parent().unwrap_or_else(own_folder),
        target_directory: target_directory(&out_dir),
        cache: Some(cache),
        has_debug_assertions: env::var_os("CARGO_CFG_DEBUG_ASSERTIONS").is_some(),
        is_detailed: false,
        manifest,
    };
    let outcome = crate::compile(&request, &toolchain)?;
    output.write(&outcome)?;
    for target in &outcome.targets {
        // No attribute of this target can show these. An example must not fail the other targets.
        let level = if target.is_development { "warning" } else { "error" };
        let unplaced = target.violations.iter().filter(|violation| violation.attribute.is_none());
        unplaced.for_each(|violation| report(level, &violation.to_string()));
    }
    watch_inputs(&outcome.inputs, &out_dir)
}

/// The packages of one build share a device build, so that it compiles each dependency once.
fn target_directory(out_dir: &Path) -> PathBuf {
    // It is `TARGET/[TRIPLE/]PROFILE/build/PACKAGE/out`, and cargo tags only a folder that it makes.
    let mut candidates = out_dir.ancestors().skip(4).take(2);
    let nearest = candidates.next().unwrap_or(out_dir);
    let is_triple = env::var_os("TARGET").is_some_and(|triple| nearest.ends_with(triple));
    candidates.next().filter(|_| is_triple).unwrap_or(nearest).to_owned()
}

fn watch(path: &Path) {
    println!("cargo::rerun-if-changed={}", path.display());
}

fn watch_inputs(inputs: &Inputs, out_dir: &Path) -> Result<(), Error> {
    let ours = LIBDEVICE_VARIABLES.into_iter().chain([crate::ARCHITECTURE_VARIABLE]);
    for name in inputs.variables.iter().map(String::as_str).chain(ours) {
        println!("cargo::rerun-if-env-changed={name}");
    }
    if inputs.is_incomplete {
        watch(&out_dir.join("never-written"));
    }
    let (present, absent): (Vec<_>, Vec<_>) = inputs.paths.iter().partition(|path| path.exists());
    present.into_iter().for_each(|path| watch(path));
    watch_absent(&absent, &out_dir.join("gpu-math/absent")).at("write in", out_dir)
}

/// Cargo runs a script every time if a watched path is missing. In a watched folder, though, it
/// skips a dangling link until that leads somewhere, such as to a new `examples`.
#[cfg(unix)]
fn watch_absent(paths: &[&PathBuf], folder: &Path) -> std::io::Result<()> {
    fs::create_dir(folder)?;
    for (index, path) in paths.iter().enumerate() {
        std::os::unix::fs::symlink(path, folder.join(index.to_string()))?;
    }
    watch(folder);
    fs::File::open(folder)?.set_modified(std::time::UNIX_EPOCH)
}

#[cfg(not(unix))]
fn watch_absent(_: &[&PathBuf], _: &Path) -> std::io::Result<()> {
    Ok(())
}
