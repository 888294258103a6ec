//! Finds what the build needs from outside: rustc's LLVM, the precompiled `core`, and libdevice.

mod libdevice;
mod shared_llvm;

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

pub use libdevice::{LIBDEVICE_VARIABLES, libdevice};
pub use shared_llvm::{LLVM_VARIABLE, LlvmFault};

use crate::error::AtPath;
use crate::library::Library;
use crate::{Error, process};

/// A Rust toolchain and the place of its LLVM, which has not been loaded.
#[derive(Debug)]
pub struct Installation {
    /// As in `rustc 1.95.0 (59807616e 2026-04-14)`.
    pub version: String,
    /// The triple that rustc runs on.
    pub host: String,
    /// The shared library: the one that `GPU_MATH_LLVM` names, or else rustc's own.
    pub llvm: PathBuf,
    /// The major version of the LLVM that writes rustc's bitcode.
    bitcode_version: u32,
    sysroot: PathBuf,
}

/// A Rust toolchain whose LLVM has been loaded.
#[derive(Debug)]
pub struct Toolchain {
    /// As in `rustc 1.95.0 (59807616e 2026-04-14)`.
    pub version: String,
    /// The triple that rustc runs on.
    pub host: String,
    /// The shared library.
    pub llvm: PathBuf,
    /// As in `22.1.2`.
    pub llvm_version: String,
    /// Unoptimised code borrows instances of `core`'s generic functions from any of these crates.
    pub(crate) precompiled: Vec<Library>,
}

impl Toolchain {
    /// Locates and loads the toolchain of `$RUSTC`, or else of `rustc`.
    pub fn find() -> Result<Self, Error> {
        Installation::locate(env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()))?.load(None)
    }
}

impl Installation {
    /// Asks the program `rustc`, which may be a proxy or a script.
    pub fn locate(rustc: impl AsRef<OsStr>) -> Result<Self, Error> {
        let sysroot = process::stdout(Command::new(&rustc).args(["--print", "sysroot"]))?;
        let sysroot = PathBuf::from(sysroot.trim_end());

        let mut command = Command::new(&rustc);
        let output = process::output(command.arg("-vV").envs(shared_llvm::TRACE_LOADER))?;
        let about = String::from_utf8_lossy(&output.stdout);
        let field = |name| about.lines().find_map(|line| line.strip_prefix(name));
        let major = |version: &str| version.split('.').next()?.parse().ok();
        let (Some(version), Some(host), Some(bitcode_version)) =
            (about.lines().next(), field("host: "), field("LLVM version: ").and_then(major))
        else {
            return Err(Error::UnknownToolchain(about.trim_end().to_owned()));
        };

        let llvm = shared_llvm::chosen()
            .or_else(|| shared_llvm::in_trace(&String::from_utf8_lossy(&output.stderr)))
            .or_else(|| shared_llvm::in_sysroot(&sysroot, bitcode_version))
            .ok_or_else(|| Error::NoLlvm { sysroot: sysroot.clone(), needed: bitcode_version })?;
        let (version, host) = (version.to_owned(), host.to_owned());
        Ok(Self { version, host, llvm, bitcode_version, sysroot })
    }

    /// Loads its LLVM, for code that is compiled for `target`, or else for the host. A process keeps
    /// the first LLVM that it loads.
    pub fn load(self, target: Option<&str>) -> Result<Toolchain, Error> {
        let Self { version, host, llvm, bitcode_version: needed, sysroot } = self;
        let llvm_version = shared_llvm::load(&llvm, needed)
            .map_err(|fault| Error::UnusableLlvm { path: llvm.clone(), needed, fault })?;
        // A target that cargo builds the standard library for has no folder here.
        let folder = sysroot.join("lib/rustlib").join(target.unwrap_or(&host)).join("lib");
        let libraries = files_in(&folder).map(Some).or_else(|it| target.map(|_| None).ok_or(it))?;
        let precompiled =
            libraries.into_iter().flatten().filter_map(Library::precompiled).collect();
        Ok(Toolchain { version, host, llvm, llvm_version, precompiled })
    }
}

fn files_in(folder: &Path) -> Result<impl Iterator<Item = PathBuf> + use<>, Error> {
    Ok(folder.read_dir().at("read", folder)?.flatten().map(|entry| entry.path()))
}
