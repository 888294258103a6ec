//! Builds the one program that cargo's target options name, with instrumented kernels.

use std::io::BufReader;
use std::path::PathBuf;
use std::process::Stdio;

use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::{Artifact, Message, Metadata, TargetKind};
use gpu_math_protocol::paths::RUNTIME;
use gpu_math_protocol::stability::BUILD_VARIABLE;

use crate::packages::CargoOptions;

#[derive(clap::Args)]
#[command(next_help_heading = "Target selection")]
pub struct Target {
    /// The package
    #[arg(short, long, value_name = "NAME")]
    package: Option<String>,
    /// Run this program
    #[arg(long, value_name = "NAME", group = "kind")]
    bin: Option<String>,
    /// Run this example
    #[arg(long, value_name = "NAME", group = "kind")]
    example: Option<String>,
    /// Run this integration test
    #[arg(long, value_name = "NAME", group = "kind")]
    test: Option<String>,
    /// Run this benchmark
    #[arg(long, value_name = "NAME", group = "kind")]
    bench: Option<String>,
    /// Run the library's unit tests
    #[arg(long, group = "kind")]
    lib: bool,
    /// Build with this profile
    #[arg(long, value_name = "NAME", conflicts_with = "release")]
    profile: Option<String>,
    /// Build in this folder [default: `stability` in cargo's target folder]
    #[arg(long, value_name = "DIR")]
    target_dir: Option<PathBuf>,
    #[command(flatten)]
    options: CargoOptions,
}

/// An instrumented program.
pub struct Program {
    pub name: String,
    pub executable: PathBuf,
    /// The folder of its package.
    pub package: PathBuf,
    /// Whether cargo would run it in that folder, as it does tests and benchmarks.
    pub is_test: bool,
    /// The folder of the workspace.
    pub root: PathBuf,
    /// Where it was built.
    pub target_folder: PathBuf,
}

impl Target {
    fn named(&self) -> Option<(&'static str, TargetKind, &str)> {
        let kinds = [
            ("bin", TargetKind::Bin, &self.bin),
            ("example", TargetKind::Example, &self.example),
            ("test", TargetKind::Test, &self.test),
            ("bench", TargetKind::Bench, &self.bench),
        ];
        kinds.into_iter().find_map(|(option, kind, name)| Some((option, kind, name.as_deref()?)))
    }

    pub fn build(&self) -> Result<Program> {
        let metadata = self.options.metadata()?;
        let own_folder = || metadata.target_directory.join("stability").into();
        let target_folder =
            std::path::absolute(self.target_dir.clone().unwrap_or_else(own_folder))?;
        let mut cargo =
            self.options.cargo(if self.lib { &["test", "--no-run", "--lib"] } else { &["build"] });
        cargo
            .arg("--message-format=json-render-diagnostics")
            .arg("--target-dir")
            .arg(&target_folder);
        cargo.args(self.named().map(|(option, _, name)| format!("--{option}={name}")));
        cargo.args(self.package.iter().map(|name| format!("--package={name}")));
        cargo.args(self.profile.iter().map(|name| format!("--profile={name}")));
        // Otherwise a `build.build-dir` would mix this build's files with those of ordinary ones.
        cargo.env("CARGO_BUILD_BUILD_DIR", &target_folder).env(BUILD_VARIABLE, "1");
        let mut child = cargo.stdout(Stdio::piped()).spawn().context("cannot run cargo")?;
        let mut artifacts = Vec::new();
        for message in
            Message::parse_stream(BufReader::new(child.stdout.take().expect("it is piped")))
        {
            if let Message::CompilerArtifact(artifact) = message? {
                artifacts.push(artifact);
            }
        }
        ensure!(child.wait()?.success(), "the program does not build");
        ensure!(
            artifacts.iter().any(|it| it.target.name == RUNTIME),
            "the program does not depend on gpu-math; `cargo gpu-math new` makes one that does"
        );
        let Artifact { target, executable, manifest_path, profile, .. } =
            self.choose(artifacts, &metadata)?;
        Ok(Program {
            name: target.name,
            executable: executable.expect("it was chosen for that").into(),
            package: manifest_path.parent().context("a manifest has no folder")?.into(),
            is_test: profile.test,
            root: metadata.workspace_root.into(),
            target_folder,
        })
    }

    /// As `cargo run` would.
    fn choose(&self, mut artifacts: Vec<Artifact>, metadata: &Metadata) -> Result<Artifact> {
        // A test's build has the package's programs too.
        let is_meant = |it: &Artifact| match self.named() {
            Some((_, kind, _)) => it.target.kind.contains(&kind),
            None => it.profile.test == self.lib,
        };
        artifacts.retain(|it| it.executable.is_some() && is_meant(it));
        let is_default = |it: &Artifact| {
            let package = metadata.packages.iter().find(|package| package.id == it.package_id);
            package.is_some_and(|package| package.default_run.as_ref() == Some(&it.target.name))
        };
        if artifacts.iter().any(is_default) {
            artifacts.retain(is_default);
        }
        let mut names = Vec::from_iter(artifacts.iter().map(|it| format!("`{}`", it.target.name)));
        names.sort();
        match names.len() {
            0 => {
                bail!("there is no program to run; name one with `--example`, `--test` or `--lib`")
            }
            1 => Ok(artifacts.remove(0)),
            _ => bail!("choose one of {} with `--bin` or `--package`", names.join(", ")),
        }
    }
}
