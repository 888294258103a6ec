//! `cargo gpu-math new`

use std::path::PathBuf;
use std::process::{Command, ExitCode};
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::terminal;

#[derive(clap::Args)]
pub struct Arguments {
    /// The new crate's folder, which also gives it its name
    #[arg(value_name = "NAME")]
    folder: PathBuf,
    /// Depend on this copy of gpu-math's repository
    #[arg(long, value_name = "DIR")]
    gpu_math_path: Option<PathBuf>,
}

pub fn run(Arguments { folder, gpu_math_path }: &Arguments) -> Result<ExitCode> {
    let is_ours = folder.ends_with("gpu-math") || folder.ends_with("gpu_math");
    ensure!(!is_ours, "a crate cannot have the name of the library that it uses");
    let (key, value) = gpu_math_migrate::locate_crate(gpu_math_path.as_deref(), "runtime")?;

    // Cargo checks the name, overwrites nothing, and joins the workspace around the folder.
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    let status =
        cargo.args(["new", "--quiet", "--"]).arg(folder).status().context("cannot run cargo")?;
    if !status.success() {
        return Ok(ExitCode::FAILURE);
    }
    // Its manifest ends with an empty `[dependencies]`, unless it inherits lints.
    let dependencies = format!(
        "[dependencies]\ngpu-math = {{ {key} = {value} }}\n\n[build-dependencies]\n\
         gpu-math = {{ {key} = {value}, default-features = false, features = [\"build\"] }}\n"
    );
    let manifest =
        fs::read_to_string(folder.join("Cargo.toml"))?.replace("[dependencies]\n", &dependencies);
    let files = [
        ("Cargo.toml", manifest.as_str()),
        ("build.rs", include_str!("../template/build.rs")),
        ("src/main.rs", include_str!("../template/main.rs")),
    ];
    for (path, text) in files.map(|(name, text)| (folder.join(name), text)) {
        fs::write(&path, text).with_context(|| format!("cannot write {}", path.display()))?;
    }
    terminal::status("Created", format_args!("{}; try `cargo run` there", folder.display()));
    Ok(ExitCode::SUCCESS)
}
