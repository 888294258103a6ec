//! Runs ptxas and nvcc.

use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use libloading::Library;

/// Assembles `ptx` for `architecture`, such as `sm_70`, and returns the cubin. A warning is an error.
///
/// It uses the ptxas that `PTXAS` names, as `cargo xtask test` sets it, or else the one on the path.
pub fn assemble(ptx: &str, architecture: &str) -> Result<Vec<u8>> {
    assemble_with(ptx, architecture, &[])
}

/// [`assemble`], with more flags for ptxas.
pub fn assemble_with(ptx: &str, architecture: &str, flags: &[&str]) -> Result<Vec<u8>> {
    let mut ptxas = Command::new(env::var_os("PTXAS").unwrap_or("ptxas".into()));
    ptxas.args(["--warning-as-error", "--suppress-stack-size-warning", "-arch", architecture]);
    ptxas.args(flags);
    translate(ptxas, "kernel.ptx", ptx)
}

/// Compiles CUDA C++ for `architecture` with the nvcc on the path, and returns the cubin.
pub fn compile_cuda(source: &str, architecture: &str, flags: &[&str]) -> Result<Vec<u8>> {
    let mut nvcc = Command::new("nvcc");
    nvcc.args(["-cubin", "-arch", architecture]).args(flags);
    translate(nvcc, "kernel.cu", source)
}

/// Compiles CUDA C++ with host code for this machine's GPU, and loads it as a shared library.
///
/// # Safety
/// Loading it runs its constructors.
pub unsafe fn compile_library(source: &str) -> Result<Library> {
    let mut nvcc = Command::new("nvcc");
    nvcc.args(["-O3", "-shared", "-Xcompiler=-fPIC", "-arch=native"]);
    let file = tempfile::NamedTempFile::new()?;
    fs::write(&file, translate(nvcc, "library.cu", source)?)?;
    // SAFETY: the caller's promise.
    Ok(unsafe { Library::new(file.path()) }?)
}

fn translate(mut tool: Command, file_name: &str, source: &str) -> Result<Vec<u8>> {
    let folder = tempfile::tempdir()?;
    let (input, output) = (folder.path().join(file_name), folder.path().join("output"));
    fs::write(&input, source)?;
    let name = tool.get_program().display().to_string();
    let run = tool.arg(input).arg("-o").arg(&output).output();
    let run = run.with_context(|| format!("cannot run {name}"))?;
    ensure!(run.status.success(), "{name} failed:\n{}", String::from_utf8_lossy(&run.stderr));
    Ok(fs::read(output)?)
}

#[cfg(test)]
mod needs_ptxas {
    use super::assemble;

    fn kernel(body: &str) -> String {
        format!(
            ".version 6.0\n.target sm_70\n.address_size 64\n.entry k() {{ .reg .f64 x; {body} ret; }}"
        )
    }

    #[test]
    #[ignore = "needs ptxas"]
    fn only_valid_ptx_assembles() {
        let cubin = assemble(&kernel("add.rz.f64 x, x, x;"), "sm_70").unwrap();
        assert!(cubin.starts_with(b"\x7fELF"));
        let error = assemble(&kernel("add.rz.ftz.f64 x, x, x;"), "sm_70").unwrap_err();
        assert!(error.to_string().contains(".ftz"), "{error}");
    }
}
