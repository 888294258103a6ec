//! Finds what the build needs from outside: rustc's LLVM, the precompiled `core`, and libdevice.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::error::AtPath;
use crate::library::Library;
use crate::{Error, llvm, process};

/// A Rust toolchain whose LLVM has been loaded.
#[derive(Debug)]
pub struct Toolchain {
    /// As in `rustc 1.95.0 (59807616e 2026-04-14)`.
    pub version: String,
    /// The triple that rustc runs on, for which the device build is made.
    pub host: String,
    /// The shared library.
    pub llvm: PathBuf,
    /// As in `22.1.2`.
    pub llvm_version: String,
    /// Unoptimised code borrows instances of `core`'s generic functions from any of these crates.
    pub(crate) precompiled: Vec<Library>,
}

impl Toolchain {
    /// The toolchain of `$RUSTC`, or else of `rustc`.
    pub fn find() -> Result<Self, Error> {
        let rustc = || Command::new(env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()));
        let about = process::stdout(rustc().arg("-vV"))?;
        let field =
            |name| about.lines().find_map(|line| line.strip_prefix(name)).unwrap_or_default();
        let (host, major) =
            (field("host: "), field("LLVM version: ").split('.').next().unwrap_or_default());
        let sysroot =
            PathBuf::from(process::stdout(rustc().args(["--print", "sysroot"]))?.trim_end());
        // The other `libLLVM` there is a linker script.
        let llvm = files_in(&sysroot.join("lib"))
            .find(|file| file.to_string_lossy().contains(&format!("/libLLVM.so.{major}")));
        let llvm = llvm.ok_or_else(|| Error::NoLlvm(sysroot.clone()))?;
        let llvm_version = llvm::load(&llvm)
            .map_err(|source| Error::UnusableLlvm { path: llvm.clone(), source })?;
        Ok(Self {
            version: about.lines().next().unwrap_or_default().to_owned(),
            host: host.to_owned(),
            llvm,
            llvm_version,
            precompiled: files_in(&sysroot.join("lib/rustlib").join(host).join("lib"))
                .filter_map(Library::precompiled)
                .collect(),
        })
    }
}

fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
}

/// The variables that [`libdevice`] reads, `PATH` aside.
pub(crate) const LIBDEVICE_VARIABLES: [&str; 3] = ["GPU_MATH_LIBDEVICE", "CUDA_PATH", "CUDA_HOME"];

/// NVIDIA's math library, for `math = "cuda"`: the file that `GPU_MATH_LIBDEVICE` names, or the one in
/// the toolkit at `CUDA_PATH`, at `CUDA_HOME`, around the `nvcc` on `PATH`, or at `/usr/local/cuda`.
pub fn libdevice() -> Result<PathBuf, Error> {
    let [file, toolkits @ ..] =
        LIBDEVICE_VARIABLES.map(|name| env::var_os(name).map(PathBuf::from));
    if let Some(file) = file {
        return file.metadata().at("find", &file).map(|_| file);
    }
    let path = env::var_os("PATH").unwrap_or_default();
    let around_nvcc = env::split_paths(&path).filter_map(|folder| {
        Some(folder.join("nvcc").canonicalize().ok()?.parent()?.parent()?.to_owned())
    });
    let toolkits =
        toolkits.into_iter().flatten().chain(around_nvcc).chain(["/usr/local/cuda".into()]);
    let mut files = toolkits.map(|toolkit| toolkit.join("nvvm/libdevice/libdevice.10.bc"));
    files.find(|file| file.exists()).ok_or(Error::NoLibdevice)
}
