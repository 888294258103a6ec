//! Reads how a project is built: nvcc's command lines, and `compile_commands.json`.

mod database;
mod flags;

use std::path::PathBuf;

pub use database::read_database;
pub use flags::Flags;

use crate::Options;

/// A file, and how it is compiled.
///
/// ```
/// let source = gpu_math_migrate::Source { path: "blur.cu".into(), options: Default::default() };
/// assert!(source.options.fmad);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    /// The `.cu` or `.hip` file.
    pub path: PathBuf,
    /// Its flags.
    pub options: Options,
}
