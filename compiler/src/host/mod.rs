//! The CPU as a second target: machine code for the kernels that `rewrite` changes, and for those
//! that can be vectorised only with the math library's vector forms.
//!
//! Each kernel's code is a static library with one symbol, which the macro names in a `#[link]`.
//! The name holds a hash of the code, so the library is also the cache. An empty file there says that
//! the kernel gains nothing, and stays native.

mod archive;
mod closed_world;
mod vector_forms;

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use crate::abi::Entry;
use crate::cargo::{Build, is_ours};
use crate::error::AtPath;
use crate::jobs::{self, Job};
use crate::kernel::hash_of_code;
use crate::llvm::{self, Context, Module};
use crate::replay::{Replay, Replayed, View, hash_of};
use crate::rewrite::{self, Operations};
use crate::stability::{self, Site};
use crate::{Architecture, Error, Kernel, Outcome, Request, Toolchain, Violation, link};

/// Looks for plain operations in the kernels of a module that gives no PTX: the host's view of code
/// that depends on `cfg(gpu_math_device)`, or a 32-bit target's.
pub fn find_rewritten(
    module: Module<'_>,
    operations: &Operations<'_>,
    outcome: &mut Outcome,
) -> Result<(), Error> {
    if !outcome.violations.is_empty() {
        return Ok(());
    }
    let mut entries = Entry::all_in(&module);
    entries.retain(|entry| {
        !outcome.kernels.iter().any(|it| it.entry == *entry && it.needs.is_rewritten)
    });
    let found = jobs::in_parallel(jobs::split(module, &entries, |_| false)?, |job| {
        let context = Context::new(Architecture::default())?;
        rewrite::apply(&Module::parse(&context, &job.bitcode)?, &job.entry, operations)
    })?;
    for (entry, rewrites) in entries.iter().zip(found) {
        match outcome.kernels.iter_mut().find(|kernel| kernel.entry == *entry) {
            Some(kernel) => kernel.needs.is_rewritten = !rewrites.is_empty() || !rewrites.violations.is_empty(),
            None if rewrites.is_deep => outcome.violations.push(refusal(
                entry,
                format!("`deep` needs a kernel that a GPU can run, and `{entry}` has no GPU code"),
                "build for a 64-bit target, and take any `cfg(not(gpu_math_device))` off the kernel",
            )),
            // With no GPU to agree with, it may keep the platform's math library.
            None => {}
        }
    }
    Ok(())
}

fn refusal(entry: &Entry, problem: String, remedy: &str) -> Violation {
    Violation::new(Some(entry.attribute.clone()), Vec::new(), problem, remedy.to_owned())
}

pub struct Generator<'a> {
    pub build: &'a Build,
    pub request: &'a Request,
    pub toolchain: &'a Toolchain,
    /// Where the linker looks. All of a package's targets share it.
    pub folder: &'a Path,
    /// Whether any of the user's code may depend on `cfg(gpu_math_device)`.
    pub has_device_code: bool,
}

impl Generator<'_> {
    /// Gives `cpu_code` to each kernel that needs it or gains by it, or adds why one can have none.
    pub fn run(&self, outcome: &mut Outcome) -> Result<(), Error> {
        let replay = Replay::new(self.request, self.build, View::Cpu)?;
        // Cargo's hash of the target keeps apart two crates, or two versions, with the same kernel.
        let prefix = format!("gpu_math_{}_", hash_of(replay.stem_of_target()));
        let mut missing = Vec::new();
        let is_wanted =
            |kernel: &Kernel| kernel.needs.is_rewritten || self.tries_vector_forms(kernel);
        for kernel in outcome.kernels.iter_mut().filter(|kernel| is_wanted(kernel)) {
            // If both views have the same source, an unchanged kernel is known without a replay.
            let known = (!self.has_device_code).then(|| self.name(&prefix, kernel, None));
            kernel.cpu_code = known.filter(|name| self.has(name));
            missing.extend(kernel.cpu_code.is_none().then_some(kernel));
        }
        if !missing.is_empty() {
            let Replayed { unit, libraries, .. } = &replay.run()?;
            let operations = Operations { replay: &replay, libraries, toolchain: self.toolchain };
            match unit {
                Ok(unit) => {
                    outcome.violations =
                        self.generate_all(&unit.bitcode, &operations, &prefix, &mut missing)?
                }
                Err(rejection) => outcome.rejection = Some(rejection.clone()),
            }
        }
        self.prune(&prefix, &outcome.kernels)?;
        for kernel in &mut outcome.kernels {
            kernel.cpu_code.take_if(|name| self.size_of(name) == Some(0));
        }
        Ok(())
    }

    /// Only that target has been tested, and any other loses nothing but speed.
    fn tries_vector_forms(&self, kernel: &Kernel) -> bool {
        kernel.needs.wants_vector_forms
            && self.level() == "3"
            && self.target().starts_with("x86_64-unknown-linux-")
            && !self.build.checks.assertions
    }

    fn target(&self) -> &str {
        self.request.command.value("--target").unwrap_or(&self.toolchain.host)
    }

    /// The profile's `opt-level`. Unoptimised, an instrumented operation would take dozens of calls.
    fn level(&self) -> &str {
        if self.build.is_instrumented() {
            return "2";
        }
        let command = &self.request.command;
        let has_flag = command.words().any(|word| word == "-O");
        command.codegen("opt-level").unwrap_or(if has_flag { "3" } else { "0" })
    }

    /// `own_code` is a hash of the CPU build's module, if the device's does not stand for it.
    fn name(&self, prefix: &str, kernel: &Kernel, own_code: Option<String>) -> String {
        let ours = self.build.libraries.iter().filter(|library| is_ours(&library.name));
        let ours = Vec::from_iter(ours.map(|library| (&library.hash, library.compiled)));
        // These hold the processor and its features, which the device's module has lost.
        let options =
            self.request.command.values("-C").filter(|it| !it.starts_with("incremental="));
        let inputs = (&kernel.key, own_code, ours, Vec::from_iter(options), self.level());
        format!("{prefix}{}", hash_of(inputs))
    }

    fn file_name(&self, name: &str) -> String {
        if self.target().ends_with("-msvc") {
            format!("{name}.lib")
        } else {
            format!("lib{name}.a")
        }
    }

    fn size_of(&self, name: &str) -> Option<u64> {
        self.folder.join(self.file_name(name)).metadata().map(|it| it.len()).ok()
    }

    fn has(&self, name: &str) -> bool {
        self.size_of(name).is_some()
    }

    fn generate_all(
        &self,
        bitcode: &[u8],
        operations: &Operations<'_>,
        prefix: &str,
        kernels: &mut [&mut Kernel],
    ) -> Result<Vec<Violation>, Error> {
        let context = match Context::for_cpu_of(bitcode, false) {
            Err(error @ Error::NoCpuBackend { .. }) => {
                let remedy = "put `#[gpu_math]` on every function with float operations that it reaches, and do without `deep`";
                let needy = kernels.iter().find(|kernel| kernel.needs.is_rewritten);
                return Ok(Vec::from_iter(
                    needy.map(|it| refusal(&it.entry, error.to_string(), remedy)),
                ));
            }
            context => context?,
        };
        let module = Module::parse(&context, bitcode)?;
        crate::demand::adopt(&module, operations.libraries)?;
        let stand_ins = closed_world::declare_stand_ins(&module, operations.libraries)?;
        link::link(&module, &stand_ins, operations.libraries)?;
        // A kernel that only the device has is never launched.
        let mut entries = Entry::all_in(&module);
        entries.retain(|entry| kernels.iter().any(|kernel| kernel.entry == *entry));
        let index_of = |entry: &Entry| {
            kernels.iter().position(|kernel| kernel.entry == *entry).expect("it was kept for that")
        };
        let results =
            jobs::in_parallel(jobs::split(module, &entries, closed_world::is_stand_in)?, |job| {
                let (index, thread) =
                    (index_of(&job.entry), format!("LLVM on the CPU code of {}", job.entry));
                let generate = || self.generate(&job, kernels[index], operations, prefix);
                Ok((index, llvm::on_own_thread(thread, generate)?))
            })?;
        let mut violations = Vec::new();
        for (index, result) in results {
            match result {
                Ok(name) => kernels[index].cpu_code = Some(name),
                Err(found) => violations.extend(found),
            }
        }
        Ok(violations)
    }

    /// Makes sure that the kernel's library exists, and gives its name.
    fn generate(
        &self,
        Job { entry, bitcode, .. }: &Job,
        kernel: &Kernel,
        operations: &Operations<'_>,
        prefix: &str,
    ) -> Result<Result<String, Vec<Violation>>, Error> {
        llvm::working_on(format!("the CPU code of `{entry}`"));
        let context = Context::for_cpu_of(bitcode, self.level() != "0")?;
        let module = Module::parse(&context, bitcode)?;
        let name = self.name(prefix, kernel, self.has_device_code.then(|| hash_of_code(&module)));
        if self.has(&name) {
            return Ok(Ok(name));
        }
        let violations = rewrite::apply(&module, entry, operations)?.violations;
        if !violations.is_empty() {
            return Ok(Err(violations));
        }
        let sites = Some(Site::all_in(&kernel.ptx));
        if let Err(violation) = stability::instrument(&module, entry, operations, sites)? {
            return Ok(Err(vec![violation]));
        }
        let vectorised = match self.tries_vector_forms(kernel) {
            true => closed_world::close_vectorised(&module, kernel, self.toolchain)?,
            false => None,
        };
        let module = match vectorised {
            None if kernel.needs.is_rewritten => {
                match closed_world::close(module, kernel, self.level(), self.toolchain)? {
                    Ok(module) => Some(module),
                    Err(violation) => return Ok(Err(vec![violation])),
                }
            }
            vectorised => vectorised,
        };
        let mut archive = Vec::new();
        if let Some(module) = module {
            entry.function(&module).rename(&name);
            let is_mach_o = module.triple().contains("-apple-");
            archive = archive::of_object(&module.into_object()?, &name, is_mach_o);
        }
        // A build that is killed must leave no half of a file under the final name.
        let path = self.folder.join(self.file_name(&name));
        let draft = path.with_extension("draft");
        fs::write(&draft, archive).and_then(|()| fs::rename(&draft, &path)).at("write", &path)?;
        Ok(Ok(name))
    }

    /// Removes this target's libraries for kernels that have since changed.
    fn prune(&self, prefix: &str, kernels: &[Kernel]) -> Result<(), Error> {
        let names = kernels.iter().filter_map(|kernel| kernel.cpu_code.as_deref());
        let used = HashSet::<String>::from_iter(names.map(|name| self.file_name(name)));
        let is_stale = |name: &str| name.contains(prefix) && !used.contains(name);
        let files = self.folder.read_dir().at("read", self.folder)?.flatten();
        let mut stale = files.filter(|file| is_stale(&file.file_name().to_string_lossy()));
        stale.try_for_each(|file| fs::remove_file(file.path()).at("remove", file.path()))
    }
}
