//! `cargo gpu-math migrate`

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use clap::builder::PossibleValuesParser;
use gpu_math_migrate::{
    Clang, Error, Flags, Options, Package, Source, Translation, Variation, Verdict,
    excuse_unused_templates, read_database, translate,
};
use indicatif::ProgressBar;
use rayon::prelude::*;
use serde_json::json;

const NVCC_HELP: &str = "\
The flags that nvcc is given, in any of its spellings:
  -I DIR, -isystem DIR, -include FILE, -D NAME[=VALUE], -U NAME
  --std c++17            c++03, c++11, c++14, c++17 or c++20
  --arch sm_75           The GPU that `__CUDA_ARCH__` stands for; of several -gencode, the newest
  --ftz BOOL             Flush f32 subnormals to zero [default: false]
  --fmad BOOL            Fuse a product and a sum [default: true]
  --prec-div BOOL        Round f32 division correctly [default: true]
  --prec-sqrt BOOL       Round f32 square roots correctly [default: true]
  --use_fast_math        Use the fast intrinsics, and default to --ftz=true --prec-div=false --prec-sqrt=false
  --restrict             Assume that a kernel's pointers never alias
  --target-dir NAME      The host, such as sbsa-linux or x86_64-linux; `char` is unsigned on Arm [default: this one]
Flags such as -O3, -rdc, -lineinfo, -Xcompiler and --options-file are accepted too.";

#[derive(clap::Args)]
#[command(after_help = NVCC_HELP)]
pub struct Arguments {
    /// The CUDA or HIP files, or a compile_commands.json; each file becomes a module
    #[arg(required_unless_present = "compile_commands", value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Take each file's flags from this compile_commands.json, or from the one in this folder
    #[arg(short = 'p', long, value_name = "PATH")]
    compile_commands: Option<PathBuf>,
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
    /// Keep every kernel `unsafe`, with raw pointers and no bounds checks
    #[arg(long)]
    raw_pointers: bool,
    /// Assume that no kernel reaches before a pointer that it is given, so that none needs a start index
    #[arg(long)]
    no_halos: bool,
    /// Add a program that compares the translation with nvcc's build on a GPU
    #[arg(long)]
    verify: bool,
    /// Add C with which the original program launches the Rust kernels
    #[arg(long)]
    glue: bool,
    /// Write the summary to this file as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Depend on this copy of gpu-math's repository
    #[arg(long, value_name = "DIR")]
    gpu_math_path: Option<PathBuf>,
}

impl Arguments {
    /// The files to translate, and all those in which a device function may be defined.
    fn sources(&self, flags: &Flags) -> Result<(Vec<Source>, Vec<Source>)> {
        let source = |path: &PathBuf, own: Flags| -> Result<Source> {
            let options = Options {
                instances: self.instantiate.clone(),
                kernels: self.kernel.clone(),
                cuda_math: self.math == "cuda",
                raw_pointers: self.raw_pointers,
                no_halos: self.no_halos,
                raw_halos: self.glue,
                ..own.overridden_by(flags).options()?
            };
            Ok(Source { path: path.clone(), options })
        };
        let is_database = |path: &&PathBuf| path.extension().is_some_and(|it| it == "json");
        let mut project = Vec::new();
        for database in self.files.iter().filter(is_database).chain(&self.compile_commands) {
            for (path, own) in read_database(database)? {
                let source = source(&path, own).with_context(|| path.display().to_string())?;
                // A build may compile one file in the same way for several targets.
                if !project.contains(&source) {
                    project.push(source);
                }
            }
        }
        let mut chosen = Vec::new();
        for path in self.files.iter().filter(|path| !is_database(path)) {
            if project.is_empty() {
                chosen.push(source(path, Flags::default())?);
                continue;
            }
            let real = fs::canonicalize(path).with_context(|| path.display().to_string())?;
            let is_same = |it: &&Source| fs::canonicalize(&it.path).is_ok_and(|it| it == real);
            let entries: Vec<_> = project.iter().filter(is_same).cloned().collect();
            ensure!(!entries.is_empty(), "{} is not in the compilation database", path.display());
            chosen.extend(entries);
        }
        Ok(match (chosen.is_empty(), project.is_empty()) {
            (true, _) => (project.clone(), project),
            (_, true) => (chosen.clone(), chosen),
            _ => (chosen, project),
        })
    }
}

pub fn run(arguments: Arguments, flags: &Flags) -> Result<ExitCode> {
    let (files, project) = arguments.sources(flags)?;
    let Arguments {
        output: folder,
        gpu_math_path: library,
        verify,
        glue,
        force,
        json,
        instantiate,
        kernel,
        ..
    } = arguments;
    let package = Package { folder, library, verify, glue, force };
    package.check()?;
    if let Some(path) = json.as_ref().filter(|path| path.exists() && !force) {
        bail!("{} exists; choose another file, or pass --force to overwrite it", path.display());
    }
    let clang = Clang::find()?;

    let bar = ProgressBar::new(files.len() as u64);
    let outcomes =
        files.par_iter().map(|file| translate(&clang, file, &project)).inspect(|_| bar.inc(1));
    let (mut translations, errors): (Vec<_>, Vec<Error>) = outcomes.partition_map(|it| match it {
        Ok(translation) => rayon::iter::Either::Left(translation),
        Err(error) => rayon::iter::Either::Right(error),
    });
    bar.finish_and_clear();
    excuse_unused_templates(&mut translations);
    errors.iter().for_each(crate::terminal::error);
    if errors.is_empty() {
        check_requests(&translations, &instantiate, &kernel)?;
    }

    let (mut translated, mut refused) = (0, 0);
    for translation in &translations {
        let count = report_refusals(translation);
        report_notes(translation);
        (translated, refused) = (translated + translation.kernels.len() - count, refused + count);
    }
    report_shared_notes(&translations);
    let unresolved: usize = translations.iter().map(|it| it.unresolved_launches.len()).sum();
    let modules = if translated > 0 { package.write(&translations)? } else { Vec::new() };
    if let Some(path) = json {
        let mut files = serde_json::to_value(&translations)?;
        for (position, module) in modules.iter().enumerate() {
            files[position]["module"] = json!(module);
        }
        let errors: Vec<_> = errors.iter().map(Error::to_string).collect();
        let summary = json!({ "translated": translated, "refused": refused, "unresolved": unresolved, "files": files, "errors": errors });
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
    let safe = translations.iter().flat_map(|it| &it.kernels).filter(|it| it.is_safe).count();
    if safe < translated && !arguments.raw_pointers {
        println!(
            "{} of them are unsafe, and the documentation of each says why",
            translated - safe
        );
    }
    if unresolved > 0 {
        println!(
            "instances may be missing, since {unresolved} of the launches could not be resolved; \
             add the folders of missing headers with -I, or name the instances with --instantiate"
        );
    }
    if glue {
        println!(
            "to launch them from the original program, run `cargo gpu-math header --release > glue/kernels.h` there, \
             and add `glue/launch.c --options-file glue/link.flags` to the program's link"
        );
    }
    if verify {
        println!(
            "to compare them with nvcc's build, edit verify.toml there and run `cargo run --release --example verify`"
        );
    }
    Ok(if refused + unresolved == 0 && errors.is_empty() {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

/// Each `--instantiate` and `--kernel` must apply to some file.
fn check_requests(
    translations: &[Translation],
    instances: &[String],
    names: &[String],
) -> Result<()> {
    for instance in instances {
        let failures = translations
            .iter()
            .map(|it| it.failed_instances.iter().find(|(name, _)| name == instance));
        if let Some([(_, reason), ..]) = failures.collect::<Option<Vec<_>>>().as_deref() {
            bail!("cannot instantiate `{instance}`: {reason}");
        }
    }
    for name in names {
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
    for launch in &translation.unresolved_launches {
        eprintln!("{}: unresolved launch of `{}`: {}", launch.at, launch.name, launch.reason);
    }
    count
}

/// What several files may have in common through a header is said once.
fn report_shared_notes(translations: &[Translation]) {
    let misencoded: BTreeSet<_> = translations.iter().flat_map(|it| &it.misencoded_files).collect();
    for file in misencoded {
        eprintln!(
            "{file}: note: this is not UTF-8; save it as UTF-8 to keep the letters in its comments"
        );
    }
    let variations: BTreeSet<_> = translations.iter().flat_map(|it| &it.variations).collect();
    for Variation { at, function, gpu } in variations {
        eprintln!(
            "{at}: note: `{function}` has other code for {gpu}, which is left out; --arch chooses the GPU"
        );
    }
}

fn report_notes(translation: &Translation) {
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
}
