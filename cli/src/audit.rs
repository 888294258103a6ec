//! `cargo gpu-math audit`

use std::collections::BTreeMap;
use std::process::ExitCode;

use anyhow::Result;
use clap_cargo::style::{GOOD, LITERAL, WARN};
use gpu_math_compiler::{Entry, Inventory};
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
    let kernels = compiled
        .kernels
        .iter()
        .filter_map(|kernel| Some((&kernel.entry, kernel.inventory.as_ref()?)));
    if *json {
        anstream::println!("{:#}", report(kernels, &compiled));
    } else {
        kernels.for_each(print_rows);
    }
    Ok(terminal::exit_code(compiled.report_errors()))
}

/// The names of what keeps the CPU and a GPU from always giving the same bits.
fn obstacles(inventory: &Inventory) -> Vec<&'static str> {
    let is_approximate = inventory.operations.keys().any(|operation| operation.policy.is_none());
    let obstacles = [
        is_approximate.then_some("approximate calls"),
        inventory.has_atomics.then_some("the order of atomics"),
    ];
    obstacles.into_iter().flatten().collect()
}

fn width(is_double: bool) -> &'static str {
    if is_double { "f64" } else { "f32" }
}

fn print_rows((entry, inventory): (&Entry, &Inventory)) {
    let mut by_mode = BTreeMap::<_, Vec<_>>::new();
    for (operation, count) in &inventory.operations {
        let mode = operation.policy.map_or("approximate".to_owned(), |policy| policy.to_string());
        by_mode.entry(mode).or_default().push(format!(
            "{count} {}.{}",
            operation.name,
            width(operation.is_double)
        ));
    }
    anstream::println!("{LITERAL}{entry}{LITERAL:#}\n  {:<14}{}", "policy", inventory.policy);
    for (mode, operations) in by_mode {
        anstream::println!("  {mode:<14}{}", operations.join(", "));
    }
    match &obstacles(inventory)[..] {
        [] => anstream::println!("  {:<14}{GOOD}yes{GOOD:#}", "reproducible"),
        reasons => {
            anstream::println!("  {:<14}{WARN}no{WARN:#}: {}", "reproducible", reasons.join(", "))
        }
    }
}

fn report<'a>(
    kernels: impl Iterator<Item = (&'a Entry, &'a Inventory)>,
    compiled: &Compiled,
) -> Value {
    let kernels = kernels.map(|(entry, inventory)| {
        let operations = inventory.operations.iter().map(|(operation, count)| {
            json!({
                "name": operation.name,
                "type": width(operation.is_double),
                "approximate": operation.policy.is_none(),
                "rounding": operation.policy.map(|policy| policy.rounding()),
                "ftz": operation.policy.map(|policy| policy.flushes),
                "count": count,
            })
        });
        json!({
            "name": entry.to_string(),
            "rounding": inventory.policy.rounding(),
            "ftz": inventory.policy.flushes,
            "operations": Vec::from_iter(operations),
            "atomics": inventory.has_atomics,
            "reproducible": obstacles(inventory).is_empty(),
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
