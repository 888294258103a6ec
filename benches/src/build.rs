//! How long a user's crate takes to build, for debugging and with two jobs.

use std::env;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use gpu_math_test_project::Folder;
use wait4::Wait4;

use crate::report::{Report, Row, Table, Unit};
use crate::timing;

/// Whether this machine has the source that the suite builds.
pub fn check() -> Result<()> {
    let lock = Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../Cargo.lock"));
    ensure!(lock.exists(), "the project's source is not on this machine");
    Ok(())
}

/// A crate outside the workspace, and how many times it has been edited.
struct Program(Folder, u32);

impl Program {
    fn new() -> Self {
        let folder = Folder::empty();
        folder.package("wave", "");
        Self(folder, 0)
    }

    /// Builds `kernels` of `wave`, each with a new constant. Gives CPU seconds, and the megabytes of the
    /// largest process.
    fn build(&mut self, kernels: u32) -> Result<[f64; 2]> {
        let (mut source, mut uses) = (String::from("use gpu_math::prelude::*;"), String::new());
        for number in 0..kernels {
            self.1 += 1;
            source += &format!(
                r#"
                #[kernel]
                #[gpu_math(rounding = "rz", ftz)]
                fn wave{number}(a: f32, x: &[f32], y: &mut Disjoint<f32>) {{
                    for (i, y) in y.owned() {{ *y = a * x[i].sin() + *y + {}.0; }}
                }}"#,
                self.1
            );
            uses += &format!(
                "wave{number}::launch(&device, Grid::cover(2), 2.0, &x, &mut y)?;
                assert!(!wave{number}::PTX.is_empty());"
            );
        }
        source += &format!(
            "fn main() -> Result<(), gpu_math::Error> {{
                let device = Device::best()?;
                let (x, mut y) = (device.upload(&[0.5f32, 1.5])?, device.zeros(2)?);
                {uses}
                Ok(())
            }}"
        );
        self.0.write("src/main.rs", &source);

        let mut cargo = self.0.command("cargo", "build --quiet --offline --jobs=2");
        for (name, _) in env::vars_os() {
            if name.as_encoded_bytes().starts_with(b"CARGO_PROFILE_") {
                cargo.env_remove(name);
            }
        }
        let child = cargo.stdin(Stdio::null()).spawn();
        let usage = child.context("cannot run cargo")?.wait4()?;
        ensure!(usage.status.success(), "the build failed");
        let run = Command::new(self.0.path("target/debug/wave")).status()?;
        ensure!(run.success(), "the program failed");
        Ok([
            (usage.rusage.utime + usage.rusage.stime).as_secs_f64(),
            usage.rusage.maxrss as f64 / 1e6,
        ])
    }
}

pub fn run(report: &mut Report) -> Result<()> {
    check()?;
    let mut program = Program::new();
    let row = |name: &str, ours, peer, peer_name: &str| {
        let (name, peer_name) = (name.into(), peer_name.into());
        Row { name, ours, peer, peer_name, target: Some(1.0), differs: false }
    };
    let [cold, _] = program.build(1)?;
    let edit = timing::median(|| Ok(program.build(1)?[0]))?;
    let mut seconds = vec![
        row("wave, cold", cold, 60.0, "the goal: 30 s on 2 cores"),
        row("wave, after an edit", edit, 1.0, "the goal"),
    ];
    let mut megabytes = Vec::new();
    if report.wants("200 kernels") {
        let (few, many) = (program.build(20)?, program.build(200)?);
        for (index, rows) in [&mut seconds, &mut megabytes].into_iter().enumerate() {
            rows.push(row("200 kernels", many[index], 10.0 * few[index], "ten times 20 kernels"));
        }
    }
    report.add(Table::new("Build time", Unit::Cost("CPU seconds"), seconds));
    report.add(Table::new("Build memory", Unit::Cost("megabytes"), megabytes));
    Ok(())
}
