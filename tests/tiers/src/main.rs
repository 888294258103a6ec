//! Measures every tier's error against MPFR, and fails if one exceeds its bound or misrounds.

use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use gpu_math_tiers::arguments::Arguments;
use gpu_math_tiers::catalog::{self, Function};
use gpu_math_tiers::measure;
use gpu_math_tiers::mpfr::Float;
use gpu_math_tiers::report::{Report, Tier};

const USAGE: &str = "\
usage: tiers [FUNCTION]... [--count N] [--tiers first,shortcut,retry,second,last,result] [--list FILE]

--count is 1e7 for a correctly rounded function and 1e6 for another, unless it is given.
--list takes the arguments from a file with one case a line, such as CORE-MATH's `.wc` files.

answered     the share of the arguments that the tier did not decline
unsettled    the share of everyday arguments that it could not round, over the four modes
worst error  the greatest relative error before rounding
of bound     the greatest error as a share of the bound that the tier claimed for it";

fn main() -> Result<()> {
    let (mut functions, mut tiers) = (Vec::new(), Tier::ALL.to_vec());
    let (mut count, mut list) = (None, None);
    let mut words = std::env::args().skip(1);
    while let Some(word) = words.next() {
        let mut value = || words.next().context(USAGE);
        match &*word {
            "--count" => count = Some(value()?.parse().context(USAGE)?),
            "--tiers" => tiers = value()?.split(',').map(tier).collect::<Result<_>>()?,
            "--list" => list = Some(read_list(&value()?)?),
            _ if word.starts_with('-') => bail!(USAGE),
            name => functions.push(Function::named(name)?),
        }
    }
    ensure!(
        count.is_none_or(|count| count >= 1.0) && list != Some(Vec::new()),
        "there are no arguments"
    );
    if functions.is_empty() {
        functions.extend(catalog::all());
    }

    println!("{}", Report::HEADING);
    let mut failed = Vec::new();
    for function in functions {
        let count = count.unwrap_or(if function.ladder.is_some() { 1e7 } else { 1e6 });
        if tiers.iter().all(|tier| !tier.is_in(function)) {
            continue;
        }
        let start = Instant::now();
        let (report, count) = match &list {
            Some(list) => (measure::listed(function, &tiers, list), list.len() as u64),
            None => (measure::seeded(function, &tiers, count as u64), count as u64),
        };
        println!("{report}{:11} {count} arguments in {:.1?}", function.name, start.elapsed());
        failed.extend((!report.is_sound()).then_some(function.name));
    }
    ensure!(failed.is_empty(), "over a bound, or misrounded: {}", failed.join(" "));
    println!("every error is within its bound, and no result is misrounded");
    Ok(())
}

fn tier(name: &str) -> Result<Tier> {
    Tier::ALL.into_iter().find(|tier| tier.name() == name).context(USAGE)
}

fn read_list(path: &str) -> Result<Vec<Arguments>> {
    let text = std::fs::read_to_string(path).with_context(|| format!("cannot read {path}"))?;
    let lines = text.lines().filter_map(|line| line.split('#').next());
    let case = |line: &str| {
        let mut arguments = Arguments::default();
        let words = line.split([',', ' ', '\t']).filter(|word| !word.is_empty());
        for (argument, word) in arguments.iter_mut().zip(words) {
            let number = Float::parse(&word.replace("snan", "nan"));
            *argument = number.with_context(|| format!("`{word}` is not a number"))?.to_f64();
        }
        Ok(arguments)
    };
    lines.filter(|line| !line.trim().is_empty()).map(case).collect()
}
