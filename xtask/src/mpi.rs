//! `cargo xtask mpi`: runs `examples/mpi` under a real `mpirun`, with each number of ranks from 1 to 4.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use xshell::cmd;

use crate::{conda, workspace};

pub fn run() -> Result<()> {
    let shell = workspace::shell()?;
    let (mpich, clang) = (conda::install(&shell, "mpich")?, conda::install(&shell, "libclang")?);
    // The `mpi` crate asks this wrapper for its flags, and reads the headers with libclang.
    shell.set_var("MPICC", mpich.join("bin/mpicc"));
    shell.set_var("MPICH_CC", "cc");
    shell.set_var("LIBCLANG_PATH", clang.join("lib"));
    shell.set_var(
        "BINDGEN_EXTRA_CLANG_ARGS",
        format!("-I{}", cmd!(shell, "cc -print-file-name=include").read()?),
    );
    let target = workspace::target_folder(&shell)?;
    cmd!(shell, "cargo build --manifest-path examples/mpi/Cargo.toml --target-dir {target}")
        .run()?;

    shell.set_var("LD_LIBRARY_PATH", mpich.join("lib"));
    let (mpirun, program) = (mpich.join("bin/mpirun"), target.join("debug/exact-sum-over-mpi"));
    let [mut exact, mut plain] = [BTreeSet::new(), BTreeSet::new()];
    for ranks in ["1", "2", "3", "4"] {
        let printed = cmd!(shell, "{mpirun} -n {ranks} {program}").read()?;
        println!("{ranks} ranks: {}", printed.replace('\n', ", "));
        let line = |start| printed.lines().find(|line| line.starts_with(start)).map(str::to_owned);
        exact.extend(line("exact"));
        plain.extend(line("plain"));
    }
    ensure!(exact.len() == 1, "the exact sums differ");
    ensure!(plain.len() > 1, "the plain sums agree too, so these terms show nothing");
    Ok(())
}
