//! `cargo xtask annotation-cost`: what `#[gpu_math]` adds to build times and to integer code.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use toml::Table;

use super::{Workbench, chosen};

/// Each column's name, and its options.
const VARIANTS: [(&str, Option<&str>); 4] = [
    ("plain", None),
    ("rn", Some(r#"rounding = "rn""#)),
    ("rz", Some(r#"rounding = "rz""#)),
    ("rz-ftz", Some(r#"rounding = "rz", ftz"#)),
];
const INTEGER_PROGRAMS: [(&str, &str); 5] = [
    ("distance", include_str!("integers/distance.rs")),
    ("limbs", include_str!("integers/limbs.rs")),
    ("matrix", include_str!("integers/matrix.rs")),
    ("primes", include_str!("integers/primes.rs")),
    ("stencil", include_str!("integers/stencil.rs")),
];
const ROUNDS: usize = 9;
const TERMS: usize = 3000;

pub fn run(names: &[String]) -> Result<()> {
    let bench = Workbench::new()?;
    let rebuild = |package: &PathBuf| {
        let root = package.join("src/lib.rs");
        bench.shell.write_file(&root, bench.shell.read_file(&root)?)?;
        Ok(bench.cargo(package, "build").env("RUSTFLAGS", "--cap-lints=allow").run()?)
    };
    heading("a debug build of one crate");
    for (name, version) in chosen(names)? {
        let original = bench.download(name, version)?;
        row(name, |variant, options| Ok(bench.copy(&original, variant, options)?.0), rebuild)?;
    }
    let terms = Vec::from_iter((0..TERMS).map(|index| format!("x[{}]", index % 8))).join(" + ");
    let sum = format!("pub fn sum(x: [f32; 8]) -> f32 {{ {terms} }}");
    let library = |variant: &str, options: Option<&str>| {
        bench.package(variant, "lib.rs", &annotated(&sum, options), Table::new())
    };
    row(&format!("{TERMS} terms"), library, rebuild)?;

    heading("a run of integer code, built for release");
    for (name, source) in INTEGER_PROGRAMS {
        let program = |variant: &str, options: Option<&str>| {
            let source = annotated(source, options);
            let package = bench.package(variant, "main.rs", &source, Table::new())?;
            bench.cargo(&package, "build").arg("--release").run()?;
            Ok(bench.folder.join("target/release").join(variant))
        };
        let mut answers = Vec::new();
        row(name, program, |program| {
            answers.push(bench.shell.cmd(program).read()?);
            Ok(())
        })?;
        answers.dedup();
        ensure!(answers.len() == 1, "the builds of `{name}` disagree: {answers:?}");
    }
    Ok(())
}

fn annotated(source: &str, options: Option<&str>) -> String {
    let attribute = options.map(|options| format!("#[gpu_math::gpu_math({options})]"));
    format!("{}\n{source}", attribute.unwrap_or_default())
}

fn heading(subject: &str) {
    let [plain, others @ ..] = VARIANTS.map(|(name, _)| name);
    println!("\nCPU seconds for {subject}, and ratios to them: medians of {ROUNDS} rounds");
    println!("{:<12} {plain:>5}{}", "", others.map(|name| format!(" {name:>7}")).concat());
}

/// Times `task` on what `prepare` makes of each variant. They take turns, so that a slow spell of
/// the machine touches them alike.
fn row(
    name: &str,
    prepare: impl Fn(&str, Option<&str>) -> Result<PathBuf>,
    mut task: impl FnMut(&PathBuf) -> Result<()>,
) -> Result<()> {
    let subjects = VARIANTS.iter().map(|&(variant, options)| prepare(variant, options));
    let subjects: Vec<_> = subjects.collect::<Result<_>>()?;
    let mut rounds = [[0.0; VARIANTS.len()]; ROUNDS];
    for round in &mut rounds {
        for (subject, time) in subjects.iter().zip(round) {
            let before = cpu_seconds_of_children()?;
            task(subject)?;
            *time = cpu_seconds_of_children()? - before;
        }
    }
    print!("{name:<12} {:>5.2}", median(rounds.map(|times| times[0])));
    for variant in 1..VARIANTS.len() {
        print!(" {:>6.2}x", median(rounds.map(|times| times[variant] / times[0])));
    }
    println!();
    Ok(())
}

fn median(mut values: [f64; ROUNDS]) -> f64 {
    values.sort_by(f64::total_cmp);
    values[ROUNDS / 2]
}

/// Other load changes this less than wall time.
fn cpu_seconds_of_children() -> Result<f64> {
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
    Ok((usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6)
}
