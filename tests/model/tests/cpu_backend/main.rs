//! What must not hang a CPU launch or end the process. These tests change or fork the process, so they
//! have a program of their own.

#![cfg(target_os = "linux")]

use std::process::{Command, Output};
use std::sync::mpsc;
use std::time::Duration;

use gpu_math::{Device, Error};

#[cfg(target_arch = "x86_64")]
mod float_mode;
mod panics;
mod process;
mod spinning;
mod stacks;

type Outcome = anyhow::Result<()>;

/// Runs `test` with four workers on any machine, and fails in place of hanging.
fn on_four_workers(test: impl FnOnce(&Device) -> Outcome + Send + 'static) -> Outcome {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(4).build()?;
    let (sender, outcome) = mpsc::channel();
    std::thread::spawn(move || {
        let outcome = pool.install(|| test(&Device::cpu()));
        assert!(pool.broadcast(|_| std::thread::panicking()) == [false; 4]);
        sender.send(outcome)
    });
    outcome.recv_timeout(Duration::from_secs(60))?
}

/// Runs the ignored test `name` in a new process.
fn run_apart(name: &str) -> anyhow::Result<Output> {
    let arguments = ["--exact", name, "--ignored", "--nocapture"];
    Ok(Command::new(std::env::current_exe()?).args(arguments).output()?)
}

#[track_caller]
fn assert_panicked(result: Result<(), Error>, expected: &str) {
    let is_expected =
        matches!(&result, Err(Error::KernelPanic { message, .. }) if message.contains(expected));
    assert!(is_expected, "{result:?}");
}
