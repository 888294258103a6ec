//! Chooses packages as cargo does, and compiles their targets as their builds do.

use std::env;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::{Message, Metadata, MetadataCommand, Package};
use gpu_math_compiler::{Kernel, Violation};
use gpu_math_protocol::paths::RUNTIME;

use crate::{recorder, terminal};

#[derive(clap::Args)]
#[command(next_help_heading = "Package selection")]
pub struct Selection {
    /// The package; may be repeated
    #[arg(short, long, value_name = "NAME")]
    package: Vec<String>,
    /// Every package in the workspace that uses gpu-math
    #[arg(long)]
    workspace: bool,
    #[command(flatten)]
    options: CargoOptions,
}

/// The options that every subcommand passes on to cargo.
#[derive(clap::Args)]
pub struct CargoOptions {
    #[command(flatten)]
    manifest: clap_cargo::Manifest,
    #[command(flatten)]
    features: clap_cargo::Features,
    /// Use the release profile, which has no debug assertions or overflow checks
    #[arg(short, long)]
    release: bool,
    /// Do not use the network
    #[arg(long)]
    offline: bool,
}

#[derive(Default)]
pub struct Compiled {
    /// The workspace's folder, from which source files are named.
    pub root: PathBuf,
    pub kernels: Vec<Kernel>,
    pub violations: Vec<Violation>,
    /// What rustc said of the targets that it rejected.
    pub failures: Vec<String>,
}

impl CargoOptions {
    /// That of the workspace's own packages.
    pub fn metadata(&self) -> Result<Metadata> {
        let mut command = MetadataCommand::new();
        self.manifest.manifest_path.iter().for_each(|path| _ = command.manifest_path(path));
        Ok(command.no_deps().exec()?)
    }

    /// Cargo, with these `words` and then the options.
    pub fn cargo(&self, words: &[&str]) -> Command {
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
        cargo.args(words).stdin(Stdio::null());
        let clap_cargo::Features { all_features, no_default_features, features, .. } =
            &self.features;
        let switches = [
            ("--all-features", *all_features),
            ("--no-default-features", *no_default_features),
            ("--offline", self.offline),
            ("--release", self.release),
        ];
        cargo.args(switches.into_iter().filter_map(|(name, is_on)| is_on.then_some(name)));
        cargo.args(features.iter().map(|feature| format!("--features={feature}")));
        if let Some(path) = &self.manifest.manifest_path {
            cargo.arg("--manifest-path").arg(path);
        }
        cargo
    }
}

impl Selection {
    pub fn compile(&self) -> Result<Compiled> {
        let metadata = self.options.metadata()?;
        let packages = self.choose(&metadata.packages, &metadata.workspace_default_packages())?;
        let output = self.check(&packages)?.output().context("cannot run cargo")?;
        let mut compiled =
            Compiled { root: metadata.workspace_root.clone().into(), ..Compiled::default() };
        let mut artifacts = Vec::new();
        for message in Message::parse_stream(&output.stdout[..]) {
            match message? {
                Message::CompilerArtifact(artifact) if !artifact.target.is_custom_build() => {
                    artifacts.push(artifact)
                }
                Message::CompilerMessage(it) if it.message.level == DiagnosticLevel::Error => {
                    compiled.add_failure(it.message.rendered);
                }
                _ => {}
            }
        }
        let said = String::from_utf8_lossy(&output.stderr);
        ensure!(
            output.status.success() || !compiled.failures.is_empty(),
            "`cargo check` failed:\n{}",
            said.trim_end()
        );
        ensure!(
            !output.status.success() || artifacts.iter().any(|it| it.target.name == RUNTIME),
            "no package here depends on gpu-math; `cargo gpu-math new` makes one"
        );
        // A crate's unit tests repeat what the crate has, so they go last.
        artifacts.sort_by(|a, b| {
            (a.profile.test, &a.target.src_path).cmp(&(b.profile.test, &b.target.src_path))
        });
        for package in packages {
            terminal::status("Compiling", format_args!("{} for the GPU", package.name));
            let folder = package.manifest_path.parent().context("a manifest has no folder")?;
            let files = artifacts
                .iter()
                .filter(|it| it.package_id == package.id)
                .flat_map(|it| &it.filenames);
            for file in files.filter(|file| file.extension() == Some("rmeta")) {
                let request = recorder::request(folder.as_ref(), file.as_ref())?;
                let outcome = gpu_math_compiler::compile(&request)?;
                compiled.add_failure(outcome.rejection);
                compiled.add(outcome.kernels, outcome.violations);
            }
        }
        Ok(compiled)
    }

    fn check(&self, packages: &[&Package]) -> Result<Command> {
        let mut cargo = self.options.cargo(&[
            "check",
            "--all-targets",
            "--keep-going",
            "--quiet",
            "--message-format=json",
        ]);
        cargo.args(packages.iter().map(|it| format!("--package={}@{}", it.name, it.version)));
        recorder::install(&mut cargo)?;
        Ok(cargo)
    }

    fn choose<'a>(
        &self,
        members: &'a [Package],
        defaults: &[&'a Package],
    ) -> Result<Vec<&'a Package>> {
        let named = self.package.iter().map(|name| {
            match members.iter().find(|package| package.name == *name) {
                Some(package) => Ok(package),
                None => bail!("the workspace has no package named `{name}`"),
            }
        });
        let mut packages = match named.collect::<Result<Vec<_>>>()? {
            _ if self.workspace => members.iter().collect(),
            named if named.is_empty() => defaults.to_vec(),
            named => return Ok(named),
        };
        // An application may use gpu-math only through a library.
        let is_user =
            |package: &&Package| package.dependencies.iter().any(|it| it.name == "gpu-math");
        if packages.iter().any(is_user) {
            packages.retain(is_user);
        }
        Ok(packages)
    }
}

impl Compiled {
    /// A crate's unit tests repeat what the crate has, and so do the crates that launch its kernels.
    fn add(&mut self, mut kernels: Vec<Kernel>, mut violations: Vec<Violation>) {
        kernels
            .retain(|kernel| self.kernels.iter().all(|known| !known.entry.is_same(&kernel.entry)));
        violations.retain(|violation| !self.violations.contains(violation));
        self.kernels.extend(kernels);
        self.violations.extend(violations);
    }

    fn add_failure(&mut self, failure: Option<String>) {
        self.failures.extend(failure.filter(|failure| !self.failures.contains(failure)));
    }

    /// Prints what would fail the build, and says whether there was nothing.
    pub fn report_errors(&self) -> bool {
        self.failures.iter().for_each(|failure| eprintln!("{}", failure.trim_end()));
        self.violations.iter().for_each(terminal::error);
        self.failures.is_empty() && self.violations.is_empty()
    }
}
