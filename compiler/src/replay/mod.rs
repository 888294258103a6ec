//! The device build: rustc once more for a target and its dependencies, as cargo ran it, but with a
//! `cfg` of its own, and emitting unoptimised bitcode and MIR.

mod instances;
mod schedule;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use gpu_math_protocol::build::{CPU_BUILD_CFG, DEVICE_CFG, TARGET, variables};
use gpu_math_protocol::paths::{INTRINSICS, RUNTIME};

use crate::cargo::{Build, Checks, Crate, DepInfo, Extern, is_ours, mentions_device};
use crate::error::AtPath;
use crate::library::{Library, Use};
use crate::{Error, Request, process};

/// Above level 0, rustc copies barriers onto divergent paths and folds escapes out of sight.
/// `-Cdebug-assertions` would add checks inside `core`, so a crate's own come from a `cfg`.
const FLAGS: [&str; 12] = [
    "--cap-lints=allow",
    "--emit=dep-info,metadata,llvm-bc,mir",
    "-Copt-level=0",
    "-Cno-prepopulate-passes",
    "-Ccodegen-units=1",
    "-Cembed-bitcode=no",
    "-Csymbol-mangling-version=v0",
    "-Cdebuginfo=line-tables-only",
    "-Ccollapse-macro-debuginfo=yes",
    "-Csplit-debuginfo=off",
    "-Cinstrument-coverage=no",
    "-Cdebug-assertions=off",
];

/// What cargo tells rustc of one package, which must not reach another.
const OF_ONE_PACKAGE: [&str; 6] = [
    "CARGO_PKG_",
    "CARGO_MANIFEST_",
    "CARGO_BIN_",
    "CARGO_PRIMARY_PACKAGE",
    "OUT_DIR",
    variables::FOLDER,
];

/// Whose view of the code is compiled.
#[derive(Clone, Copy, Hash, PartialEq)]
pub enum View {
    Device,
    /// The user's code without `cfg(gpu_math_device)`, for the audit of what only the CPU runs.
    Host,
    /// Our own crates without it too, for the machine code that `host` generates.
    Cpu,
}

impl View {
    /// Views share each library that has the same `cfg` in them, as do all that it depends on.
    fn cfg_of(self, library: &Crate) -> Option<&'static str> {
        if self == Self::Cpu && matches!(&*library.name, RUNTIME | INTRINSICS) {
            return Some(CPU_BUILD_CFG);
        }
        (self == Self::Device || !library.has_device_code).then_some(DEVICE_CFG)
    }
}

/// The target's own crate.
pub struct Unit {
    pub crate_name: String,
    /// Whether other crates can call it.
    pub is_library: bool,
    pub bitcode: Vec<u8>,
    pub mir: String,
}

pub struct Replayed {
    /// `Err` holds what rustc said, if it rejected the target.
    pub unit: Result<Unit, String>,
    pub libraries: Vec<Library>,
    /// Whether any of the user's code may be other in the host's view.
    pub has_device_code: bool,
    /// The files that the host's build may not have read.
    pub inputs: BTreeSet<PathBuf>,
}

/// A library's place in the device build.
struct Slot {
    /// Its files are this with an extension, and `lib` in front for its metadata.
    stem: String,
    cfg: Option<&'static str>,
}

pub struct Replay<'a> {
    request: &'a Request,
    build: &'a Build,
    view: View,
    folder: PathBuf,
    slots: Vec<Slot>,
}

/// Keeps other compilers off a crate's files. Cargo builds several targets at once.
pub fn lock(path: &Path) -> Result<File, Error> {
    File::create(path).and_then(|file| file.lock().map(|()| file)).at("lock", path)
}

pub fn hash_of(value: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

fn libraries_in(dependencies: &[(String, Extern)]) -> impl Iterator<Item = usize> {
    dependencies.iter().filter_map(|(_, each)| match each {
        Extern::Library(index) => Some(*index),
        Extern::Macro(_) => None,
    })
}

impl<'a> Replay<'a> {
    pub fn new(request: &'a Request, build: &'a Build, view: View) -> Result<Self, Error> {
        let folder = build.folder.join("gpu-math");
        fs::create_dir_all(&folder).at("create", &folder)?;
        let mut slots = Vec::<Slot>::new();
        for library in &build.libraries {
            let cfg = view.cfg_of(library);
            let below =
                Vec::from_iter(libraries_in(&library.dependencies).map(|it| &slots[it].stem));
            let stem = format!("{}-{}", library.name, hash_of((&library.hash, cfg, below)));
            slots.push(Slot { stem, cfg });
        }
        Ok(Self { request, build, view, folder, slots })
    }

    /// A name for the target's files that no other target has.
    pub fn stem_of_target(&self) -> String {
        let command = &self.request.command;
        let hash = hash_of((
            Vec::from_iter(command.values("-C").filter(|it| it.starts_with("metadata="))),
            self.view,
            self.request.is_detailed,
        ));
        format!("{}-{hash}", self.name_of_target())
    }

    fn name_of_target(&self) -> String {
        crate::identity::device_name(self.request.command.value("--crate-name").unwrap_or_default())
    }

    /// Whether this is a build for `cargo gpu-math stability`.
    pub fn is_instrumented(&self) -> bool {
        self.build.is_instrumented()
    }

    pub fn file(&self, stem: &str, extension: &str) -> PathBuf {
        self.folder.join(format!("{stem}.{extension}"))
    }

    pub fn run(&self) -> Result<Replayed, Error> {
        let needs = self.build.libraries.iter().map(|it| libraries_in(&it.dependencies).collect());
        let update = |index, below: &[String]| self.update_library(index, below);
        schedule::run(&Vec::from_iter(needs), self.request.setup.jobs, update)?;
        let mut inputs = BTreeSet::new();
        let mut libraries = Vec::<Library>::new();
        for (library, Slot { stem, .. }) in self.build.libraries.iter().zip(&self.slots) {
            inputs.extend(self.own_inputs(library, stem));
            let mir = if is_ours(&library.name) { None } else { Some(self.file(stem, "mir")) };
            let mut below = libraries_in(&library.dependencies).map(|index| &libraries[index]);
            let has_script = library.environment.iter().any(|(name, _)| name == variables::FOLDER);
            let mut added = Library::new(library.name.clone(), self.file(stem, "bc"), mir);
            if below.any(|it| it.crate_name == RUNTIME || it.uses_us != Use::Not) {
                added.uses_us = if has_script { Use::WithScript } else { Use::WithoutScript };
            }
            libraries.push(added);
        }
        let stem = self.stem_of_target();
        let unit = self.compile_target(&stem)?;
        let mut has_device_code =
            self.build.libraries.iter().any(|library| library.has_device_code);
        if unit.is_ok() {
            let files = DepInfo::read(&self.file(&stem, "d"))?.files;
            let files = Vec::from_iter(files.iter().map(|file| self.request.directory.join(file)));
            has_device_code |= mentions_device(&files);
            inputs.extend(files.into_iter().filter(|_| has_device_code));
        }
        Ok(Replayed { unit, libraries, has_device_code, inputs })
    }

    /// The files that a library's last device build read, and the host's did not.
    fn own_inputs(&self, library: &Crate, stem: &str) -> Vec<PathBuf> {
        let listed = library.has_device_code.then(|| DepInfo::read(&self.file(stem, "d")).ok());
        let files = listed.flatten().into_iter().flat_map(|listed| listed.files);
        files
            .map(|it| library.directory.join(it))
            .filter(|it| !library.sources.contains(it))
            .collect()
    }

    /// Compiles a library if it has changed, and returns a stamp that changes whenever it does.
    fn update_library(&self, index: usize, below: &[String]) -> Result<String, Error> {
        let (library, Slot { stem, cfg }) = (&self.build.libraries[index], &self.slots[index]);
        let Request { command: host, setup, .. } = self.request;
        let mut arguments =
            vec!["--crate-type=lib".to_owned(), format!("--crate-name={}", library.name)];
        arguments.extend(library.arguments.iter().cloned());
        arguments.extend(host.value("--target").map(|triple| format!("--target={triple}")));
        arguments.extend(host.codegen("panic").map(|strategy| format!("-Cpanic={strategy}")));
        let checks = if is_ours(&library.name) { Checks::default() } else { library.checks };
        let stamp = || {
            let inputs = self
                .own_inputs(library, stem)
                .into_iter()
                .map(|it| it.metadata().ok()?.modified().ok());
            hash_of((
                FLAGS,
                &arguments,
                checks.assertions,
                checks.overflow,
                library.compiled,
                below,
                Vec::from_iter(inputs),
            ))
        };
        let (path, _lock) = (self.file(stem, "stamp"), lock(&self.file(stem, "lock"))?);
        if let Some(known) = fs::read_to_string(&path).ok().filter(|known| *known == stamp()) {
            return Ok(known);
        }
        fs::write(&path, "").at("write", &path)?;

        // A wrapper may add flags. Those that it adds for the target are in the host's command.
        let is_clippy =
            Path::new(&setup.workspace_wrapper).file_stem().is_some_and(|it| it == "clippy-driver");
        let for_members =
            Some(&setup.workspace_wrapper).filter(|_| library.is_member && !is_clippy);
        let programs =
            [Some(&setup.wrapper), for_members, Some(&setup.rustc)].into_iter().flatten();
        let programs = Vec::from_iter(programs.filter(|program| !program.is_empty()));
        let mut command = Command::new(programs[0]);
        command.args(&programs[1..]).args(&arguments).current_dir(&library.directory);
        // A procedural macro that one of its dependencies passes on is found in the host's folders.
        command.args(
            host.values("-L").filter(|it| it.starts_with("dependency=")).flat_map(|it| ["-L", it]),
        );
        for (name, _) in std::env::vars_os() {
            if OF_ONE_PACKAGE
                .iter()
                .any(|start| name.as_encoded_bytes().starts_with(start.as_bytes()))
            {
                command.env_remove(name);
            }
        }
        for (name, value) in &library.environment {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        command.env("CARGO_CRATE_NAME", &library.name).env(variables::DEVICE_BUILD, &library.name);
        let output = self.finish(&mut command, stem, *cfg, checks, &library.dependencies)?;
        if !output.status.success() {
            return Err(Error::Dependency {
                name: library.name.clone(),
                output: process::errors(&output),
            });
        }
        let stamp = stamp();
        fs::write(&path, &stamp).at("write", &path).map(|()| stamp)
    }

    fn compile_target(&self, stem: &str) -> Result<Result<Unit, String>, Error> {
        const REPLACED: [&str; 7] = [
            "extra-filename",
            "incremental",
            "linker-plugin-lto",
            "lto",
            "metadata",
            "prefer-dynamic",
            "profile-use",
        ];
        let Request { command: host, setup, directory, environment, .. } = self.request;
        let kept = host.clone().without(|option, value| match option {
            "--cap-lints" | "--emit" | "--error-format" | "--json" | "--out-dir" | "-o" => true,
            "--crate-name" => true,
            "--crate-type" => value != "bin" && value != "proc-macro",
            "--extern" => value.contains('='),
            "-C" => REPLACED.contains(&value.split('=').next().unwrap_or(value)),
            _ => false,
        });
        let is_library = host.values("--crate-type").any(|kind| kind != "bin");
        let mut command = Command::new(&setup.rustc);
        command.args(kept.words()).current_dir(directory).envs(environment.iter().cloned());
        command.args(
            (is_library && kept.value("--crate-type").is_none()).then_some("--crate-type=lib"),
        );
        command.arg(format!("--crate-name={}", self.name_of_target()));
        command.env(variables::DEVICE_BUILD, TARGET);
        match self.view {
            View::Cpu => command.env(variables::CPU_BUILD, "1"),
            // The audit also wants the functions that nothing calls.
            View::Device | View::Host => command.arg("-Clink-dead-code"),
        };
        let cfg = (self.view == View::Device).then_some(DEVICE_CFG);
        let Build { checks, dependencies, .. } = self.build;
        let output = self.finish(&mut command, stem, cfg, *checks, dependencies)?;
        match output.status.code() {
            Some(0) => {}
            Some(1) => return Ok(Err(process::errors(&output))),
            _ => return Err(process::failure(&command, &output)),
        }
        let [bitcode, mir] = ["bc", "mir"].map(|extension| self.file(stem, extension));
        Ok(Ok(Unit {
            crate_name: self.name_of_target(),
            is_library,
            bitcode: fs::read(&bitcode).at("read", &bitcode)?,
            mir: fs::read_to_string(&mir).at("read", &mir)?,
        }))
    }

    /// Adds what makes `command` a device build, and runs it.
    fn finish(
        &self,
        command: &mut Command,
        stem: &str,
        cfg: Option<&'static str>,
        checks: Checks,
        dependencies: &[(String, Extern)],
    ) -> Result<Output, Error> {
        let hash = stem.rsplit('-').next().unwrap_or(stem);
        command
            .args(FLAGS)
            .arg(format!("-Cmetadata={hash}"))
            .arg(format!("-Cextra-filename=-{hash}"));
        command.arg(format!("-Coverflow-checks={}", checks.overflow));
        command.args(checks.assertions.then_some("--cfg=debug_assertions"));
        command.args(cfg.map(|cfg| format!("--cfg={cfg}")));
        command
            .arg("--out-dir")
            .arg(&self.folder)
            .arg(format!("-Ldependency={}", self.folder.display()));
        for (name, each) in dependencies {
            let path = match each {
                Extern::Library(index) => {
                    self.file(&format!("lib{}", self.slots[*index].stem), "rmeta")
                }
                Extern::Macro(path) => path.clone(),
            };
            command.arg("--extern").arg(format!("{name}={}", path.display()));
        }
        // The pipes of cargo's job server do not reach this far.
        process::output(command.env_remove("CARGO_MAKEFLAGS").env_remove("MAKEFLAGS"))
    }
}
