//! `cargo xtask annotated-crates`: other people's crates, with every function annotated, must pass
//! their own tests.

pub mod cost;
mod source;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use toml::{Table, toml};
use walkdir::WalkDir;
use xshell::{Cmd, Shell, cmd};

use crate::workspace;

const CRATES: [(&str, &str); 4] =
    [("num-complex", "0.4.6"), ("euclid", "0.22.14"), ("kurbo", "0.13.2"), ("cgmath", "0.18.0")];

/// Both round to nearest, as the tests expect. The macro cannot know that of a policy type, so
/// with the second it rewrites every operator and comparison as well.
const OPTIONS: [&str; 2] = [r#"rounding = "rn""#, "policy = gpu_math::policy::Rn"];

pub fn run(names: &[String]) -> Result<()> {
    let bench = Workbench::new()?;
    let mut rows = Vec::new();
    for (name, version) in chosen(names)? {
        let original = bench.download(name, version)?;
        for options in OPTIONS {
            let (copy, functions) = bench.copy(&original, "tested", Some(options))?;
            let run = bench.cargo(&copy, "test").args(["--tests", "--no-fail-fast"]);
            // Some of kurbo's tests take minutes without it.
            let run = run.env("CARGO_PROFILE_DEV_OPT_LEVEL", "1");
            let output = run.ignore_status().output()?;
            let log = String::from_utf8_lossy(&output.stdout);
            let errors = String::from_utf8_lossy(&output.stderr);
            ensure!(output.status.success(), "{log}{errors}{name} fails under `{options}`");
            let passed: usize = log.lines().filter_map(passed_tests).sum();
            ensure!(passed > 0, "{name} ran no tests");
            rows.push(format!("{name:<12} {version:<8} {functions:>9} {passed:>6}  {options}"));
        }
    }
    println!("{:<21} functions passed  options\n{}", "crate", rows.join("\n"));
    Ok(())
}

fn chosen(names: &[String]) -> Result<Vec<(&'static str, &'static str)>> {
    let known = CRATES.map(|(name, _)| name);
    for name in names {
        ensure!(known.contains(&&**name), "no crate is named `{name}`; there are {known:?}");
    }
    let is_chosen = |name: &str| names.is_empty() || names.iter().any(|wanted| wanted == name);
    Ok(CRATES.into_iter().filter(|(name, _)| is_chosen(name)).collect())
}

fn passed_tests(line: &str) -> Option<usize> {
    line.strip_prefix("test result: ok. ")?.split(' ').next()?.parse().ok()
}

/// A folder under `target/` for crates that use gpu-math from outside the workspace.
struct Workbench {
    shell: Shell,
    folder: PathBuf,
}

impl Workbench {
    fn new() -> Result<Self> {
        let shell = workspace::shell()?;
        let folder = workspace::target_folder(&shell)?.join("annotated");
        shell.set_var("CARGO_TARGET_DIR", folder.join("target"));
        shell.set_var("CARGO_INCREMENTAL", "0");
        Ok(Self { shell, folder })
    }

    fn cargo(&self, package: &Path, command: &str) -> Cmd<'_> {
        cmd!(self.shell, "cargo {command} --quiet --manifest-path {package}/Cargo.toml").quiet()
    }

    /// A package of one source file, which depends on gpu-math and on `dependencies`.
    fn package(
        &self,
        name: &str,
        file: &str,
        source: &str,
        dependencies: Table,
    ) -> Result<PathBuf> {
        let package = self.folder.join("generated").join(name);
        self.shell.remove_path(package.join("src"))?;
        self.shell.write_file(package.join("src").join(file), source)?;
        let mut manifest = toml! { package = { name = name, edition = "2024" } };
        manifest.insert("dependencies".into(), dependencies.into());
        self.write_manifest(&package, manifest)?;
        Ok(package)
    }

    fn write_manifest(&self, package: &Path, mut manifest: Table) -> Result<()> {
        let runtime = self.shell.current_dir().join("runtime").display().to_string();
        let dependencies = manifest["dependencies"].as_table_mut().context("no dependencies")?;
        dependencies.extend(toml! { gpu-math = { path = runtime, default-features = false } });
        manifest.insert("workspace".into(), toml! { metadata.gpu-math.audit = false }.into());
        Ok(self.shell.write_file(package.join("Cargo.toml"), manifest.to_string())?)
    }

    /// Has cargo fetch a crate, and returns its folder.
    fn download(&self, name: &str, version: &str) -> Result<PathBuf> {
        let dependency = Table::from_iter([(name.to_owned(), format!("={version}").into())]);
        let package = self.package("download", "lib.rs", "", dependency)?;
        let metadata = self.cargo(&package, "metadata").arg("--format-version=1").read()?;
        let metadata: Value = serde_json::from_str(&metadata)?;
        let mut packages = metadata["packages"].as_array().into_iter().flatten();
        let found = packages.find(|package| package["name"] == name);
        let manifest = found.and_then(|package| package["manifest_path"].as_str());
        Ok(Path::new(manifest.context("cargo did not fetch the crate")?).with_file_name(""))
    }

    /// Copies a crate into the folder `variant`, annotating it if there are `options`. Returns the
    /// copy, and the number of functions that it annotated.
    fn copy(
        &self,
        original: &Path,
        variant: &str,
        options: Option<&str>,
    ) -> Result<(PathBuf, usize)> {
        let copy = self.folder.join(variant).join(original.file_name().context("no folder")?);
        let mut functions = 0;
        for entry in WalkDir::new(original) {
            let path = entry?.into_path();
            if path.extension().is_none_or(|extension| extension != "rs") {
                continue;
            }
            let mut text = self.shell.read_file(&path)?;
            if let Some(options) = options.filter(|_| !path.ends_with("build.rs")) {
                let attribute = format!("#[gpu_math::gpu_math({options})] ");
                let (annotated, count) = source::annotate(&text, &attribute)?;
                (text, functions) = (annotated, functions + count);
            }
            self.shell.write_file(copy.join(path.strip_prefix(original)?), text)?;
        }
        let mut manifest: Table = self.shell.read_file(original.join("Cargo.toml"))?.parse()?;
        // Only benchmarks use it, and it takes longer to build than all the rest.
        if let Some(toml::Value::Table(tools)) = manifest.get_mut("dev-dependencies") {
            tools.remove("criterion");
        }
        self.write_manifest(&copy, manifest)?;
        Ok((copy, functions))
    }
}
