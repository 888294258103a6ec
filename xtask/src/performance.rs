//! `cargo xtask performance`: puts the benchmark's figures into the manual, as tables and a chart.

use std::fmt::Write;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::workspace;

const PAGE: &str = "docs/performance.md";
const CHART: &str = "docs/performance.svg";
/// The rest of the page is generated.
const MARKER: &str = "<!-- `cargo xtask performance` writes what follows. -->\n";
const HEADING: &str = "\n### ";
/// The tables whose rows are in the chart.
const CHARTED: [&str; 2] = ["Kernels", "Directed arithmetic, in registers"];

#[derive(Deserialize)]
struct Run {
    tables: Vec<Table>,
}

#[derive(Deserialize)]
struct Table {
    title: String,
    unit: String,
    hardware: String,
    mean_target: Option<f64>,
    rows: Vec<Row>,
}

#[derive(Deserialize)]
struct Row {
    name: String,
    ours: f64,
    peer: f64,
    peer_name: String,
    ratio: f64,
    target: Option<f64>,
    differs: bool,
}

/// A later file's rows replace an earlier one's. A table that no file has stays on the page.
pub fn run(files: &[PathBuf]) -> Result<()> {
    let mut tables: Vec<Table> = Vec::new();
    for file in files {
        let read = || Ok::<Run, anyhow::Error>(serde_json::from_slice(&fs::read(file)?)?);
        for table in read().with_context(|| format!("cannot read {}", file.display()))?.tables {
            let is_right = table.rows.iter().all(|row| !row.differs);
            ensure!(is_right, "`{}` in {} has wrong results", table.title, file.display());
            match tables.iter_mut().find(|earlier| earlier.title == table.title) {
                Some(earlier) => earlier.update(table)?,
                None => tables.push(table),
            }
        }
    }
    let shell = workspace::shell()?;
    let page = shell.read_file(PAGE)?;
    let (prose, old) = page.split_once(MARKER).with_context(|| format!("{PAGE} lacks {MARKER}"))?;
    if CHARTED.iter().all(|title| tables.iter().any(|table| table.title == *title)) {
        shell.write_file(CHART, chart(&tables)?)?;
    }
    Ok(shell.write_file(PAGE, format!("{prose}{MARKER}{}", sections(old, &tables)?))?)
}

/// The `old` sections, with each table in the place of its title, or else at the end.
fn sections(old: &str, tables: &[Table]) -> Result<String> {
    let mut sections =
        Vec::from_iter(old.split(HEADING).skip(1).map(|it| format!("{HEADING}{it}")));
    for table in tables {
        let heading = format!("{HEADING}{}\n", table.title);
        match sections.iter_mut().find(|section| section.starts_with(&heading)) {
            Some(section) => *section = markdown(table)?,
            None => sections.push(markdown(table)?),
        }
    }
    Ok(sections.concat())
}

impl Table {
    fn update(&mut self, newer: Self) -> Result<()> {
        ensure!(self.hardware == newer.hardware, "`{}` was timed on two machines", self.title);
        for row in newer.rows {
            let is_same = |old: &&mut Row| old.name == row.name && old.target == row.target;
            match self.rows.iter_mut().find(is_same) {
                Some(old) => *old = row,
                None => self.rows.push(row),
            }
        }
        Ok(())
    }
}

fn is_missed(ratio: f64, target: Option<f64>) -> bool {
    target.is_some_and(|target| ratio < target)
}

fn markdown(Table { title, unit, hardware, mean_target, rows }: &Table) -> Result<String> {
    let figure = |x: f64| format!("{x:.*}", (2.0 - x.log10().floor()).clamp(0.0, 4.0) as usize);
    let verdict = |ratio: f64, target: Option<f64>| {
        let mark = if is_missed(ratio, target) { ", **missed**" } else { "" };
        format!("{ratio:.2} | {}{mark}", target.map_or(String::new(), |x| format!("{x:.2}")))
    };
    let mut text = format!("{HEADING}{title}\n\nIn {unit}, on {hardware}.\n\n");
    text += "| | ours | peer | ratio | target | the peer |\n|---|--:|--:|--:|---|---|\n";
    for Row { name, ours, peer, peer_name, ratio, target, .. } in rows {
        let (ours, peer, verdict) = (figure(*ours), figure(*peer), verdict(*ratio, *target));
        let quote = if peer_name.contains('(') { "`" } else { "" };
        writeln!(text, "| {name} | {ours} | {peer} | {verdict} | {quote}{peer_name}{quote} |")?;
    }
    if mean_target.is_some() {
        let mean = (rows.iter().map(|row| row.ratio.ln()).sum::<f64>() / rows.len() as f64).exp();
        writeln!(text, "| geometric mean | | | {} | |", verdict(mean, *mean_target))?;
    }
    Ok(text)
}

/// A bar for each ratio, with a tick at its target.
fn chart(tables: &[Table]) -> Result<String> {
    let tables = tables.iter().filter(|table| CHARTED.contains(&&*table.title));
    let ratios = tables.clone().flat_map(|table| &table.rows).map(|row| row.ratio);
    let scale = 440.0 / ratios.fold(2.0, f64::max);
    let (x, mut y, mut body) = (|ratio: f64| (190.0 + scale * ratio).round(), 20, String::new());
    let escape = |text: &str| text.replace('&', "&amp;").replace('<', "&lt;");
    for table in tables {
        y += 28;
        writeln!(
            body,
            r#"<text x="10" y="{y}" font-weight="bold">{}</text>"#,
            escape(&table.title)
        )?;
        for &Row { ref name, ratio, target, .. } in &table.rows {
            y += 16;
            let colour = if is_missed(ratio, target) { "#d55e00" } else { "#0072b2" };
            let (top, width, end) =
                (y - 10, x(ratio) - x(0.0), x(target.unwrap_or(0.0).max(ratio).max(1.0)) + 6.0);
            writeln!(body, r#"<text x="184" y="{y}" text-anchor="end">{}</text>"#, escape(name))?;
            writeln!(
                body,
                r#"<rect x="190" y="{top}" width="{width}" height="12" fill="{colour}"/>"#
            )?;
            writeln!(body, r#"<text x="{end}" y="{y}">{ratio:.2}</text>"#)?;
            if let Some(target) = target {
                writeln!(
                    body,
                    r#"<rect x="{}" y="{top}" width="2" height="12"/>"#,
                    x(target) - 1.0
                )?;
            }
        }
    }
    let (one, height) = (x(1.0), y + 14);
    Ok(format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="680" height="{height}" font-family="sans-serif" font-size="12">
<rect width="100%" height="100%" fill="white"/>
<text x="10" y="20">Speed as a multiple of CUDA C's (dashed). A black tick is the target, and orange misses it.</text>
{body}<path d="M{one} 54V{y}" stroke="grey" stroke-dasharray="3"/>
</svg>
"#
    ))
}
