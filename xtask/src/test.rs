//! `cargo xtask test`: the plain tests, then the ignored ones whose needs this machine meets.

use std::path::PathBuf;

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::workspace;

/// NVIDIA's wheel of the last ptxas that knows sm_70, our default target.
const PTXAS_WHEEL: &str = "nvidia-cuda-nvcc-cu12==12.9.86";

/// What a test's name can ask for that we do not install, and a command that succeeds if it is here.
const NEEDS: &[(&str, &[&str])] =
    &[("needs_gpu", &["nvidia-smi", "--list-gpus"]), ("needs_nvcc", &["nvcc", "--version"])];

pub fn run() -> Result<()> {
    let shell = workspace::shell()?;
    shell.set_var("PTXAS", ptxas(&shell)?);
    let is_met = |probe: &[&str]| shell.cmd(probe[0]).args(&probe[1..]).output().is_ok();
    let (mut filters, mut unmet) = (vec!["needs_ptxas"], Vec::new());
    for (need, probe) in NEEDS {
        if !is_met(probe) {
            filters.push("--skip");
            unmet.push(*need);
        }
        filters.push(need);
    }

    cmd!(shell, "cargo test --workspace").run()?;
    cmd!(shell, "cargo test --workspace --tests -- --ignored {filters...}").run()?;
    if !unmet.is_empty() {
        eprintln!("not run on this machine: the tests named {}", unmet.join(" or "));
    }
    Ok(())
}

/// The ptxas that `PTXAS` names, or else our own copy, which is installed on first use.
fn ptxas(shell: &Shell) -> Result<PathBuf> {
    if let Some(chosen) = shell.var_os("PTXAS") {
        return Ok(chosen.into());
    }
    let folder = workspace::target_folder(shell)?.join("tools");
    let ptxas = folder.join("nvidia/cuda_nvcc/bin/ptxas");
    if !ptxas.exists() {
        cmd!(
            shell,
            "python3 -m pip install --quiet --no-deps --upgrade --target {folder} {PTXAS_WHEEL}"
        )
        .run()
        .context("cannot install ptxas; install pip, or set PTXAS to the ptxas of CUDA 12")?;
    }
    Ok(ptxas)
}
