//! The check that runs a translation beside nvcc's build of the original.
//!
//! What the translator knows of each kernel goes to `kernels.json`, and what the user may choose
//! goes to `verify.toml`. The generated program hands both, with the PTX, to `run`.

#[cfg(feature = "check")]
mod check;
mod interface;
mod plan;

#[cfg(feature = "check")]
pub use check::run;
pub(crate) use interface::Interface;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::{Error, Translation};

pub(crate) const PROGRAM: &str = "examples/verify/main.rs";

/// One module of the crate.
#[derive(Deserialize, Serialize)]
struct Original {
    module: String,
    source: std::path::PathBuf,
    /// What nvcc needs to make the same template instances.
    epilogue: String,
    /// Its own flags for nvcc, where the files do not all have the same.
    #[serde(default)]
    flags: Vec<String>,
    kernels: Vec<Interface>,
}

/// The paths and the texts of the check's files.
pub(crate) fn files(
    name: &str,
    modules: &[(&str, &Translation)],
) -> Result<Vec<(String, String)>, Error> {
    let mut originals = Vec::new();
    for (module, translation) in modules {
        originals.push(Original {
            module: (*module).to_owned(),
            source: std::path::absolute(&translation.source)
                .map_err(Error::io(&translation.source))?,
            epilogue: translation.epilogue.clone(),
            flags: translation.options.nvcc_arguments().map_err(Error::io("."))?,
            kernels: translation.interfaces.clone(),
        });
    }
    let flags = originals.iter().map(|it| it.flags.clone()).all_equal_value().unwrap_or_default();
    if !flags.is_empty() {
        originals.iter_mut().for_each(|it| it.flags.clear());
    }
    let paths = originals
        .iter()
        .flat_map(|it| it.kernels.iter().map(|kernel| format!("{}::{}", it.module, kernel.name)));
    let table: String = paths.map(|path| format!("({path:?}, {name}::{path}::PTX),")).collect();
    let program = format!(
        "//! Compares the kernels with nvcc's build of the originals, as verify.toml says.\n\n\
         fn main() -> std::process::ExitCode {{\n\
         let plan = concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/verify.toml\");\n\
         gpu_math_migrate::verify::run(plan.as_ref(), include_str!(\"kernels.json\"), &[{table}])\n}}\n"
    );
    let facts = serde_json::to_string(&originals)
        .map_err(|cause| Error::io("kernels.json")(cause.into()))?;
    Ok(vec![
        (PROGRAM.to_owned(), program),
        ("examples/verify/kernels.json".to_owned(), facts + "\n"),
        ("verify.toml".to_owned(), plan::draft(&originals, flags)),
    ])
}
