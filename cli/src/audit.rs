//! `cargo gpu-math audit`

use std::collections::BTreeMap;
use std::process::ExitCode;

use anyhow::Result;
use clap_cargo::style::{GOOD, LITERAL, WARN};
use gpu_math_compiler::{Entry, Inventory, Kernel, Policy, Rewrite, SourceLine, Variation};
use serde_json::{Value, json};

use crate::packages::{Compiled, Selection};
use crate::terminal;

#[derive(clap::Args)]
pub struct Arguments {
    /// Print JSON in place of the table
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    selection: Selection,
}

pub fn run(Arguments { json, selection }: &Arguments) -> Result<ExitCode> {
    let compiled = selection.compile()?;
    let kernels = compiled.kernels.iter().filter_map(Findings::of);
    if *json {
        anstream::println!("{:#}", report(kernels, &compiled));
    } else {
        kernels.for_each(print_rows);
    }
    Ok(terminal::exit_code(compiled.report_errors()))
}

/// What the audit knows of one kernel.
#[derive(Clone, Copy)]
struct Findings<'a> {
    entry: &'a Entry,
    inventory: &'a Inventory,
    variation: &'a Variation,
}

/// Something that the audit reports, as the JSON names it and as the table does.
struct Note {
    key: &'static str,
    text: &'static str,
}

impl<'a> Findings<'a> {
    fn of(Kernel { entry, inventory, variation, .. }: &'a Kernel) -> Option<Self> {
        Some(Self { entry, inventory: inventory.as_ref()?, variation: variation.as_ref()? })
    }

    /// What keeps the CPU and a GPU from always giving the same bits.
    fn obstacles(&self) -> Vec<&'static str> {
        let is_approximate = self.inventory.operations.keys().any(|it| it.policy.is_none());
        let obstacles = [
            is_approximate.then_some("approximate calls"),
            self.inventory.has_atomics.then_some("the order of atomics"),
        ];
        obstacles.into_iter().flatten().collect()
    }

    /// What the audit could not show to have no effect on the result.
    fn doubts(&self) -> Vec<(Note, &'a SourceLine)> {
        let Variation { launch_shape, nan_bits, .. } = self.variation;
        let doubts = [
            (launch_shape, "launch-shape", "the launch's shape"),
            (nan_bits, "nan-bits", "a NaN's sign or payload"),
        ];
        let found = doubts
            .into_iter()
            .filter_map(|(line, key, text)| Some((Note { key, text }, line.as_ref()?)));
        found.collect()
    }

    /// What only a run can tell, and what would make even a reproducible kernel's bits differ.
    fn exceptions(&self) -> Vec<Note> {
        let exceptions = [
            (
                self.variation.computes_floats,
                "nan-result",
                "a result is NaN, whose sign and payload may differ",
            ),
            (self.variation.scatters, "race", "threads race on an element"),
        ];
        exceptions
            .into_iter()
            .filter_map(|(holds, key, text)| holds.then_some(Note { key, text }))
            .collect()
    }

    fn is_reproducible(&self) -> bool {
        self.obstacles().is_empty() && self.doubts().is_empty()
    }
}

fn mode_of(policy: Option<Policy>) -> String {
    policy.map_or("approximate".to_owned(), |policy| policy.to_string())
}

fn operation(name: &str, float: &str, policy: Option<Policy>, count: usize) -> Value {
    json!({
        "name": name,
        "type": float,
        "approximate": policy.is_none(),
        "rounding": policy.map(|policy| policy.rounding()),
        "ftz": policy.map(|policy| policy.flushes),
        "count": count,
    })
}

fn print_rows(findings @ Findings { entry, inventory, .. }: Findings<'_>) {
    let mut by_mode = BTreeMap::<_, Vec<_>>::new();
    for (operation, count) in &inventory.operations {
        by_mode
            .entry(mode_of(operation.policy))
            .or_default()
            .push(format!("{count} {}.{}", operation.name, operation.float));
    }
    anstream::println!("{LITERAL}{entry}{LITERAL:#}\n  {:<14}{}", "policy", inventory.policy);
    for (mode, operations) in by_mode {
        anstream::println!("  {mode:<14}{}", operations.join(", "));
    }
    let row = |label: &str, text: &str| anstream::println!("  {label:<14}{text}");
    let mut by_crate = BTreeMap::<_, Vec<_>>::new();
    for (Rewrite { crate_name, policy, name, float }, count) in &inventory.rewritten {
        let operation = format!("{count} {name}.{float}");
        by_crate.entry((crate_name, mode_of(*policy))).or_default().push(operation);
    }
    for ((crate_name, mode), operations) in by_crate {
        row("rewritten", &format!("in {crate_name}, to {mode}: {}", operations.join(", ")));
    }
    let obstacles = findings.obstacles().join(", ");
    if findings.is_reproducible() {
        row("reproducible", &format!("{GOOD}yes{GOOD:#}"));
        findings.exceptions().iter().for_each(|exception| row("unless", exception.text));
    } else if obstacles.is_empty() {
        row("reproducible", &format!("{WARN}not known{WARN:#}"));
    } else {
        row("reproducible", &format!("{WARN}no{WARN:#}: {obstacles}"));
    }
    for (Note { text, .. }, SourceLine { file, line }) in findings.doubts() {
        let place = if file.is_empty() { String::new() } else { format!(", at {file}:{line}") };
        row("may depend on", &format!("{text}{place}"));
    }
}

fn report<'a>(kernels: impl Iterator<Item = Findings<'a>>, compiled: &Compiled) -> Value {
    let kernels = kernels.map(|findings @ Findings { entry, inventory, .. }| {
        let operations = inventory.operations.iter();
        let operations =
            operations.map(|(it, count)| operation(&it.name, it.float, it.policy, *count));
        let rewritten = inventory.rewritten.iter().map(|(it, count)| {
            let mut entry = operation(&it.name, it.float, it.policy, *count);
            entry["crate"] = json!(it.crate_name);
            entry
        });
        let doubts = findings.doubts().into_iter().map(|(note, SourceLine { file, line })| {
            json!({ "cause": note.key, "file": file, "line": line })
        });
        json!({
            "name": entry.to_string(),
            "rounding": inventory.policy.rounding(),
            "ftz": inventory.policy.flushes,
            "operations": Vec::from_iter(operations),
            "rewritten": Vec::from_iter(rewritten),
            "atomics": inventory.has_atomics,
            "reproducible": findings.is_reproducible(),
            "may_depend_on": Vec::from_iter(doubts),
            "unless": Vec::from_iter(findings.exceptions().iter().map(|note| note.key)),
        })
    });
    let violations = compiled.violations.iter().map(|violation| {
        json!({ "file": violation.file(), "line": violation.line(), "message": violation.to_string() })
    });
    json!({
        "kernels": Vec::from_iter(kernels),
        "violations": Vec::from_iter(violations),
        "compile_errors": compiled.failures,
    })
}
