//! What `gpu_math::build()` leaves for the macros and the compiler.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use super::{records, variables};

const FILE: &str = "setup";

/// What only a build script is told. An empty text stands for none.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    /// The package whose script wrote it. A test that runs cargo passes our variable on to others.
    pub package: String,
    /// The compiler that cargo runs.
    pub rustc: String,
    /// `RUSTC_WRAPPER`.
    pub wrapper: String,
    /// `RUSTC_WORKSPACE_WRAPPER`.
    pub workspace_wrapper: String,
    /// Why there can be no device build.
    pub obstacle: String,
    /// How many compilers may run at once.
    pub jobs: usize,
}

impl Setup {
    /// The copy of the build script that serves as the compiler.
    pub fn compiler_in(folder: &Path) -> PathBuf {
        folder.join("compiler").with_extension(env::consts::EXE_EXTENSION)
    }

    /// Where the linker finds the kernels' generated CPU code.
    pub fn archives_in(folder: &Path) -> PathBuf {
        folder.join("cpu")
    }

    /// Writes it into `folder`.
    pub fn write(&self, folder: &Path) -> io::Result<()> {
        let Self { package, rustc, wrapper, workspace_wrapper, obstacle, jobs } = self;
        let fields = [package, rustc, wrapper, workspace_wrapper, obstacle, &jobs.to_string()];
        fs::write(folder.join(FILE), records::join(fields))
    }

    /// That of the package being compiled, and its folder, if its build script has made one.
    pub fn of_this_package() -> Result<Option<(PathBuf, Self)>, String> {
        let Some(folder) = env::var_os(variables::FOLDER).map(PathBuf::from) else {
            return Ok(None);
        };
        let path = folder.join(FILE);
        let unreadable = |cause: &dyn std::fmt::Display| {
            format!("cannot read {}: {cause}; run `cargo clean`", path.display())
        };
        let text = fs::read_to_string(&path).map_err(|error| unreadable(&error))?;
        let fields = Vec::from_iter(records::split(&text).map(str::to_owned));
        let [package, rustc, wrapper, workspace_wrapper, obstacle, jobs] =
            fields.try_into().map_err(|_| unreadable(&"another version of gpu-math wrote it"))?;
        let jobs = jobs.parse().map_err(|error| unreadable(&error))?;
        let is_ours = env::var("CARGO_PKG_NAME").is_ok_and(|name| name == package);
        Ok(is_ours.then_some((
            folder,
            Self { package, rustc, wrapper, workspace_wrapper, obstacle, jobs },
        )))
    }
}
