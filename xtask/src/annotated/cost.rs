//! `cargo xtask annotation-cost`: what `#[gpu_math]` adds to build times and to integer code.

use std::path::Path;

use anyhow::{Result, ensure};
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use toml::Table;

use super::{Workbench, chosen};

const OPTIONS: [&str; 3] = [r#"rounding = "rn""#, r#"rounding = "rz""#, r#"rounding = "rz", ftz"#];
const REPEATS: usize = 3;
const TERMS: usize = 3000;

pub fn run(names: &[String]) -> Result<()> {
    let bench = Workbench::new()?;
    println!("CPU seconds for a debug build of one crate, the least of {REPEATS}");
    println!("{:<12} {:>5} {:>13} {:>13} {:>13}", "", "plain", "rn", "rz", "rz, ftz");
    for (name, version) in chosen(names)? {
        let original = bench.download(name, version)?;
        row(name, |options| build_time(&bench, &bench.copy(&original, options)?.0))?;
    }
    row(&format!("{TERMS} terms"), |options| {
        let terms = Vec::from_iter((0..TERMS).map(|index| format!("x[{}]", index % 8))).join(" + ");
        let source = format!("{} pub fn sum(x: [f32; 8]) -> f32 {{ {terms} }}", attribute(options));
        build_time(&bench, &bench.package("lib.rs", &source, Table::new())?)
    })?;

    println!("\nCPU seconds to run integer code, built for release");
    let mut answers = Vec::new();
    row("integers", |options| {
        let source = format!("{}\n{}", attribute(options), include_str!("integers.rs"));
        let package = bench.package("main.rs", &source, Table::new())?;
        bench.cargo(&package, "build").arg("--release").run()?;
        least_time(|| {
            answers.push(bench.shell.cmd(bench.folder.join("target/release/generated")).read()?);
            Ok(())
        })
    })?;
    answers.dedup();
    ensure!(answers.len() == 1, "the integer programs disagree: {answers:?}");
    Ok(())
}

fn attribute(options: Option<&str>) -> String {
    options.map(|options| format!("#[gpu_math::gpu_math({options})]")).unwrap_or_default()
}

fn row(name: &str, mut measure: impl FnMut(Option<&str>) -> Result<f64>) -> Result<()> {
    let plain = measure(None)?;
    let mut row = format!("{name:<12} {plain:>5.2}");
    for options in OPTIONS {
        let time = measure(Some(options))?;
        row += &format!(" {time:>5.2} ({:>4.2}x)", time / plain);
    }
    println!("{row}");
    Ok(())
}

/// The time to build a library again, once its dependencies are built.
fn build_time(bench: &Workbench, package: &Path) -> Result<f64> {
    let build = || bench.cargo(package, "build").env("RUSTFLAGS", "--cap-lints=allow").run();
    build()?;
    let root = package.join("src/lib.rs");
    least_time(|| {
        bench.shell.write_file(&root, bench.shell.read_file(&root)?)?;
        Ok(build()?)
    })
}

/// The least CPU time of the processes that `task` runs. Other load changes it less than wall time.
fn least_time(mut task: impl FnMut() -> Result<()>) -> Result<f64> {
    let spent = || {
        let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
        anyhow::Ok((usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6)
    };
    let mut least = f64::INFINITY;
    for _ in 0..REPEATS {
        let before = spent()?;
        task()?;
        least = least.min(spent()? - before);
    }
    Ok(least)
}
