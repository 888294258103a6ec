//! `cargo gpu-math`

mod audit;
mod doctor;
mod header;
mod migrate;
mod new;
mod packages;
mod ptx;
mod recorder;
mod stability;
mod terminal;

use std::env;
use std::process::ExitCode;

use clap::{ColorChoice, CommandFactory, Parser, Subcommand};
use gpu_math_migrate::Flags;

/// Tools for kernels that are written with gpu-math.
#[derive(Parser)]
#[command(bin_name = "cargo gpu-math", version, styles = clap_cargo::style::CLAP_STYLING)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// When to use colour
    #[arg(
        long,
        global = true,
        value_name = "WHEN",
        env = "CARGO_TERM_COLOR",
        default_value = "auto"
    )]
    color: ColorChoice,
}

#[derive(Subcommand)]
enum Command {
    /// Make a crate with a kernel that runs
    New(new::Arguments),
    /// Print the PTX of kernels, with their source lines
    Ptx(ptx::Arguments),
    /// List each kernel's policy and float operations, and check the crate's rules
    Audit(audit::Arguments),
    /// Run a program under other roundings, and report the digits that its kernels keep
    Stability(stability::Arguments),
    /// Report the tools and GPUs that gpu-math finds here
    Doctor,
    /// Translate CUDA C++ kernels to a Rust crate
    Migrate(migrate::Arguments),
    /// Print a C header with the PTX of kernels
    Header(packages::Selection),
}

fn main() -> ExitCode {
    let outcome = if recorder::is_wrapping() { recorder::wrap() } else { run() };
    outcome.unwrap_or_else(|error| {
        terminal::error(format_args!("{error:#}"));
        ExitCode::FAILURE
    })
}

fn run() -> anyhow::Result<ExitCode> {
    // Cargo passes the subcommand's own name first.
    let words = env::args_os().enumerate().filter(|(at, word)| *at != 1 || word != "gpu-math");
    let (mut words, mut nvcc) = (Vec::from_iter(words.map(|(_, word)| word)), Flags::default());
    // nvcc has long flags with one dash, such as `-arch`, which clap cannot read.
    let subcommand = Arguments::command().ignore_errors(true).try_get_matches_from(&words);
    if subcommand.is_ok_and(|it| it.subcommand_name() == Some("migrate")) {
        (nvcc, words) = Flags::extract(words, "".as_ref())?;
    }
    let Arguments { command, color } = Arguments::parse_from(words);
    terminal::use_color(color);
    match command {
        Command::New(arguments) => new::run(&arguments),
        Command::Ptx(arguments) => ptx::run(&arguments),
        Command::Audit(arguments) => audit::run(&arguments),
        Command::Header(selection) => header::run(&selection),
        Command::Stability(arguments) => stability::run(&arguments),
        Command::Doctor => doctor::run(),
        Command::Migrate(arguments) => migrate::run(arguments, &nvcc),
    }
}
