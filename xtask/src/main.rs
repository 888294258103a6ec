//! Development tasks: `cargo xtask --help`.

mod bundle;
mod tables;
mod test;
mod workspace;

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;

/// Development tasks for gpu-math.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Installs ptxas if it is missing, and runs every test that this machine can
    Test,
    /// Packs the GPU tests and benchmarks for a host that has nvcc but no Rust
    GpuBundle {
        /// The suites to pack [default: all]
        names: Vec<String>,
        /// The folder to fill [default: target/gpu-bundle]
        #[arg(long)]
        out: Option<PathBuf>,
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
        Task::GpuBundle { names, out } => bundle::run(&names, out),
        Task::Tables { check } => tables::run(check),
    }
}
