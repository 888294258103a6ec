//! `cargo gpu-math header`

use std::process::ExitCode;

use anyhow::{Result, ensure};

use crate::packages::Selection;

pub fn run(selection: &Selection) -> Result<ExitCode> {
    let compiled = selection.compile()?;
    if !compiled.report_errors() {
        return Ok(ExitCode::FAILURE);
    }
    ensure!(!compiled.kernels.is_empty(), "no kernel is defined or launched here");
    let kernels = compiled.kernels.iter().map(|it| (&*it.entry.module, &*it.entry.name, &*it.ptx));
    anstream::print!("{}", gpu_math_migrate::c_header(kernels));
    Ok(ExitCode::SUCCESS)
}
