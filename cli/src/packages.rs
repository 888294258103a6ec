//! Chooses packages as cargo does, and compiles them as their build scripts do.

use std::env;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use cargo_metadata::{MetadataCommand, Package};
use gpu_math_compiler::{Invocation, Kernel, Request, Toolchain, Violation};

use crate::terminal;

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
    manifest: clap_cargo::Manifest,
    #[command(flatten)]
    features: clap_cargo::Features,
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

impl Selection {
    pub fn compile(&self) -> Result<Compiled> {
        let mut command = MetadataCommand::new();
        self.manifest.manifest_path.iter().for_each(|path| _ = command.manifest_path(path));
        let metadata = command.no_deps().exec()?;
        let packages = self.choose(&metadata.packages, &metadata.workspace_default_packages())?;
        let toolchain = Toolchain::find()?;
        // The flags that choose features and the manifest are spelt as cargo's are.
        let invocation = Invocation::new(env::current_dir()?, env::args().skip(1));

        let mut compiled =
            Compiled { root: metadata.workspace_root.clone().into(), ..Compiled::default() };
        for package in packages {
            terminal::status("Compiling", format_args!("{} for the GPU", package.name));
            let request = Request {
                package: format!("{}@{}", package.name, package.version),
                manifest: package.manifest_path.clone().into(),
                features: None,
                has_debug_assertions: false,
                invocation: invocation.clone(),
                target_directory: metadata
                    .build_directory
                    .as_ref()
                    .unwrap_or(&metadata.target_directory)
                    .into(),
                cache: None,
                is_detailed: true,
            };
            let outcome = gpu_math_compiler::compile(&request, &toolchain)?;
            compiled.failures.extend(outcome.failure);
            outcome
                .targets
                .into_iter()
                .for_each(|target| compiled.add(target.kernels, target.violations));
        }
        Ok(compiled)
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
            named => named,
        };
        packages.retain(|package| {
            package.dependencies.iter().any(|dependency| dependency.name == "gpu-math")
        });
        ensure!(
            !packages.is_empty(),
            "no package here depends on gpu-math; `cargo gpu-math new` makes one"
        );
        Ok(packages)
    }
}

impl Compiled {
    /// A crate's unit tests repeat what the crate has.
    fn add(&mut self, mut kernels: Vec<Kernel>, mut violations: Vec<Violation>) {
        kernels.retain(|kernel| self.kernels.iter().all(|known| known.entry != kernel.entry));
        violations.retain(|violation| !self.violations.contains(violation));
        self.kernels.extend(kernels);
        self.violations.extend(violations);
    }

    /// Prints what would fail the build, and says whether there was nothing.
    pub fn report_errors(&self) -> bool {
        self.failures.iter().for_each(|failure| eprintln!("{}", failure.trim_end()));
        self.violations.iter().for_each(terminal::error);
        self.failures.is_empty() && self.violations.is_empty()
    }
}
