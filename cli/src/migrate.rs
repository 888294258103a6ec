//! `cargo gpu-math migrate`

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use clap::builder::PossibleValuesParser;
use gpu_math_migrate::{Clang, Error, Options, Package, Translation, Verdict, translate};
use indicatif::ProgressBar;
use rayon::prelude::*;
use serde_json::json;

#[derive(clap::Args)]
pub struct Arguments {
    /// The CUDA files; each becomes a module
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The folder of the crate to write
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Overwrite files in that folder
    #[arg(long)]
    force: bool,
    /// Translate only this kernel; may be repeated
    #[arg(long, value_name = "NAME")]
    kernel: Vec<String>,
    /// Make this instance of a kernel template, such as 'scale<float>'; may be repeated
    #[arg(long, value_name = "INSTANCE")]
    instantiate: Vec<String>,
    /// Take math functions from gpu-math (correctly rounded) or from NVIDIA's libdevice
    #[arg(long, default_value = "exact", value_parser = PossibleValuesParser::new(["exact", "cuda"]))]
    math: String,
    /// Add a program that compares the translation with nvcc's build on a GPU
    #[arg(long)]
    verify: bool,
    /// Write the summary to this file as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Depend on this copy of gpu-math's repository
    #[arg(long, value_name = "DIR")]
    gpu_math_path: Option<PathBuf>,
    #[command(flatten)]
    nvcc: NvccFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "The flags that nvcc is given")]
struct NvccFlags {
    /// Search this folder for headers
    #[arg(short = 'I', value_name = "DIR")]
    include: Vec<PathBuf>,
    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    define: Vec<String>,
    /// The C++ standard
    #[arg(long, default_value = "c++17", value_parser = PossibleValuesParser::new(["c++11", "c++14", "c++17", "c++20"]))]
    std: String,
    /// The GPU that `__CUDA_ARCH__` stands for
    #[arg(long, default_value = "sm_75", value_parser = architecture)]
    arch: u32,
    /// Flush f32 subnormals to zero [default: false]
    #[arg(long, value_name = "BOOL")]
    ftz: Option<bool>,
    /// Fuse a product and a sum [default: true]
    #[arg(long, value_name = "BOOL")]
    fmad: Option<bool>,
    /// Round f32 division correctly [default: true]
    #[arg(long, value_name = "BOOL")]
    prec_div: Option<bool>,
    /// Round f32 square roots correctly [default: true]
    #[arg(long, value_name = "BOOL")]
    prec_sqrt: Option<bool>,
    /// Use the fast intrinsics, and default to --ftz=true --prec-div=false --prec-sqrt=false
    #[arg(long = "use_fast_math", alias = "use-fast-math")]
    use_fast_math: bool,
    /// Assume that a kernel's pointers never alias
    #[arg(long)]
    restrict: bool,
}

fn architecture(name: &str) -> Result<u32> {
    name.strip_prefix("sm_")
        .and_then(|number| number.parse().ok())
        .context("expected a name such as sm_90")
}

impl Arguments {
    fn options(&self) -> Options {
        let (nvcc, is_fast) = (&self.nvcc, self.nvcc.use_fast_math);
        Options {
            include_folders: nvcc.include.clone(),
            definitions: nvcc.define.clone(),
            standard: nvcc.std.clone(),
            architecture: nvcc.arch,
            instances: self.instantiate.clone(),
            kernels: self.kernel.clone(),
            ftz: nvcc.ftz.unwrap_or(is_fast),
            fmad: nvcc.fmad.unwrap_or(true),
            precise_division: nvcc.prec_div.unwrap_or(!is_fast),
            precise_sqrt: nvcc.prec_sqrt.unwrap_or(!is_fast),
            fast_functions: is_fast,
            restrict: nvcc.restrict,
            cuda_math: self.math == "cuda",
        }
    }
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let options = arguments.options();
    let Arguments { files, output: folder, gpu_math_path: library, verify, force, json, .. } =
        arguments;
    let package = Package { folder, library, verify, force };
    package.check()?;
    if let Some(path) = json.as_ref().filter(|path| path.exists() && !force) {
        bail!("{} exists; choose another file, or pass --force to overwrite it", path.display());
    }
    let clang = Clang::find()?;

    let bar = ProgressBar::new(files.len() as u64);
    let outcomes =
        files.par_iter().map(|file| translate(&clang, file, &options)).inspect(|_| bar.inc(1));
    let (translations, errors): (Vec<_>, Vec<Error>) = outcomes.partition_map(|it| match it {
        Ok(translation) => rayon::iter::Either::Left(translation),
        Err(error) => rayon::iter::Either::Right(error),
    });
    bar.finish_and_clear();
    errors.iter().for_each(crate::terminal::error);
    if errors.is_empty() {
        check_requests(&translations, &options)?;
    }

    let (mut translated, mut refused) = (0, 0);
    for translation in &translations {
        let count = report_refusals(translation);
        (translated, refused) = (translated + translation.kernels.len() - count, refused + count);
    }
    let modules = if translated > 0 { package.write(&translations, &options)? } else { Vec::new() };
    if let Some(path) = json {
        let mut files = serde_json::to_value(&translations)?;
        for (position, module) in modules.iter().enumerate() {
            files[position]["module"] = json!(module);
        }
        let errors: Vec<_> = errors.iter().map(Error::to_string).collect();
        let summary = json!({ "translated": translated, "refused": refused, "files": files, "errors": errors });
        fs::write(&path, format!("{summary:#}\n")).with_context(|| path.display().to_string())?;
    }
    ensure!(
        translated > 0,
        "nothing was written, since {}",
        match refused + errors.len() {
            0 => "no `__global__` function was found",
            _ => "no kernel could be translated",
        }
    );
    println!(
        "translated {translated} of {} kernels into {}",
        translated + refused,
        package.folder.display()
    );
    if verify {
        println!(
            "to compare them with nvcc's build, edit verify.toml there and run `cargo run --release --example verify`"
        );
    }
    Ok(if refused == 0 && errors.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Each `--instantiate` and `--kernel` must apply to some file.
fn check_requests(translations: &[Translation], options: &Options) -> Result<()> {
    for instance in &options.instances {
        let failures = translations
            .iter()
            .map(|it| it.failed_instances.iter().find(|(name, _)| name == instance));
        if let Some([(_, reason), ..]) = failures.collect::<Option<Vec<_>>>().as_deref() {
            bail!("cannot instantiate `{instance}`: {reason}");
        }
    }
    for name in &options.kernels {
        let mut kernels = translations.iter().flat_map(|it| &it.kernels);
        ensure!(kernels.any(|kernel| kernel.answers_to(name)), "no kernel is named `{name}`");
    }
    Ok(())
}

/// Returns their number.
fn report_refusals(translation: &Translation) -> usize {
    let mut count = 0;
    for kernel in &translation.kernels {
        if let Verdict::Refused { reason, at } = &kernel.verdict {
            eprintln!("{at}: refused `{}`: {reason}", kernel.name);
            count += 1;
        }
    }
    if !translation.missing_headers.is_empty() {
        let (source, headers) =
            (translation.source.display(), translation.missing_headers.join(", "));
        eprintln!(
            "{source}: note: not found: {headers}; if one declares or configures what a kernel uses, add its folder with -I"
        );
    }
    for error in &translation.header_errors {
        eprintln!("{}: note: {error}", translation.source.display());
    }
    count
}
