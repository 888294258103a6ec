//! What is left to do as rustc exits, for a target in which no macro has done it.
//!
//! Such a target may still instantiate a library's generic annotated code, pass it a pointer, or
//! launch one of our own kernels. rustc has loaded this library for it, and so calls this.

use std::io::Write;
use std::process::Command;

use gpu_math_protocol::build::{variables, Report, RustcCommand};

use crate::build_output::{self, Build};
use crate::rebuild;

dtor::declarative::dtor! {
    // SAFETY: rustc has finished, and this touches no thread-local state of its.
    #[dtor(unsafe)]
    fn finish_the_target() {
        if let Err(text) = finish() {
            let _ = std::io::stderr().write_all(text.as_bytes());
            unsafe extern "C" {
                safe fn _exit(status: i32) -> !;
            }
            // `exit` is running already, and may not be called again.
            _exit(1);
        }
    }
}

fn finish() -> Result<(), String> {
    let is_set = |name| std::env::var_os(name).is_some();
    let is_done = build_output::has_started() && !rebuild::has_kernels_to_embed();
    if is_done || !is_set(variables::FOLDER) || is_set(variables::RELINKING) {
        return Ok(());
    }
    // If the device build was rejected, rustc has just reported the same mistake.
    let Build::Compiled(Report { errors, link_files, .. }) = Build::new(variables::WITHOUT_MACROS)
    else {
        return Ok(());
    };
    if !errors.is_empty() {
        return Err(errors.iter().map(|error| format!("error: {}\n\n", error.message)).collect());
    }
    if link_files.is_empty() {
        return Ok(());
    }
    relink(&link_files).map_err(|cause| {
        format!("error: cannot link gpu-math's kernels into the program\n{cause}\n")
    })
}

/// Runs this rustc again, for the program alone. Cargo has its diagnostics and its other files.
fn relink(files: &[String]) -> std::io::Result<()> {
    let Some(own) = RustcCommand::of_this_process()? else { return Ok(()) };
    let kept = own.without(|option, value| match option {
        "--emit" | "--error-format" | "--json" => true,
        "--crate-type" => !RustcCommand::is_program(value),
        _ => false,
    });
    let mut command = Command::new(std::env::current_exe()?);
    command.args(kept.words()).args(files.iter().map(|file| format!("-Clink-arg={file}")));
    // The pipes of cargo's job server do not reach this far.
    command.env(variables::RELINKING, "1").env_remove("CARGO_MAKEFLAGS").env_remove("MAKEFLAGS");
    let output = command.output()?;
    let said = || std::io::Error::other(String::from_utf8_lossy(&output.stderr));
    output.status.success().then_some(()).ok_or_else(said)
}
