//! `cargo gpu-math ptx`

use std::collections::HashMap;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use gpu_math_compiler::Kernel;
use gpu_math_protocol::symbols::instance_name;

use crate::packages::Selection;
use crate::terminal;

#[derive(clap::Args)]
pub struct Arguments {
    /// The kernel, as in `wave`, `dot::lo`, `scale<f32>` or `app::filters::blur`; by default, all
    kernel: Option<String>,
    #[command(flatten)]
    selection: Selection,
}

pub fn run(Arguments { kernel: wanted, selection }: &Arguments) -> Result<ExitCode> {
    let compiled = selection.compile()?;
    let is_clean = compiled.report_errors();
    let chosen = choose(&compiled.kernels, wanted.as_deref());
    let names = Vec::from_iter(compiled.kernels.iter().map(|kernel| format!("`{}`", kernel.entry)));
    ensure!(
        !is_clean || !names.is_empty(),
        "no kernel is defined or launched here; a generic one needs `gpu_math::instances!`"
    );
    ensure!(
        !is_clean || !chosen.is_empty(),
        "no kernel is named `{}`; there are {}",
        wanted.as_deref().unwrap_or_default(),
        names.join(", ")
    );
    for kernel in chosen {
        anstream::println!(
            "// {}\n{}",
            kernel.entry,
            with_source_lines(&kernel.ptx, &compiled.root)
        );
    }
    Ok(terminal::exit_code(is_clean))
}

/// The kernels with this name, or else the instances of the generic kernel with this name.
fn choose<'k>(kernels: &'k [Kernel], wanted: Option<&str>) -> Vec<&'k Kernel> {
    let Some(wanted) = wanted else { return kernels.iter().collect() };
    // The instance `dot::lo` is the entry `dot_lo`, and `dot<Rd>` is `dot_Rd` in the crate that makes it.
    let (path, arguments) = wanted.split_at(wanted.find('<').unwrap_or(wanted.len()));
    let last = path.trim_end_matches(':').rsplit("::").next().unwrap_or(path);
    let entry = if arguments.is_empty() {
        path.rsplit_once("::").map(|(kernel, name)| format!("{kernel}_{name}"))
    } else {
        Some(instance_name(&format!("{last}{arguments}")))
    };
    let is_named = |kernel: &&Kernel| {
        let path = format!("::{}", kernel.entry);
        entry
            .as_deref()
            .into_iter()
            .chain([wanted])
            .any(|name| path.ends_with(&format!("::{name}")))
    };
    let named = Vec::from_iter(kernels.iter().filter(is_named));
    if !named.is_empty() || !arguments.is_empty() {
        return named;
    }
    kernels.iter().filter(|kernel| kernel.entry.name.starts_with(&format!("{last}_"))).collect()
}

/// Turns the line table into comments that quote the source.
fn with_source_lines(ptx: &str, root: &Path) -> String {
    let files =
        ptx.lines().filter_map(|line| line.trim().strip_prefix(".file")?.trim().split_once(' '));
    let files: HashMap<_, _> = files
        .map(|(number, name)| {
            let path = root.join(name.trim_matches('"'));
            let name = path.strip_prefix(root).unwrap_or(&path).display().to_string();
            (number, (name, std::fs::read_to_string(path).unwrap_or_default()))
        })
        .collect();
    let quote = |file: &str, number: &str| {
        let (name, source) = files.get(file)?;
        let line = source.lines().nth(number.parse::<usize>().ok()?.checked_sub(1)?)?.trim();
        // What a macro writes has the attribute's line. PTX is ASCII, comments too.
        (!line.starts_with("#["))
            .then(|| format!("{name}:{number}  {line}").replace(|c: char| !c.is_ascii(), "?"))
    };
    let (mut text, mut last) = (String::new(), String::new());
    for line in ptx.lines() {
        let words = Vec::from_iter(line.split_whitespace().take(3));
        match words[..] {
            [".loc", file, number] => {
                let quoted = quote(file, number).filter(|quoted| *quoted != last);
                text.extend(quoted.iter().map(|quoted| format!("\n\t// {quoted}\n")));
                last = quoted.unwrap_or(last);
            }
            [".file", ..] | ["//", "begin" | "end", "inline"] => {}
            _ => text += &format!("{line}\n"),
        }
    }
    text
}
