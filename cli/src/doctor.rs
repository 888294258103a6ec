//! `cargo gpu-math doctor`. Each line comes from the function that the real work calls.

use std::fmt::Display;
use std::process::ExitCode;

use anyhow::Result;
use clap_cargo::style::{ERROR, GOOD, WARN};
use gpu_math::{Device, Error};
use gpu_math_compiler::Error::{NoLlvm, UnusableLlvm};
use gpu_math_compiler::{Toolchain, libdevice};
use gpu_math_migrate::Clang;

use crate::terminal;

/// Fails only for what is broken, or needed to make PTX.
pub fn run() -> Result<ExitCode> {
    let toolchain = Toolchain::find();
    match &toolchain {
        Ok(found) => {
            ok("toolchain", format_args!("{} for {}", found.version, found.host));
            ok("LLVM", format_args!("{} at {}", found.llvm_version, found.llvm.display()));
        }
        Err(error @ (NoLlvm { .. } | UnusableLlvm { .. })) => broken("LLVM", error),
        Err(error) => broken("toolchain", error),
    }
    let has_working_gpus = gpus();
    match Clang::find() {
        Ok(clang) => ok("clang", clang.program().display()),
        Err(error) => missing("clang", format_args!("only `migrate` needs it: {error}")),
    }
    match libdevice() {
        Ok(path) => ok("libdevice", path.display()),
        Err(error) => missing("libdevice", error),
    }
    Ok(terminal::exit_code(toolchain.is_ok() && has_working_gpus))
}

/// Says whether all that is there works.
fn gpus() -> bool {
    match Device::driver_version().and_then(|version| Ok((version, Device::cuda_count()?))) {
        Err(error @ Error::NoDriver) => missing("driver", error),
        Err(error) => {
            broken(
                "driver",
                format_args!(
                    "{error}; `nvidia-smi` may say why, and after an update a restart is needed"
                ),
            );
            return false;
        }
        Ok(((major, minor), count)) => {
            ok("driver", format_args!("supports CUDA {major}.{minor}"));
            if count == 0 {
                missing(
                    "GPU",
                    "the driver sees none, so kernels run on the CPU; check CUDA_VISIBLE_DEVICES",
                );
            }
            let open = |ordinal| {
                Device::cuda(ordinal)
                    .inspect(|gpu| ok("GPU", gpu))
                    .inspect_err(|error| broken("GPU", error))
            };
            return (0..count).map(open).filter(Result::is_err).count() == 0;
        }
    }
    true
}

fn ok(subject: &str, detail: impl Display) {
    anstream::println!("{GOOD}     ok{GOOD:#}  {subject:<10} {detail}");
}

fn missing(subject: &str, detail: impl Display) {
    anstream::println!("{WARN}missing{WARN:#}  {subject:<10} {detail}");
}

fn broken(subject: &str, detail: impl Display) {
    anstream::println!("{ERROR} broken{ERROR:#}  {subject:<10} {detail}");
}
