//! Compiles `gpu-math` kernels to PTX, and audits rounding policies, on stable Rust.
//!
//! Users call [`build`], which `gpu-math` re-exports. The rest serves `cargo gpu-math`, and may change
//! in any release. `docs/architecture.md` describes the stages.

#[macro_use]
mod llvm;

mod abi;
mod architecture;
mod audit;
mod builtins;
mod canary;
mod cargo;
mod demand;
mod error;
mod host;
mod identity;
mod jobs;
mod kernel;
mod launched;
mod library;
mod lines;
mod link;
mod location;
mod lower;
mod markers;
mod marks;
mod mir;
mod narrow;
mod portable;
mod process;
mod ptx;
mod relink;
mod replay;
mod rewrite;
mod script;
mod service;
mod stability;
mod stack;
mod stores;
mod symbol;
mod toolchain;
mod variation;
mod violation;

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use gpu_math_protocol::build::{RustcCommand, Settings, Setup};

pub use abi::Entry;
pub use architecture::Architecture;
pub use audit::{Inventory, Operation, Policy};
pub use error::Error;
pub use kernel::Kernel;
pub use rewrite::Rewrite;
pub use script::build;
pub use stability::Site;
pub use toolchain::{Installation, LlvmFault, Toolchain, libdevice};
pub use variation::{SourceLine, Variation};
pub use violation::Violation;

use error::AtPath;
use library::Library;
use replay::{Replay, Replayed, Unit, View};
use rewrite::Operations;

const ARCHITECTURE_VARIABLE: &str = "GPU_MATH_ARCH";

/// A target to compile: a library, a program, an example, a test or a benchmark.
#[derive(Clone, Debug)]
pub struct Request {
    /// How cargo has rustc compile it for the host.
    pub command: RustcCommand,
    /// Where cargo runs that.
    pub directory: PathBuf,
    /// The variables that cargo sets for it, and that this process lacks.
    pub environment: Vec<(String, String)>,
    /// The folder of its package.
    pub package: PathBuf,
    /// Whether the user named that package, or stood in it.
    pub is_primary: bool,
    /// The compilers to run.
    pub setup: Setup,
    /// Whether to keep source lines in the PTX, to list each kernel's operations, and to add the
    /// kernels of dependencies that the target launches.
    pub is_detailed: bool,
    /// Whether to stop after the audit, and so give no kernels.
    pub only_audits: bool,
}

/// What became of a target.
#[derive(Debug, Default)]
pub struct Outcome {
    /// Those that a GPU can run.
    pub kernels: Vec<Kernel>,
    /// Why the build must fail, if it must.
    pub violations: Vec<Violation>,
    /// What rustc said, if it rejected the target.
    pub rejection: Option<String>,
    /// Whether the target's pointers are as wide as a GPU's. Any other is only audited.
    is_for_gpus: bool,
    /// The files that only the device build may have read.
    inputs: BTreeSet<PathBuf>,
}

/// Builds a target for the device, audits it, and compiles its kernels.
pub fn compile(request: &Request) -> Result<Outcome, Error> {
    compile_in(&cargo::Build::of(request)?, request, None)
}

/// With a folder for `archives`, it also generates the CPU code that kernels need.
fn compile_in(
    build: &cargo::Build,
    request: &Request,
    archives: Option<&Path>,
) -> Result<Outcome, Error> {
    let installation = Installation::locate(&request.setup.rustc)?;
    let toolchain = &installation.load(request.command.value("--target"))?;
    canary::check(build, request, toolchain)?;
    compile_trusting(build, request, toolchain, archives)
}

/// [`compile_in`], with no proof that this toolchain works as we expect.
fn compile_trusting(
    build: &cargo::Build,
    request: &Request,
    toolchain: &Toolchain,
    archives: Option<&Path>,
) -> Result<Outcome, Error> {
    let replay = Replay::new(request, build, View::Device)?;
    let stem = replay.stem_of_target();
    let _lock = replay::lock(&replay.file(&stem, "lock"))?;
    let Replayed { unit, libraries, has_device_code, inputs } = replay.run()?;
    let unit = match unit {
        Ok(unit) => unit,
        Err(rejection) => return Ok(Outcome { rejection: Some(rejection), ..Outcome::default() }),
    };
    let cache = replay.file(&stem, "kernels");
    std::fs::create_dir_all(&cache).at("create", &cache)?;
    let backend = kernel::Backend {
        toolchain,
        operations: Operations { replay: &replay, libraries: &libraries, toolchain },
        architecture: architecture(build, request)?,
        is_detailed: request.is_detailed,
        has_lines: request.is_detailed || lines::are_wanted(&request.command),
        cache: (!request.is_detailed).then_some(&cache),
        logs: replay.file(&stem, "logs"),
        used: Default::default(),
    };
    let compiled = compile_unit(&unit, &libraries, &backend, request.only_audits)?;
    let mut outcome = Outcome { inputs, ..compiled };
    if has_device_code && !request.only_audits {
        audit_host_view(&Replay::new(request, build, View::Host)?, &backend, &mut outcome)?;
    }
    let is_accepted = outcome.violations.is_empty() && outcome.rejection.is_none();
    if let Some(folder) = archives.filter(|_| is_accepted) {
        host::Generator { build, request, toolchain, folder, has_device_code }.run(&mut outcome)?;
    }
    // A plain `sin` is both an escape and something that a GPU cannot run, and generic code repeats
    // a mistake.
    let mut lines = HashSet::new();
    outcome
        .violations
        .retain(|each| each.line() == 0 || lines.insert((each.file().to_owned(), each.line())));
    // An audit alone has used none of the cache, which the next full build will want.
    if !request.only_audits {
        backend.prune_cache()?;
    }
    Ok(outcome)
}

/// Checks the code that only the CPU runs.
fn audit_host_view(
    replay: &Replay<'_>,
    backend: &kernel::Backend<'_>,
    outcome: &mut Outcome,
) -> Result<(), Error> {
    let Replayed { unit, libraries, .. } = &replay.run()?;
    let context = llvm::Context::new(backend.architecture)?;
    match unit {
        Ok(unit) => {
            let (module, report) = audit::audit(&context, unit, libraries, false)?;
            outcome.violations.extend(report.violations);
            let operations = Operations { replay, libraries, toolchain: backend.toolchain };
            host::find_rewritten(module, &operations, outcome)?;
        }
        Err(rejection) => outcome.rejection = Some(rejection.clone()),
    }
    Ok(())
}

/// A dependency from outside the workspace that is being built takes that workspace's.
fn architecture(build: &cargo::Build, request: &Request) -> Result<Architecture, Error> {
    // The macros report a mistake in the settings, at the attribute.
    let own = Settings::of_package(&request.package).unwrap_or_default();
    let outer = || {
        Settings::of_workspace(build.workspace.as_ref().filter(|_| own.inherits)?)
            .ok()?
            .architecture
    };
    let named =
        std::env::var(ARCHITECTURE_VARIABLE).ok().or(own.architecture.clone()).or_else(outer);
    named.map_or(Ok(Architecture::default()), |name| name.parse())
}

fn compile_unit(
    unit: &Unit,
    libraries: &[Library],
    backend: &kernel::Backend<'_>,
    only_audits: bool,
) -> Result<Outcome, Error> {
    llvm::working_on(format!("the crate `{}`", unit.crate_name));
    let context = llvm::Context::new(backend.architecture)?;
    let (module, mut report) = audit::audit(&context, unit, libraries, backend.is_detailed)?;
    let is_for_gpus = module.has_wide_pointers();
    let mut outcome = Outcome { violations: report.violations, is_for_gpus, ..Outcome::default() };
    if only_audits {
        return Ok(outcome);
    }
    if !is_for_gpus {
        host::find_rewritten(module, &backend.operations, &mut outcome)?;
        return Ok(outcome);
    }
    for compiled in backend.compile_all(module)? {
        match compiled {
            Ok(mut kernel) => {
                kernel.inventory = kernel.inventory.or(report.inventories.remove(&kernel.entry));
                kernel.demand = report.demands.remove(&kernel.entry);
                // Its launcher is compiled once, before it is known whether the threads wait.
                kernel.needs.may_wait |= kernel.demand.is_some();
                outcome.kernels.push(kernel);
            }
            Err(found) => outcome.violations.extend(found),
        }
    }
    Ok(outcome)
}
