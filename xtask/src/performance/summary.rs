//! The page's two tables: a row for each benchmark, and a row for each function.

use std::collections::BTreeMap;
use std::fmt::Write;

use anyhow::Result;

use super::{Figure, by_benchmark};

/// Each column of the table of functions, and how the titles of its benchmarks start.
const COLUMNS: [(&str, &[&str]); 8] = [
    ("f32, registers", &["Functions, in registers"]),
    ("f32, streaming", &["Functions, streaming"]),
    ("f32, CPU", &["Functions to nearest, on one CPU core"]),
    ("f32, CPU kernel", &["Functions to nearest, in a kernel"]),
    ("f64, registers", &["f64 functions, in registers", "Other f64 functions"]),
    ("f64, streaming", &["f64 functions, streaming"]),
    ("f64, CPU", &["f64 functions to nearest, on one CPU core"]),
    ("f64, CPU kernel", &["f64 functions to nearest, in a kernel"]),
];

pub fn tables(figures: &[Figure]) -> Result<String> {
    let mut text =
        String::from("\n| benchmark | on | mean | lowest | which is |\n|---|---|--:|--:|---|\n");
    for rows in by_benchmark(figures) {
        let Figure { benchmark, hardware, .. } = &rows[0];
        let mean = (rows.iter().map(|row| row.ratio.ln()).sum::<f64>() / rows.len() as f64).exp();
        let Figure { ratio, name, .. } = rows
            .iter()
            .fold(&rows[0], |least, row| if row.ratio < least.ratio { row } else { least });
        let [mean, lowest] = [mean, *ratio].map(rounded);
        writeln!(text, "| {benchmark} | {hardware} | {mean} | {lowest} | {name} |")?;
    }

    let mut functions = BTreeMap::<&str, [Option<f64>; COLUMNS.len()]>::new();
    for Figure { benchmark, name, ratio, .. } in figures {
        let is_in = |(_, titles): &(_, &[&str])| titles.iter().any(|it| benchmark.starts_with(it));
        // A row is named as in `sin, rz`. One with more words before the comma is not a usual range.
        let function = name.split(',').next().filter(|function| !function.contains(' '));
        if let Some((function, column)) = function.zip(COLUMNS.iter().position(is_in)) {
            let slowest = &mut functions.entry(function).or_default()[column];
            *slowest = Some(slowest.map_or(*ratio, |other| other.min(*ratio)));
        }
    }
    let headings = COLUMNS.map(|(heading, _)| heading).join(" | ");
    writeln!(text, "\n| function | {headings} |\n|---|{}", "--:|".repeat(COLUMNS.len()))?;
    for (function, ratios) in functions {
        let cells = ratios.map(|ratio| ratio.map_or(String::new(), rounded));
        writeln!(text, "| `{function}` | {} |", cells.join(" | "))?;
    }
    Ok(text)
}

fn rounded(ratio: f64) -> String {
    format!("{ratio:.*}", if ratio < 0.01 { 4 } else { 2 })
}
