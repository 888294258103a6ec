//! `cargo gpu-math stability`: runs a program under other roundings, and reports the digits that stay.

mod blame;
mod build;
mod compare;
mod digits;
mod experiment;
mod journal;
mod json;
mod measure;
mod runner;
mod sampling;
mod text;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::value_parser;

use crate::terminal;
use blame::Blame;
use measure::{Measurement, Row};
use runner::Runner;

#[derive(clap::Args)]
pub struct Arguments {
    /// Fail if any output has fewer significant digits, and explain those [default: explain the
    /// outputs that have lost half of theirs]
    #[arg(long, value_name = "N", value_parser = digit_count)]
    min_digits: Option<f64>,
    /// Print JSON in place of the report
    #[arg(long)]
    json: bool,
    /// How many perturbed runs measure the digits
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = value_parser!(u32).range(2..=1024))]
    runs: u32,
    /// Chooses other random roundings
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
    /// The most runs to spend on finding the lines to blame; 0 finds none
    #[arg(long, value_name = "N", default_value_t = 400)]
    search_runs: u32,
    /// The most floats that one run saves; more are sampled
    #[arg(long, value_name = "N", default_value_t = 1 << 22, value_parser = value_parser!(u64).range(1..))]
    max_values: u64,
    /// Stop a run after this long [default: 30 s more than 50 times the first run]
    #[arg(long, value_name = "SECONDS", value_parser = value_parser!(u64).range(1..))]
    timeout: Option<u64>,
    #[command(flatten)]
    target: build::Target,
    /// The program's own arguments
    #[arg(last = true)]
    arguments: Vec<OsString>,
}

fn digit_count(text: &str) -> Result<f64> {
    let digits = text.parse()?;
    ensure!(
        (0.0..=16.0).contains(&digits),
        "it must be from 0 to 16, which is all that an f64 has"
    );
    Ok(digits)
}

/// All that the check has found.
struct Findings<'a> {
    measurement: &'a Measurement<'a>,
    /// One for each of its rows that has too few digits.
    blames: Vec<(&'a Row<'a>, Blame<'a>)>,
    /// Those of the measurement, and of the search.
    faults: Vec<String>,
    /// Source files are named from here.
    root: &'a Path,
}

impl<'a> Findings<'a> {
    /// `None` if the row has enough digits.
    fn blame_of(&self, row: &Row<'_>) -> Option<&Blame<'a>> {
        self.blames.iter().find(|(it, _)| std::ptr::addr_eq(*it, row)).map(|(_, blame)| blame)
    }

    /// A source file's path, as cargo would show it.
    fn shown(&self, file: &str) -> String {
        let path = Path::new(file);
        path.strip_prefix(self.root).unwrap_or(path).display().to_string()
    }
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let Arguments { min_digits, json, runs, seed, search_runs, max_values, .. } = *arguments;
    let program = arguments.target.build()?;
    let timeout = arguments.timeout.map(Duration::from_secs);
    let mut runner = Runner::new(&program, &arguments.arguments, seed, timeout)?;
    let survey = runner.survey()?;
    let measurement = Measurement::take(&mut runner, &survey, runs, max_values)?;
    let is_unstable = |row: &&Row<'_>| row.worst().digits < row.wanted(min_digits);
    let unstable = Vec::from_iter(measurement.rows.iter().filter(is_unstable));
    let mut faults = measurement.faults.clone();
    // The digits are still worth reporting.
    let blames = blame::search(&mut runner, &survey, &unstable, min_digits, search_runs)
        .unwrap_or_else(|error| {
            faults.push(format!("the search for the lines to blame failed: {error:#}"));
            unstable.iter().map(|_| Blame { is_cut_short: true, ..Blame::default() }).collect()
        });
    drop(runner);

    let blames = unstable.into_iter().zip(blames).collect();
    let findings = Findings { measurement: &measurement, blames, faults, root: &program.root };
    if json {
        anstream::println!("{:#}", json::report(&findings));
    } else {
        text::print(&findings);
    }
    measurement.gaps.iter().for_each(terminal::warning);
    findings.faults.iter().for_each(terminal::error);
    let mut has_passed = findings.faults.is_empty();
    if let Some(wanted) = min_digits {
        let short = findings.blames.len();
        if short > 0 {
            let outputs = if short == 1 { "output has" } else { "outputs have" };
            terminal::error(format_args!(
                "{short} {outputs} fewer than {wanted} significant digits"
            ));
        } else if !measurement.gaps.is_empty() {
            terminal::error("`--min-digits` cannot pass while anything is not checked");
        }
        has_passed &= short == 0 && measurement.gaps.is_empty();
    }
    Ok(terminal::exit_code(has_passed))
}
