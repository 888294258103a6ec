//! What stops a whole file, and what stops one kernel.

use std::io;
use std::path::PathBuf;

use crate::clang::{Node, Position};

/// Why a file could not be read, or a crate could not be written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    #[error(
        "cannot find clang 16 or later; install it (`apt install clang-19`, `brew install llvm` or \
         `conda install -c conda-forge clang`), or set CLANG to its path"
    )]
    NoClang,
    #[error("{}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
    #[error("{}: {reason}", path.display())]
    Unreadable { path: PathBuf, reason: String },
    #[error("invalid flag `{flag}`: {reason}")]
    Flag { flag: String, reason: String },
    #[error("{} is not empty; choose another folder, or pass --force to overwrite it", .0.display())]
    OutputExists(PathBuf),
    #[error("the crate was written, but rustfmt failed: {0}")]
    Rustfmt(String),
}

impl Error {
    pub(crate) fn io(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::Io { path: path.into(), cause }
    }
}

/// Why something has no translation.
#[derive(Clone, Debug)]
pub struct Problem {
    pub position: Option<Position>,
    pub reason: String,
}

pub type Outcome<T> = Result<T, Problem>;

impl Problem {
    pub fn new(reason: impl Into<String>) -> Self {
        Self { position: None, reason: reason.into() }
    }

    /// Places the problem at `node`, unless it has a place already.
    pub fn at(self, node: &Node) -> Self {
        Self { position: self.position.or(node.position()), ..self }
    }
}

/// Returns a [`Problem`]. The nearest expression, statement or declaration gives it its place.
macro_rules! refuse {
    ($($reason:tt)+) => {
        return Err($crate::error::Problem::new(format!($($reason)+)))
    };
}

pub(crate) use refuse;
