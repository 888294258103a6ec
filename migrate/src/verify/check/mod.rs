//! Reads the plan, builds the originals, and reports.
//!
//! A fault ruins a process's use of the GPU. So the launches run in copies of this program, each of
//! which takes numbers on its standard input and answers on its standard error.

mod gpu;
mod inputs;

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitCode, Stdio};
use std::time::Duration;
use std::{env, fmt};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Interface, Original};

/// Tells a copy that it is one, and where the cubins are.
const WORKER: &str = "GPU_MATH_VERIFY_WORKER";
const MAX_WORKERS: usize = 8;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Plan {
    nvcc_flags: Vec<String>,
    timeout_seconds: f64,
    #[serde(default)]
    cubins: HashMap<String, PathBuf>,
    #[serde(default)]
    launch: Vec<Launch>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Launch {
    kernel: String,
    blocks: [u32; 3],
    threads: [u32; 3],
    #[serde(default)]
    shared_bytes: u32,
    #[serde(default)]
    arguments: BTreeMap<String, inputs::Argument>,
}

#[derive(Deserialize, Serialize)]
enum Outcome {
    /// With the times of the original and of the translation.
    Same {
        microseconds: [f64; 2],
    },
    Differs(String),
    Unsteady(String),
    Idle,
    Failed(String),
}

impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Same { microseconds: [theirs, ours] } => {
                write!(formatter, "same bits; {ours:.1} us against nvcc's {theirs:.1} us")
            }
            Self::Differs(how) => write!(formatter, "DIFFERS: {how}"),
            Self::Unsteady(how) => {
                write!(formatter, "not compared: two runs of the original differ: {how}")
            }
            Self::Idle => write!(formatter, "not compared: neither build changed a buffer"),
            Self::Failed(reason) => write!(formatter, "not compared: {reason}"),
        }
    }
}

struct Job<'a> {
    launch: &'a Launch,
    original: &'a Original,
    kernel: &'a Interface,
    ptx: &'a str,
}

/// The `main` of the generated check. `facts` is `kernels.json`, and `kernels` has each one's PTX.
///
/// It succeeds only if every launch in the file `plan` gave the same bits.
pub fn run(plan: &Path, facts: &str, kernels: &[(&str, &str)]) -> ExitCode {
    try_run(plan, facts, kernels).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

fn try_run(path: &Path, facts: &str, kernels: &[(&str, &str)]) -> Result<ExitCode> {
    let in_plan = || path.display().to_string();
    let plan: Plan =
        toml::from_str(&fs::read_to_string(path).with_context(in_plan)?).with_context(in_plan)?;
    let originals: Vec<Original> = serde_json::from_str(facts)?;
    let jobs = plan.launch.iter().map(|launch| {
        let name = &launch.kernel;
        let find = || {
            let (module, own) = name.split_once("::")?;
            let original = originals.iter().find(|it| it.module == module)?;
            let kernel = original.kernels.iter().find(|it| it.name == own)?;
            Some(Job { launch, original, kernel, ptx: kernels.iter().find(|it| it.0 == name)?.1 })
        };
        find().with_context(|| format!("{}: there is no kernel `{name}`", in_plan()))
    });
    let jobs: Vec<_> = jobs.try_collect()?;
    let timeout = Duration::try_from_secs_f64(plan.timeout_seconds)
        .context("`timeout_seconds` is not a time")?;
    if let Some(scratch) = env::var_os(WORKER) {
        return serve(&jobs, scratch.as_ref(), timeout);
    }
    ensure!(!jobs.is_empty(), "{} has no launch", in_plan());
    gpu::check_driver()?;

    let scratch = tempfile::tempdir()?;
    let needed: Vec<_> = jobs.iter().map(|job| job.original).unique_by(|it| &it.module).collect();
    let build = |original: &Original| match plan
        .cubins
        .get(&original.module)
        .map(|it| path.with_file_name("").join(it))
    {
        Some(given) => fs::copy(&given, cubin(scratch.path(), original))
            .map(drop)
            .with_context(|| given.display().to_string()),
        None => {
            compile(original, &[&original.flags[..], &plan.nvcc_flags].concat(), scratch.path())
        }
    };
    let built: HashMap<_, _> = needed.par_iter().map(|it| (&it.module, build(it))).collect();

    let (count, next) = (
        rayon::current_num_threads().min(MAX_WORKERS),
        std::sync::Mutex::new(jobs.iter().enumerate()),
    );
    let work = |_| {
        let (mut worker, mut outcomes) = (None, Vec::new());
        while let Some((number, job)) = next.lock().map_or(None, |mut it| it.next()) {
            let outcome = match &built[&job.original.module] {
                Ok(()) => ask(&mut worker, number, scratch.path())
                    .unwrap_or_else(|it| Outcome::Failed(format!("{it:#}"))),
                Err(error) => Outcome::Failed(format!("{error:#}")),
            };
            println!("launch {}, {}: {outcome}", number + 1, job.launch.kernel);
            outcomes.push(outcome);
        }
        worker.into_iter().for_each(dismiss);
        outcomes
    };
    Ok(summarize(&(0..count).into_par_iter().flat_map_iter(work).collect::<Vec<_>>()))
}

fn summarize(outcomes: &[Outcome]) -> ExitCode {
    let speed = |it: &Outcome| {
        if let Outcome::Same { microseconds: [a, b] } = it { Some((a / b).ln()) } else { None }
    };
    let speeds: Vec<_> = outcomes.iter().filter_map(speed).collect();
    let (same, differing) =
        (speeds.len(), outcomes.iter().filter(|it| matches!(it, Outcome::Differs(_))).count());
    println!(
        "{same} same, {differing} different, {} not compared",
        outcomes.len() - same - differing
    );
    if same > 0 {
        println!(
            "speed: {:.2} times nvcc's, as a geometric mean",
            (speeds.iter().sum::<f64>() / same as f64).exp()
        );
    }
    if same == outcomes.len() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn cubin(scratch: &Path, original: &Original) -> PathBuf {
    scratch.join(&original.module).with_extension("cubin")
}

fn compile(original: &Original, flags: &[String], scratch: &Path) -> Result<()> {
    // nvcc hands its arguments to a shell, so the path goes in a file.
    let source = original
        .source
        .to_str()
        .filter(|it| !it.contains(['"', '\n']))
        .context("C++ cannot include a file of this name")?;
    if let Some(flag) = flags.iter().find(|flag| flag.contains(['$', '`', '"', '\n'])) {
        anyhow::bail!(
            "nvcc would let a shell read `{flag}`; build the file yourself, and name it under `[cubins]`"
        );
    }
    let main = scratch.join(&original.module).with_extension("cu");
    fs::write(&main, format!("#include \"{source}\"\n{}", original.epilogue))?;
    let mut nvcc = Command::new("nvcc");
    nvcc.args(["-cubin", "-arch=native", "-w"])
        .args(flags)
        .arg(main)
        .arg("-o")
        .arg(cubin(scratch, original));
    let output = nvcc.output().context("cannot run nvcc; add the CUDA toolkit to the path")?;
    let log = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.success(),
        "nvcc failed: {}",
        log.lines().find(|line| line.contains("error")).unwrap_or(&log)
    );
    Ok(())
}

/// Has a worker run one launch, and starts one if there is none.
fn ask(worker: &mut Option<Child>, number: usize, scratch: &Path) -> Result<Outcome> {
    let start = || {
        let mut command = Command::new(env::current_exe()?);
        command.args(env::args_os().skip(1)).env(WORKER, scratch);
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn()
    };
    let mut child = worker.take().map_or_else(start, Ok)?;
    let mut exchange = || {
        writeln!(child.stdin.as_ref().expect("it is piped"), "{number}")?;
        let mut other = String::new();
        for line in BufReader::new(child.stderr.as_mut().expect("it is piped")).lines() {
            let line = line?;
            match serde_json::from_str::<(Outcome, bool)>(&line) {
                Ok(answer) => return Ok(answer),
                Err(_) => other = line,
            }
        }
        anyhow::bail!("the process that ran it ended: {other}")
    };
    let answer = exchange();
    match answer {
        Ok((_, true)) => *worker = Some(child),
        _ => dismiss(child),
    }
    answer.map(|(outcome, _)| outcome)
}

fn dismiss(mut worker: Child) {
    // These fail only if it has ended already.
    let _ = worker.kill().and_then(|()| worker.wait());
}

/// Answers each number with the launch's outcome, and whether this process can run another.
fn serve(jobs: &[Job], scratch: &Path, timeout: Duration) -> Result<ExitCode> {
    let gpu = gpu::Gpu::new(File::create(scratch.join("turn"))?, timeout)?;
    for line in io::stdin().lines() {
        let job = &jobs[line?.parse::<usize>()?];
        let outcome =
            gpu.compare(job.launch, job.kernel, &fs::read(cubin(scratch, job.original))?, job.ptx);
        let outcome = outcome.unwrap_or_else(|error| Outcome::Failed(format!("{error:#}")));
        eprintln!("{}", serde_json::to_string(&(outcome, gpu.is_usable()))?);
    }
    Ok(ExitCode::SUCCESS)
}
