//! Development tasks: `cargo xtask --help`.

mod annotated;
mod bundle;
mod conda;
mod mpi;
mod performance;
mod tables;
mod test;
mod toolchain;
mod workspace;

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;

/// Development tasks for gpu-math.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Installs ptxas and clang if they are missing, and runs every test that this machine can
    Test,
    /// Runs some fixtures on the newest Rust that conda-forge has, with cargo's new build layout
    SecondToolchain {
        /// Run all the fixtures
        #[arg(long)]
        all: bool,
    },
    /// Packs the GPU tests and benchmarks for a host that has nvcc but no Rust
    GpuBundle {
        /// The suites to pack [default: all]
        names: Vec<String>,
        /// The folder to fill [default: target/gpu-bundle]
        #[arg(long)]
        out: Option<PathBuf>,
    },
    /// Installs MPICH, and checks that an exact sum has the same bits on 1 to 4 ranks
    Mpi,
    /// Adds figures to docs/performance.csv, and rewrites the tables and the chart from it
    Performance {
        /// The `bench.json` of one or more runs of the benchmark
        files: Vec<PathBuf>,
    },
    /// Annotates every function of four crates from the registry, and runs their tests
    AnnotatedCrates {
        /// The crates to test [default: all]
        names: Vec<String>,
    },
    /// Measures what `#[gpu_math]` adds to build times and to integer code
    AnnotationCost {
        /// The crates to build [default: all]
        names: Vec<String>,
    },
    /// Generates the math library's constants and tables
    Tables {
        /// Only check that the committed tables are up to date
        #[arg(long)]
        check: bool,
    },
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Test => test::run(),
        Task::SecondToolchain { all } => toolchain::run(all),
        Task::GpuBundle { names, out } => bundle::run(&names, out),
        Task::Mpi => mpi::run(),
        Task::Performance { files } => performance::run(&files),
        Task::AnnotatedCrates { names } => annotated::run(&names),
        Task::AnnotationCost { names } => annotated::cost::run(&names),
        Task::Tables { check } => tables::run(check),
    }
}
