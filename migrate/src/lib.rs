//! Translates CUDA C++ kernels to Rust under `gpu-math`. `cargo gpu-math migrate` is built on it.
//!
//! [`translate`] has clang type a file (`clang`, `index`, `types`), lowers each kernel and what it
//! reaches to a small Rust tree (`lower`), and prints that (`rust`). [`Package`] writes the crate,
//! and [`verify`] compares it with the original on a GPU.

mod clang;
mod error;
mod find;
mod glue;
mod index;
mod launches;
mod link;
mod lower;
mod mangling;
mod options;
mod package;
mod project;
mod rust;
mod sharing;
mod source;
mod translate;
mod types;
mod variation;
pub mod verify;

pub use clang::Clang;
pub use error::Error;
pub use glue::c_header;
pub use launches::UnresolvedLaunch;
pub use options::{Architecture, Options};
pub use package::{Package, locate_crate};
pub use project::{Flags, Source, read_database};
pub use translate::{Kernel, Place, Translation, Verdict, excuse_unused_templates, translate};
pub use variation::Variation;
