//! Learns how cargo compiled a target's dependencies, from the files that cargo left behind.
//!
//! The target's own rustc command names each direct dependency's artifact. Beside an artifact are
//! rustc's list of its sources and variables, and cargo's fingerprint, which has its features, its
//! flags, its build script and its own dependencies. Nothing is resolved a second time.

mod dep_info;
mod layout;
mod package;
mod profile;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use gpu_math_protocol::build::{DEVICE_CFG, Manifest, RustcCommand, is_downloaded};
use gpu_math_protocol::{paths, stability};

pub use dep_info::DepInfo;
pub use profile::Checks;

use crate::error::AtPath;
use crate::{Error, Request};
use layout::{Layout, Script, Unit};
use package::Package;
use profile::Profile;

/// What a crate is given with `--extern`.
#[derive(Clone)]
pub enum Extern {
    /// A library, by its position in [`Build::libraries`].
    Library(usize),
    /// A procedural macro, which both builds share.
    Macro(PathBuf),
}

/// A library as the host's build compiled it.
#[derive(Clone)]
pub struct Crate {
    pub name: String,
    /// Cargo's hash of its package and settings.
    pub hash: String,
    /// When the host's build last compiled it.
    pub compiled: SystemTime,
    /// Where rustc ran, which `arguments` are relative to.
    pub directory: PathBuf,
    /// Its source, edition, `cfg`s and flags.
    pub arguments: Vec<String>,
    /// `None` for a variable that it asked for and that was not set.
    pub environment: Vec<(String, Option<String>)>,
    pub dependencies: Vec<(String, Extern)>,
    pub checks: Checks,
    pub is_member: bool,
    pub sources: Vec<PathBuf>,
    /// Whether its code may be other under `cfg(gpu_math_device)`.
    pub has_device_code: bool,
}

/// The host's build of one target.
#[derive(Clone)]
pub struct Build {
    /// Each comes after those that it depends on.
    pub libraries: Vec<Crate>,
    /// The target's own, each with the rest of its `--extern` argument.
    pub dependencies: Vec<(String, Extern)>,
    pub checks: Checks,
    /// The folder of cargo's profile, such as `target/debug`.
    pub folder: PathBuf,
    /// The manifest of the workspace that is being built, if it can be found.
    pub workspace: Option<Manifest>,
}

/// Whether this is one of the crates that `gpu-math` is made of.
pub fn is_ours(crate_name: &str) -> bool {
    matches!(crate_name, paths::RUNTIME | paths::INTRINSICS | paths::PROTOCOL)
}

pub fn mentions_device(sources: &[PathBuf]) -> bool {
    sources.iter().any(|path| std::fs::read_to_string(path).is_ok_and(|it| it.contains(DEVICE_CFG)))
}

fn feature_flag(name: &str) -> String {
    format!("--cfg=feature=\"{name}\"")
}

impl Crate {
    pub fn has_feature(&self, name: &str) -> bool {
        self.arguments.contains(&feature_flag(name))
    }
}

impl Build {
    pub fn of(request: &Request) -> Result<Self, Error> {
        let Request { command, package, .. } = request;
        let layout = Layout::new(request)?;
        let package = Package::read(package)?
            .ok_or_else(|| layout::unknown(package, "it has no manifest"))?;
        let workspace = package::workspace(request, &package, &layout.folder)?;
        let checks = Checks::of(command);
        let is_member =
            workspace.as_ref().is_some_and(|it| request.package.starts_with(&it.folder));
        let profile =
            Profile::new(&layout.folder, workspace.as_ref(), (&package.name, is_member), checks);
        let mut reader =
            Reader { request, layout, profile, libraries: Vec::new(), known: HashMap::new() };
        let mut dependencies = Vec::new();
        for (name, artifact) in externs(command) {
            let unit = reader.layout.unit_of(&request.directory.join(artifact))?;
            dependencies.push((name.to_owned(), reader.add(&unit, &package)?));
        }
        crate::identity::rename_namesakes(&mut reader.libraries);
        Ok(Self {
            libraries: reader.libraries,
            dependencies,
            checks,
            folder: reader.layout.folder,
            workspace,
        })
    }

    /// Whether the runtime was compiled for `cargo gpu-math stability`.
    pub fn is_instrumented(&self) -> bool {
        let flag = format!("--cfg={}", stability::CFG);
        self.libraries.iter().any(|it| it.name == paths::RUNTIME && it.arguments.contains(&flag))
    }

    /// Whether a library other than ours may hold annotated code.
    pub fn has_annotated_dependency(&self) -> bool {
        let is_gpu_math = |(_, each): &(_, Extern)| matches!(each, Extern::Library(it) if self.libraries[*it].name == paths::RUNTIME);
        self.libraries.iter().any(|library| library.dependencies.iter().any(is_gpu_math))
    }
}

/// The name and the artifact of each `--extern` that has one. `proc_macro` is in the sysroot.
fn externs(command: &RustcCommand) -> impl Iterator<Item = (&str, &str)> {
    command.values("--extern").filter_map(|value| value.split_once('='))
}

struct Reader<'r> {
    request: &'r Request,
    layout: Layout,
    profile: Profile,
    libraries: Vec<Crate>,
    known: HashMap<PathBuf, Extern>,
}

impl Reader<'_> {
    fn add(&mut self, unit: &Unit, dependent: &Package) -> Result<Extern, Error> {
        if let Some(known) = self.known.get(&unit.fingerprint) {
            return Ok(known.clone());
        }
        let found = match unit.procedural_macro()? {
            Some(library) => Extern::Macro(library),
            None => {
                let library = self.library(unit, dependent)?;
                self.libraries.push(library);
                Extern::Library(self.libraries.len() - 1)
            }
        };
        self.known.insert(unit.fingerprint.clone(), found.clone());
        Ok(found)
    }

    fn library(&mut self, unit: &Unit, dependent: &Package) -> Result<Crate, Error> {
        let fingerprint = self.layout.fingerprint(unit)?;
        let (name, path) = (unit.crate_name()?, unit.output("", "d")?);
        let listed = DepInfo::read(&path)?;
        let source =
            listed.files.first().ok_or_else(|| layout::unknown(&path, "it lists no source"))?;
        let (package, directory) =
            Package::of_source(unit.package(), source, &self.request.directory, dependent)?;

        let mut arguments =
            vec![source.display().to_string(), format!("--edition={}", package.edition()?)];
        arguments.extend(fingerprint.features.iter().map(|name| feature_flag(name)));
        // The later ones win, since the folders may have moved since the crate was compiled.
        let mut environment = [listed.variables.clone(), package.environment()?].concat();
        let mut dependencies = Vec::new();
        for (alias, hash) in &fingerprint.dependencies {
            if alias.starts_with("build_script_") {
                let Script { out_dir, cfgs, variables } =
                    self.layout.script(unit, *hash, listed.variable("OUT_DIR"))?;
                arguments.extend(cfgs.iter().map(|cfg| format!("--cfg={cfg}")));
                environment.push(("OUT_DIR".to_owned(), Some(out_dir.display().to_string())));
                environment.extend(variables.into_iter().map(|(name, value)| (name, Some(value))));
            } else if !(is_ours(&name) && package.is_host_only(alias)) {
                let dependency = self.layout.dependency(unit, alias, *hash)?;
                dependencies.push((alias.clone(), self.add(&dependency, &package)?));
            }
        }
        arguments.extend(fingerprint.rustflags);

        let sources = Vec::from_iter(listed.files.iter().map(|file| directory.join(file)));
        // Reading every source of every downloaded crate would slow each build.
        let may_know_us = dependencies.iter().any(|(alias, _)| alias == paths::RUNTIME)
            || !is_downloaded(package.folder());
        let is_member = source.is_relative();
        Ok(Crate {
            has_device_code: !is_ours(&name) && may_know_us && mentions_device(&sources),
            hash: unit.hash().to_owned(),
            compiled: modified(&path)?,
            checks: self.profile.checks((&package.name, is_member)),
            name,
            directory,
            arguments,
            environment,
            dependencies,
            is_member,
            sources,
        })
    }
}

fn modified(path: &Path) -> Result<SystemTime, Error> {
    path.metadata().and_then(|metadata| metadata.modified()).at("read", path)
}
