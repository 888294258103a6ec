//! Runs the instrumented program under a list of orders.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use gpu_math_protocol::stability::{Order, RUN_VARIABLE, files};
use indicatif::{ProgressBar, ProgressStyle};
use tempfile::TempDir;
use wait_timeout::ChildExt;

use super::build::Program;
use super::journal::Journal;
use crate::terminal;

/// How much of the end of a program's output is kept, to explain a failure.
const OUTPUT_BYTES: usize = 4096;

pub struct Runner<'a> {
    program: &'a Program,
    arguments: &'a [OsString],
    /// Decides every random rounding.
    pub seed: u32,
    timeout: Option<Duration>,
    progress: ProgressBar,
    /// The runs so far.
    pub count: u32,
}

/// A run that has ended. Dropping it removes its files.
pub struct Run {
    pub journal: Journal,
    /// Its exit status and the end of its output, if it failed.
    pub failure: Option<String>,
    folder: TempDir,
}

impl<'a> Runner<'a> {
    pub fn new(
        program: &'a Program,
        arguments: &'a [OsString],
        seed: u32,
        timeout: Option<Duration>,
    ) -> Result<Self> {
        let style = ProgressStyle::with_template("{spinner:>12} run {pos}, {elapsed}")?;
        let progress = ProgressBar::no_length().with_style(style);
        progress.enable_steady_tick(Duration::from_millis(200));
        Ok(Self { program, arguments, seed, timeout, progress, count: 0 })
    }

    /// Says what the next runs are for.
    pub fn announce(&self, verb: &str, message: impl std::fmt::Display) {
        self.progress.suspend(|| terminal::status(verb, message));
    }

    /// The first run, which shows what the program launches.
    pub fn survey(&mut self) -> Result<Journal> {
        self.announce("Running", format_args!("`{}` as it is written", self.program.name));
        let start = Instant::now();
        let run = self.run(&[])?;
        self.timeout.get_or_insert(50 * start.elapsed() + Duration::from_secs(30));
        if let Some(failure) = run.failure {
            bail!("the program fails even with its own rounding: {failure}");
        }
        ensure!(
            !run.journal.kernels.is_empty(),
            "the program launches no kernel, so there is nothing to check; its own arguments go after `--`"
        );
        Ok(run.journal)
    }

    pub fn run(&mut self, orders: &[Order]) -> Result<Run> {
        self.count += 1;
        self.progress.inc(1);
        let target_folder = &self.program.target_folder;
        let folder = TempDir::with_prefix_in("run-", target_folder)
            .with_context(|| format!("cannot write in {}", target_folder.display()))?;
        let path = |file: &str| folder.path().join(file);
        let text = String::from_iter(orders.iter().map(|order| format!("{order}\n")));
        fs::write(path(files::ORDERS), text).context("cannot write the orders for a run")?;

        let Program { executable, package, is_test, .. } = self.program;
        let mut command = Command::new(executable);
        command.args(self.arguments).env(RUN_VARIABLE, folder.path());
        // Tests that ran at once would launch in another order each time.
        command.env("CARGO_MANIFEST_DIR", package).env("RUST_TEST_THREADS", "1");
        if *is_test {
            command.current_dir(package);
        }
        let (status, output) = self.wait_for(command)?;
        if let Ok(fault) = fs::read_to_string(path(files::FAULT)) {
            bail!("the program cannot be checked: {fault}");
        }
        let failure =
            (!status.success()).then(|| format!("{status}\n{output}").trim_end().to_owned());
        let journal = match fs::read_to_string(path(files::JOURNAL)) {
            Ok(text) => Journal::parse(&text).context(
                "cannot read the program's journal; use the `cargo gpu-math` of its gpu-math",
            )?,
            Err(_) if failure.is_some() || !path(files::VALUES).exists() => Journal::default(),
            Err(_) => bail!(
                "the program skips its exit handlers, as `_exit` does, and so leaves no record"
            ),
        };
        Ok(Run { journal, failure, folder })
    }

    /// The exit status, and the end of what it prints.
    fn wait_for(&self, mut command: Command) -> Result<(ExitStatus, String)> {
        let (reader, writer) = io::pipe()?;
        command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
        let executable = self.program.executable.display();
        let mut child = command.spawn().with_context(|| format!("cannot run {executable}"))?;
        // It holds the pipe open.
        drop(command);
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || sender.send(tail(reader)));
        let status = match self.timeout {
            Some(timeout) => child.wait_timeout(timeout)?,
            None => Some(child.wait()?),
        };
        let Some(status) = status else {
            child.kill().and_then(|()| child.wait())?;
            bail!(
                "run {} was stopped after {} s. A loop may never end under another rounding, if it \
                 waits for an error that small; otherwise raise `--timeout`",
                self.count,
                self.timeout.unwrap_or_default().as_secs()
            );
        };
        // A process that the program has left behind may never close the pipe.
        let output =
            (!status.success()).then(|| receiver.recv_timeout(Duration::from_secs(1)).ok());
        Ok((status, output.flatten().unwrap_or_default()))
    }
}

impl Drop for Runner<'_> {
    fn drop(&mut self) {
        self.progress.finish_and_clear();
    }
}

fn tail(mut reader: impl Read) -> String {
    let (mut kept, mut piece) = (Vec::new(), [0; OUTPUT_BYTES]);
    while let Ok(count @ 1..) = reader.read(&mut piece) {
        kept.extend(&piece[..count]);
        kept.drain(..kept.len().saturating_sub(OUTPUT_BYTES));
    }
    String::from_utf8_lossy(&kept).into_owned()
}

impl Run {
    /// `count` of its values, from the word at `offset`.
    pub fn words(&self, offset: u64, count: usize) -> Result<Vec<u64>> {
        let mut bytes = vec![0; 8 * count];
        let mut file = File::open(self.folder.path().join(files::VALUES))?;
        file.seek(SeekFrom::Start(8 * offset))?;
        file.read_exact(&mut bytes).context("the values of a run are cut short")?;
        Ok(bytes.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect())
    }
}
