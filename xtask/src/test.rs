//! `cargo xtask test`: the plain tests, then the ignored ones whose needs this machine meets.

use std::path::PathBuf;

use anyhow::{Context, Result};
use gpu_math_migrate::Clang;
use xshell::{Shell, cmd};

use crate::workspace;

/// NVIDIA's wheel of the last ptxas that knows sm_70, our default target.
const PTXAS_WHEEL: &str = "nvidia-cuda-nvcc-cu12==12.9.86";

/// What `needs_large_gpu` asks for.
const LARGE_GPU_MIB: u32 = 36_000;

pub fn run() -> Result<()> {
    let shell = workspace::shell()?;
    let (ptxas, clang) = (ptxas(&shell), clang(&shell));
    for (variable, tool) in [("PTXAS", &ptxas), ("CLANG", &clang)] {
        tool.iter().for_each(|tool| shell.set_var(variable, tool));
    }
    let query = "--query-gpu=memory.total";
    let memory = cmd!(shell, "nvidia-smi --id=0 {query} --format=csv,noheader,nounits");
    let memory = memory.quiet().ignore_stderr().read().ok();
    let mebibytes = memory.as_ref().and_then(|text| text.trim().parse().ok()).unwrap_or(0);
    let needs = [
        ("needs_ptxas", ptxas.is_ok()),
        ("needs_clang", clang.is_ok()),
        ("needs_nvcc", cmd!(shell, "nvcc --version").quiet().output().is_ok()),
        ("needs_gpu", memory.is_some()),
        ("needs_large_gpu", LARGE_GPU_MIB <= mebibytes),
    ];
    let unmet: Vec<_> = needs.iter().filter(|(_, is_met)| !is_met).map(|(need, _)| *need).collect();
    let skips = unmet.iter().flat_map(|need| ["--skip", need]);

    cmd!(shell, "cargo test --workspace").run()?;
    // Alone it has no `std`, so it takes the paths that have no fma, and roots from libm.
    cmd!(shell, "cargo test --package gpu-math-intrinsics --lib").run()?;
    // A leak test reads the GPU's free memory.
    let alone = memory.map(|_| "--test-threads=1");
    cmd!(shell, "cargo test --workspace --tests -- --ignored needs_ {skips...} {alone...}")
        .run()?;
    if !unmet.is_empty() {
        eprintln!("not run on this machine: the tests named {}", unmet.join(" or "));
    }
    ptxas.and(clang).map(drop)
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

/// The clang that `migrate` would use, or else our own from conda-forge, which is installed on first use.
fn clang(shell: &Shell) -> Result<PathBuf> {
    let found = Clang::find();
    if found.is_ok() || shell.var_os("CLANG").is_some() {
        return Ok(found?.program().into());
    }
    let folder = workspace::target_folder(shell)?.join("tools/clang");
    let own = folder.join("bin/clang-19");
    if own.exists() {
        return Ok(own);
    }
    let installs = |conda: &&str| {
        let channel = ["--override-channels", "--channel", "conda-forge"];
        cmd!(shell, "{conda} create --quiet --yes --prefix {folder} {channel...} clang-19")
            .run()
            .is_ok()
    };
    ["micromamba", "mamba", "conda"].into_iter().find(installs).map(|_| own).context(
        "cannot install clang without micromamba or conda; install clang 16 or later, \
         as with `apt-get install clang-19`",
    )
}
