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

        let cost = cargo(&self.0, "build")?;
        let run = Command::new(self.0.path("target/debug/wave")).status()?;
        ensure!(run.success(), "the program failed");
        Ok(cost)
    }
}

/// The CPU seconds of `cargo COMMAND`, and the megabytes of its largest process.
fn cargo(folder: &Folder, command: &str) -> Result<[f64; 2]> {
    let mut cargo = folder.command("cargo", &format!("{command} --quiet --offline --jobs=2"));
    for (name, _) in env::vars_os() {
        if name.as_encoded_bytes().starts_with(b"CARGO_PROFILE_") {
            cargo.env_remove(name);
        }
    }
    let child = cargo.stdin(Stdio::null()).spawn();
    let usage = child.context("cannot run cargo")?.wait4()?;
    ensure!(usage.status.success(), "`cargo {command}` failed");
    Ok([(usage.rusage.utime + usage.rusage.stime).as_secs_f64(), usage.rusage.maxrss as f64 / 1e6])
}

/// The CPU seconds of `cargo check`, after an edit to a kernel that calls a large generic library.
fn check_with_nalgebra() -> Result<f64> {
    let folder = Folder::empty();
    folder.package("turn", "nalgebra = \"0.35\"\n").write("src/lib.rs", "");
    ensure!(folder.command("cargo", "fetch --quiet").status()?.success(), "cannot fetch nalgebra");
    let mut edits = 0;
    timing::median(|| {
        edits += 1;
        let source = format!(
            "use gpu_math::prelude::*;
            use nalgebra::{{Matrix3, Vector3}};

            #[kernel]
            pub fn turn(x: &[[f32; 3]], y: &mut Disjoint<f32>) {{
                let m = Matrix3::new(1.0, 2.0, 3.0, 4.0, 5.0, 6.5, 7.0, 8.0, 9.0);
                for (i, y) in y.owned() {{
                    let v = m.try_inverse().unwrap_or(m) * Vector3::from(x[i]);
                    *y = v.cross(&Vector3::x()).dot(&v).sin() + {edits}.0;
                }}
            }}"
        );
        Ok(cargo(folder.write("src/lib.rs", &source), "check")?[0])
    })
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
    let with_nalgebra = "nalgebra, checked after an edit";
    if report.wants(with_nalgebra) {
        seconds.push(row(with_nalgebra, check_with_nalgebra()?, 2.5, "the goal"));
    }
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
