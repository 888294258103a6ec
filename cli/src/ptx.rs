//! `cargo gpu-math ptx`

use std::collections::HashMap;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, ensure};

use crate::packages::Selection;
use crate::terminal;

#[derive(clap::Args)]
pub struct Arguments {
    /// The kernel, as in `wave`, `dot::lo` or `app::filters::blur`; by default, all
    kernel: Option<String>,
    #[command(flatten)]
    selection: Selection,
}

pub fn run(Arguments { kernel: wanted, selection }: &Arguments) -> Result<ExitCode> {
    let compiled = selection.compile()?;
    let is_clean = compiled.report_errors();
    // An instance `dot::lo` is the entry `dot_lo`.
    let is_wanted = |path: &str| {
        wanted.as_ref().is_none_or(|wanted| {
            let instance =
                wanted.rsplit_once("::").map(|(kernel, name)| format!("{kernel}_{name}"));
            instance
                .iter()
                .chain([wanted])
                .any(|name| path == name || path.ends_with(&format!("::{name}")))
        })
    };
    let chosen = Vec::from_iter(
        compiled.kernels.iter().filter(|kernel| is_wanted(&kernel.entry.to_string())),
    );
    let names = Vec::from_iter(compiled.kernels.iter().map(|kernel| format!("`{}`", kernel.entry)));
    ensure!(!is_clean || !names.is_empty(), "there is no `#[kernel]` here");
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

/// Turns the line table into comments that quote the source, and drops the rest of it.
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
    let (mut text, mut last, mut is_in_section) = (String::new(), String::new(), false);
    for line in ptx.lines() {
        let words = Vec::from_iter(line.split_whitespace().take(3));
        match words[..] {
            [".section", ..] => is_in_section = true,
            _ if is_in_section => is_in_section = !line.ends_with('}'),
            [".loc", file, number] => {
                let quoted = quote(file, number).filter(|quoted| *quoted != last);
                text.extend(quoted.iter().map(|quoted| format!("\n\t// {quoted}\n")));
                last = quoted.unwrap_or(last);
            }
            [".file", ..] | ["//", "begin" | "end", "inline"] => {}
            [label] if label.starts_with("$L__tmp") || label.starts_with("$L__func_") => {}
            _ => text += &format!("{}\n", line.strip_suffix(", debug").unwrap_or(line)),
        }
    }
    text
}
