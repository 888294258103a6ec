//! `cargo gpu-math`

mod migrate;

use std::env;
use std::process::ExitCode;

use clap::Parser;

/// Tools for kernels that are written with gpu-math.
#[derive(Parser)]
#[command(bin_name = "cargo gpu-math", version)]
enum Command {
    /// Translate CUDA C++ kernels to a Rust crate
    Migrate(migrate::Arguments),
}

fn main() -> ExitCode {
    // Cargo passes the subcommand's own name first.
    let arguments = env::args_os().enumerate().filter(|(at, word)| *at != 1 || word != "gpu-math");
    let outcome = match Command::parse_from(arguments.map(|(_, word)| word)) {
        Command::Migrate(arguments) => migrate::run(arguments),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}
