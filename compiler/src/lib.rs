//! Compiles `gpu-math` kernels to PTX, and audits rounding policies, on stable Rust.
//!
//! Users call [`build`], which `gpu-math` re-exports. The rest serves `cargo gpu-math`, and may change
//! in any release. `docs/architecture.md` describes the stages.

#[macro_use]
mod llvm;

mod abi;
mod architecture;
mod audit;
mod cargo;
mod error;
mod kernel;
mod library;
mod link;
mod lower;
mod mir;
mod output;
mod process;
mod ptx;
mod script;
mod stack;
mod symbol;
mod toolchain;
mod variation;
mod violation;

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;

pub use abi::Entry;
pub use architecture::Architecture;
pub use audit::{Inventory, Operation, Policy};
pub use cargo::Invocation;
pub use error::Error;
pub use kernel::Kernel;
pub use script::build;
pub use toolchain::{Toolchain, libdevice};
pub use variation::{SourceLine, Variation};
pub use violation::Violation;

const ARCHITECTURE_VARIABLE: &str = "GPU_MATH_ARCH";

/// A package to compile.
#[derive(Clone, Debug)]
pub struct Request {
    /// As in `name@1.0.0`.
    pub package: String,
    /// Its `Cargo.toml`.
    pub manifest: PathBuf,
    /// Exactly these features, or with `None`, those that `invocation` chooses.
    pub features: Option<BTreeSet<String>>,
    /// Whether `cfg(debug_assertions)` holds.
    pub has_debug_assertions: bool,
    /// The cargo command whose workspace and settings apply.
    pub invocation: Invocation,
    /// Cargo's target folder. The device build goes in a folder under it.
    pub target_directory: PathBuf,
    /// A folder in which to keep this package's PTX between builds.
    pub cache: Option<PathBuf>,
    /// Whether to keep source lines in the PTX, and to list each kernel's operations.
    pub is_detailed: bool,
}

/// What became of a package.
#[derive(Debug)]
pub struct Outcome {
    /// The targets that rustc accepted.
    pub targets: Vec<Target>,
    /// What rustc or cargo said of the others.
    pub failure: Option<String>,
    inputs: cargo::Inputs,
}

/// A library, program, example, test or benchmark.
#[derive(Debug)]
pub struct Target {
    /// The crate's name, with `-bin` after that of a program.
    pub name: String,
    /// Whether it was built with `cfg(test)`.
    pub is_test: bool,
    /// Whether it is an example, a test or a benchmark.
    pub is_development: bool,
    /// Those that a GPU can run.
    pub kernels: Vec<Kernel>,
    /// Why the build must fail, if it must.
    pub violations: Vec<Violation>,
}

/// Builds a package for the device, audits it, and compiles its kernels.
pub fn compile(request: &Request, toolchain: &Toolchain) -> Result<Outcome, Error> {
    let build = cargo::build(request, toolchain)?;
    let named = build
        .architecture
        .map(|name| name.as_str().map_or_else(|| name.to_string(), str::to_owned));
    let named = std::env::var(ARCHITECTURE_VARIABLE).ok().or(named);
    let backend = kernel::Backend {
        toolchain,
        architecture: named.map_or(Ok(Architecture::default()), |name| name.parse())?,
        is_detailed: request.is_detailed,
        cache: request.cache.as_deref(),
        logs: request.target_directory.join("gpu-math/logs"),
        used: Default::default(),
    };
    let (mut targets, mut failure) = (Vec::new(), None);
    for batch in build.batches {
        for unit in &batch.units {
            targets.push(compile_unit(unit, &batch, &backend)?);
        }
        failure = failure.or(batch.failure);
    }
    if failure.is_none() {
        backend.prune_cache()?;
    }
    Ok(Outcome { targets, failure, inputs: build.inputs })
}

fn compile_unit(
    unit: &cargo::Unit,
    batch: &cargo::Batch,
    backend: &kernel::Backend<'_>,
) -> Result<Target, Error> {
    llvm::working_on(format!("the crate `{}`", unit.target));
    let context = llvm::Context::new(backend.architecture)?;
    let (module, mut report) = audit::audit(&context, unit, &batch.libraries, backend.is_detailed)?;
    let (mut violations, mut kernels) = (report.violations, Vec::new());
    for compiled in backend.compile_all(module)? {
        match compiled {
            Ok(kernel) => kernels
                .push(Kernel { inventory: report.inventories.remove(&kernel.entry), ..kernel }),
            Err(found) => violations.extend(found),
        }
    }
    // A plain `sin` is both an escape and something that a GPU cannot run.
    let mut lines = HashSet::new();
    violations
        .retain(|each| each.line() == 0 || lines.insert((each.file().to_owned(), each.line())));
    let (name, is_test, is_development) = (unit.target.clone(), unit.is_test, batch.is_development);
    Ok(Target { name, is_test, is_development, kernels, violations })
}
