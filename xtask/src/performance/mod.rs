//! `cargo xtask performance`: puts the benchmark's figures into the manual's data file, and writes
//! the page's tables and chart from that.

mod chart;
mod summary;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::workspace;

const DATA: &str = "docs/performance.csv";
const PAGE: &str = "docs/performance.md";
const CHART: &str = "docs/performance.svg";
/// The rest of the page is generated.
const MARKER: &str = "<!-- `cargo xtask performance` writes what follows. -->\n";

/// A line of the data file. Those of one benchmark are together.
#[derive(Deserialize, Serialize)]
struct Figure {
    #[serde(default)]
    benchmark: String,
    #[serde(default)]
    unit: String,
    #[serde(default)]
    hardware: String,
    name: String,
    ours: f64,
    peer: f64,
    ratio: f64,
    target: Option<f64>,
    peer_name: String,
    #[serde(default, skip_serializing)]
    differs: bool,
}

/// What `bench.json` holds. Its rows leave the first three fields of a [`Figure`] to their table.
#[derive(Deserialize)]
struct Run {
    tables: Vec<Table>,
}

#[derive(Deserialize)]
struct Table {
    title: String,
    unit: String,
    hardware: String,
    rows: Vec<Figure>,
}

fn by_benchmark(figures: &[Figure]) -> impl Iterator<Item = &[Figure]> + Clone {
    figures.chunk_by(|one, next| one.benchmark == next.benchmark)
}

pub fn run(files: &[PathBuf]) -> Result<()> {
    let shell = workspace::shell()?;
    let data = shell.current_dir().join(DATA);
    let mut figures = csv::Reader::from_path(&data)?.deserialize().collect::<Result<_, _>>()?;
    for file in files {
        add_run(&mut figures, file).with_context(|| format!("cannot use {}", file.display()))?;
    }
    let mut writer = csv::Writer::from_path(data)?;
    figures.iter().try_for_each(|figure| writer.serialize(figure))?;
    writer.flush()?;

    let page = shell.read_file(PAGE)?;
    let (prose, _) = page.split_once(MARKER).with_context(|| format!("{PAGE} lacks {MARKER}"))?;
    shell.write_file(CHART, chart::chart(&figures)?)?;
    Ok(shell.write_file(PAGE, format!("{prose}{MARKER}{}", summary::tables(&figures)?))?)
}

/// A new row replaces the one with its name. A benchmark that has moved to other hardware loses all
/// its old rows, so that none mixes two machines.
fn add_run(figures: &mut Vec<Figure>, file: &Path) -> Result<()> {
    for Table { title, unit, hardware, rows } in
        serde_json::from_slice::<Run>(&fs::read(file)?)?.tables
    {
        ensure!(rows.iter().all(|row| !row.differs), "`{title}` has wrong results");
        let start = figures.iter().position(|old| old.benchmark == title).unwrap_or(figures.len());
        let mut kept = Vec::from_iter(figures.extract_if(.., |old| old.benchmark == title));
        kept.retain(|old| old.hardware == hardware);
        for row in rows {
            let (benchmark, unit, hardware) = (title.clone(), unit.clone(), hardware.clone());
            let [ours, peer, ratio] = [row.ours, row.peer, row.ratio].map(four_digits);
            let new = Figure { benchmark, unit, hardware, ours, peer, ratio, ..row };
            match kept.iter_mut().find(|old| old.name == new.name) {
                Some(old) => *old = new,
                None => kept.push(new),
            }
        }
        figures.splice(start..start, kept);
    }
    Ok(())
}

fn four_digits(x: f64) -> f64 {
    format!("{x:.3e}").parse().expect("Rust reads every float that it prints")
}
