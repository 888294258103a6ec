//! Chooses which of a package's targets to build for the device.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::Value;
use walkdir::WalkDir;

use super::inputs::Inputs;
use super::{strings, text};

const DEVELOPMENT_KINDS: [&str; 3] = ["example", "test", "bench"];

/// The folders in which a new file can become a target.
pub const FOLDERS: [&str; 4] = ["src", "examples", "tests", "benches"];

pub fn kind(target: &Value) -> &str {
    text(&target["kind"][0])
}

pub fn is_development(target: &Value) -> bool {
    DEVELOPMENT_KINDS.contains(&kind(target))
}

pub fn is_library(target: &Value) -> bool {
    !is_development(target) && !matches!(kind(target), "bin" | "custom-build")
}

fn all(package: &Value) -> impl Iterator<Item = &Value> {
    package["targets"].as_array().into_iter().flatten()
}

/// The flags for the library and the programs.
pub fn shipped(package: &Value) -> Vec<String> {
    let library = all(package).any(is_library).then_some("--lib");
    let programs = all(package).any(|target| kind(target) == "bin").then_some("--bins");
    library.into_iter().chain(programs).map(str::to_owned).collect()
}

/// The flags for the examples, tests and benchmarks, if they may hold annotated code.
///
/// A build script cannot tell `cargo build` from `cargo test`, since one run serves both. Building
/// these targets means building their dependencies, so their text decides whether it is needed.
/// `shipped_files` are the sources of the library and the programs.
pub fn development(
    package: &Value,
    features: &BTreeSet<String>,
    shipped_files: &BTreeSet<PathBuf>,
    inputs: &mut Inputs,
) -> Vec<String> {
    let folder = Path::new(text(&package["manifest_path"])).with_file_name("");
    let sources = |wanted: fn(&Value) -> bool| {
        let starts = all(package)
            .filter(|target| wanted(target))
            .map(|target| Path::new(text(&target["src_path"])));
        // The package's own folder may hold the target folder.
        BTreeSet::from_iter(
            starts.map(|file| file.parent().filter(|&parent| parent != folder).unwrap_or(file)),
        )
    };
    let (own, shipped) =
        (sources(is_development), sources(|target| is_library(target) || kind(target) == "bin"));
    inputs.paths.extend(own.iter().chain(&shipped).map(PathBuf::from));
    let read = |starts: &BTreeSet<&Path>| {
        let files =
            starts.iter().flat_map(|start| WalkDir::new(start).follow_links(true)).flatten();
        let files = files
            .map(|file| file.into_path())
            .filter(|file| file.extension().is_some_and(|end| end == "rs"));
        Vec::from_iter(files.filter_map(|file| Some((std::fs::read_to_string(&file).ok()?, file))))
    };
    let (own, shipped) = (read(&own), read(&shipped));

    // A macro may write the attribute into a test that never names it.
    let has_macro =
        shipped.iter().any(|(source, _)| source.contains("macro_export") && is_annotated(source));
    let has_unit_tests = shipped.iter().any(|(source, file)| {
        let tests = ["cfg(test", "(test,", " test)", "#[test]"]
            .iter()
            .filter_map(|mark| source.find(mark))
            .min();
        let start = if shipped_files.contains(file) { tests } else { Some(0) };
        start.is_some_and(|start| {
            is_annotated(&source[start..]) || source.contains("macro_rules") && is_annotated(source)
        })
    });
    let differs_in_tests = ["not(test", "cfg!(test"]
        .iter()
        .any(|mark| shipped.iter().any(|(source, _)| source.contains(mark)));
    let has_unit_tests = has_unit_tests || differs_in_tests;
    let mut flags = Vec::from_iter(has_unit_tests.then(|| "--tests".to_owned()));
    if has_macro
        || own.iter().any(|(source, _)| {
            is_annotated(source) || source.contains("#[path") || source.contains("include!")
        })
    {
        let is_enabled = |target: &&Value| {
            strings(&target["required-features"]).all(|feature| features.contains(feature))
        };
        let targets = all(package).filter(|target| is_development(target)).filter(is_enabled);
        flags.extend(targets.map(|target| format!("--{}={}", kind(target), text(&target["name"]))));
    }
    flags
}

/// Naming a policy counts, since generic code is audited where it is instantiated.
fn is_annotated(source: &str) -> bool {
    [
        "kernel]",
        "kernel(",
        "kernel)",
        "gpu_math]",
        "gpu_math(",
        "gpu_math)",
        "round!",
        "Rz>",
        "Ru>",
        "Rd>",
        "Rz,",
        "Ru,",
        "Rd,",
        "Ftz<",
    ]
    .iter()
    .any(|mark| source.contains(mark))
}
