//! One run of `cargo check`, and the bitcode that it leaves.

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use super::{Inputs, Invocation, is_same_file, strings, targets, text};
use crate::error::AtPath;
use crate::library::Library;
use crate::symbol::is_library;
use crate::{Error, Request, process};

/// What cargo gives a build script. The inner cargo would pass it on to other packages.
const INHERITED: [&str; 11] = [
    "CARGO_CFG_",
    "CARGO_FEATURE_",
    "CARGO_PKG_",
    "CARGO_MANIFEST_",
    "CARGO_CRATE_NAME",
    "CARGO_BIN_",
    "CARGO_PRIMARY_PACKAGE",
    "DEP_",
    "OUT_DIR",
    "GPU_MATH_OUT",
    "RUSTC_LINKER",
];

pub struct Check<'a> {
    pub request: &'a Request,
    pub host: &'a str,
    pub folder: &'a Path,
    pub wrapper: &'a Path,
    pub invocation: &'a Invocation,
}

/// One of the package's crates.
pub struct Unit {
    /// As the macros name it: the crate's name, with `-bin` for a program.
    pub target: String,
    pub is_test: bool,
    pub crate_name: String,
    /// Whether other crates can call it.
    pub is_library: bool,
    pub bitcode: Vec<u8>,
    pub mir: String,
}

/// The crates of one run.
#[derive(Default)]
pub struct Batch {
    pub units: Vec<Unit>,
    pub libraries: Vec<Library>,
    /// Whether these are examples, tests and benchmarks.
    pub is_development: bool,
    /// Why some crates are missing.
    pub failure: Option<String>,
    pub(super) features: BTreeSet<String>,
    /// The sources of `units`.
    pub(super) files: BTreeSet<PathBuf>,
}

impl Check<'_> {
    fn command(&self, root: &Path, flags: &[String]) -> Command {
        let mut command = self.invocation.cargo("check");
        command.args(flags).args([
            "--keep-going",
            "--quiet",
            "--message-format=json",
            "--target",
            self.host,
        ]);
        // A build script comes after the caller's cargo has chosen the versions.
        let is_resolved = self.request.features.is_some() && root.join("Cargo.lock").exists();
        command.args(is_resolved.then_some("--locked"));
        command.arg("--target-dir").arg(self.folder);
        for (name, _) in env::vars_os() {
            if INHERITED.iter().any(|prefix| name.as_encoded_bytes().starts_with(prefix.as_bytes()))
            {
                command.env_remove(name);
            }
        }
        if env::var("TARGET").is_ok_and(|target| target != self.host) {
            command.env_remove("CARGO_ENCODED_RUSTFLAGS");
        }
        // An empty name turns clippy off. It also stops cargo from caching what it asks of rustc.
        if env::var_os("RUSTC_WORKSPACE_WRAPPER").is_some() {
            command.env("RUSTC_WORKSPACE_WRAPPER", "");
        }
        // The outer cargo holds the lock on its own build folder.
        command.env("CARGO_BUILD_BUILD_DIR", self.folder).env("RUSTC_WRAPPER", self.wrapper).envs(
            [
                ("GPU_MATH_DEVICE_BUILD", "1"),
                (
                    "GPU_MATH_DEBUG_ASSERTIONS",
                    if self.request.has_debug_assertions { "1" } else { "" },
                ),
                ("CARGO_INCREMENTAL", "0"),
                ("CARGO_PROFILE_DEV_DEBUG", "false"),
            ],
        );
        command
    }

    pub fn run(
        &self,
        root: &Path,
        flags: &[String],
        is_development: bool,
        inputs: &mut Inputs,
    ) -> Result<Batch, Error> {
        let mut command = self.command(root, flags);
        let output = process::output(&mut command)?;
        let messages = output
            .stdout
            .split(|&byte| byte == b'\n')
            .filter_map(|line| serde_json::from_slice(line).ok());
        let (mut batch, mut errors) = (Batch { is_development, ..Batch::default() }, Vec::new());
        let mut folders = std::collections::HashMap::new();
        for message in messages.collect::<Vec<Value>>() {
            let id = text(&message["package_id"]);
            // Nobody edits a package from a registry or from git.
            let is_local = id.starts_with("path+");
            match text(&message["reason"]) {
                "compiler-artifact" => {
                    folders.insert(
                        id.to_owned(),
                        Path::new(text(&message["manifest_path"])).with_file_name(""),
                    );
                    self.add_artifact(&message, root, &mut batch, is_local.then_some(inputs))?;
                }
                "build-script-executed" if is_local => {
                    inputs.add_build_script(Path::new(text(&message["out_dir"])), &folders[id]);
                }
                "compiler-message" if text(&message["message"]["level"]).starts_with("error") => {
                    errors.push(text(&message["message"]["rendered"]).to_owned());
                    // The sources of our own examples and tests are watched by folder.
                    inputs.is_incomplete |= !is_development || !self.is_ours(&message);
                }
                _ => {}
            }
        }
        if !output.status.success() && errors.is_empty() {
            // Tests may lack their dependencies, offline, and the rest must still build.
            let failure = process::failure(&command, &output);
            if !is_development {
                return Err(failure);
            }
            errors.push(failure.to_string());
            inputs.is_incomplete = true;
        }
        batch.failure = (!errors.is_empty()).then(|| errors.concat());
        Ok(batch)
    }

    fn is_ours(&self, message: &Value) -> bool {
        is_same_file(text(&message["manifest_path"]), &self.request.manifest)
    }

    fn add_artifact(
        &self,
        artifact: &Value,
        root: &Path,
        batch: &mut Batch,
        inputs: Option<&mut Inputs>,
    ) -> Result<(), Error> {
        let (target, file) = (&artifact["target"], Path::new(text(&artifact["filenames"][0])));
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let beside = |extension| {
            file.with_file_name(stem.strip_prefix("lib").unwrap_or(&stem)).with_extension(extension)
        };
        let mut files = Vec::new();
        if let Some(inputs) = inputs {
            files = inputs.add_dep_info(&beside("d"), root);
            inputs.paths.extend(
                [&artifact["manifest_path"], &target["src_path"]].map(|path| text(path).into()),
            );
        }
        if !file.starts_with(self.folder.join(self.host)) {
            return Ok(());
        }
        let (path, is_test) = (beside("bc"), artifact["profile"]["test"] == true);
        let crate_name = text(&target["name"]).replace('-', "_");
        let bitcode = std::fs::read(&path).at("read", &path)?;
        let mir = match is_library(&crate_name) {
            true => String::new(),
            false => std::fs::read_to_string(beside("mir")).at("read", beside("mir"))?,
        };
        if self.is_ours(artifact)
            && (!batch.is_development || is_test || targets::is_development(target))
        {
            let is_program = target["crate_types"][0] == "bin"
                && matches!(targets::kind(target), "bin" | "example");
            let name = crate_name.clone() + if is_program { "-bin" } else { "" };
            batch.units.push(Unit {
                target: name,
                is_test,
                crate_name: crate_name.clone(),
                is_library: targets::is_library(target) && !is_test,
                bitcode: bitcode.clone(),
                mir: mir.clone(),
            });
            batch.features = strings(&artifact["features"]).map(str::to_owned).collect();
            batch.files.extend(files);
        }
        if targets::is_library(target) && !is_test {
            batch.libraries.push(Library::new(crate_name, bitcode, mir));
        }
        Ok(())
    }
}
