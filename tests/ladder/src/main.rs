//! Compares the first tier of each f64 function with the last, on a GPU. It needs a release build.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use gpu_math::Device;
use gpu_math_ladder::{Comparison, Tally};
use gpu_math_tiers::catalog::{self, Function};
use gpu_math_tiers::report::share;
use rayon::prelude::*;

const USAGE: &str = "\
usage: ladder [FUNCTION]... [--count 1e11] [--seconds LIMIT] [--cpu]

With --seconds, each function stops early once it has had its share of the time that is left.

declined   the share of the cases, of which a quarter are unusual, that the tier did not take
unsettled  the share of the others that it could not round in some mode
of bound   the greatest error before rounding, as a share of the bound that the tier claimed";

/// The most cases for a thread in one launch. The time limit is checked between launches.
const ROUNDS: u64 = 512;

fn main() -> Result<()> {
    let (mut functions, mut count, mut seconds, mut is_cpu) = (Vec::new(), 1e11, 1e9, false);
    let mut words = std::env::args().skip(1);
    while let Some(word) = words.next() {
        let mut number =
            || words.next().and_then(|it| it.parse().ok()).filter(|&x| x >= 1.0).context(USAGE);
        match &*word {
            "--count" => count = number()?,
            "--seconds" => seconds = number()?,
            "--cpu" => is_cpu = true,
            _ if word.starts_with('-') => bail!(USAGE),
            name => functions.push(Function::named(name)?),
        }
    }
    if functions.is_empty() {
        functions.extend(catalog::with_ladder());
    }
    let end = Instant::now() + Duration::try_from_secs_f64(seconds).context(USAGE)?;
    let (device, threads) =
        if is_cpu { (Device::cpu(), 1 << 12) } else { (Device::cuda(0)?, 1 << 20) };

    println!(
        "function    tier      cases  seconds  declined  unsettled  of bound  misrounded  worst at"
    );
    // The driver takes seconds to compile each kernel, so all are started at once.
    let prepare = |function| {
        let comparison = Comparison::new(&device, function, threads)?;
        comparison.check_planted_error().map(|()| comparison)
    };
    let prepared = Vec::from_par_iter(functions.par_iter().copied().map(prepare));
    let (mut failures, mut cut_short) = (Vec::new(), Vec::new());
    for (done, (function, comparison)) in functions.iter().zip(prepared).enumerate() {
        let start = Instant::now();
        let allowed = end.saturating_duration_since(start) / (functions.len() - done) as u32;
        let mut comparison = match comparison {
            Ok(comparison) => comparison,
            Err(error) => {
                println!("{:11} {error:#}  FAILED", function.name);
                failures.push(function.name);
                continue;
            }
        };
        while comparison.cases() < count as u64
            && (comparison.cases() == 0 || start.elapsed() < allowed)
        {
            let rounds = (count as u64 - comparison.cases()).div_ceil(threads as u64);
            comparison.run(rounds.min(ROUNDS) as u32)?;
        }
        let totals = comparison.totals()?;
        print_rows(function, comparison.cases() as f64, totals, start.elapsed());
        failures.extend(totals.iter().any(|it| !it.is_sound()).then_some(function.name));
        cut_short.extend((comparison.cases() < count as u64).then_some(function.name));
    }
    if !cut_short.is_empty() {
        println!(
            "stopped at the time limit, with fewer than {count:e} cases: {}",
            cut_short.join(" ")
        );
    }
    ensure!(failures.is_empty(), "failed: {}", failures.join(" "));
    println!("a planted error was caught in each function, and no other error was found");
    Ok(())
}

fn print_rows(function: &Function, cases: f64, totals: [Tally; 2], time: Duration) {
    for (tier, tally) in ["first", "retry"].into_iter().zip(totals) {
        if tier == "retry" && tally.answered == 0 && tally.is_sound() {
            continue;
        }
        println!(
            "{:11} {tier}  {cases:8.2e}  {:7.1}  {:7.2}%  {:9.1e}  {:>8}  {:10}  {:?}{}",
            function.name,
            time.as_secs_f64(),
            100.0 * (1.0 - tally.answered as f64 / cases),
            tally.unsettled as f64 / tally.answered as f64,
            share(tally.worst_share),
            tally.misrounded,
            &tally.worst_at[..function.arity],
            if tally.is_sound() { "" } else { "  FAILED" },
        );
        if tally.misrounded > 0 {
            println!("    misrounded at {:?}", &tally.misrounded_at[..function.arity]);
        }
    }
}
