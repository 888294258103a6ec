//! Failures of the build itself. What is wrong with a user's code is a [`Violation`](crate::Violation).

use std::path::{Path, PathBuf};

use gpu_math_protocol::signature::Malformed;

use crate::toolchain::{LLVM_VARIABLE, LlvmFault};

/// Why the device build could not be done.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Error {
    #[error("cannot {action} {}: {source}", path.display())]
    Io { action: &'static str, path: PathBuf, source: std::io::Error },

    #[error("`{command}` failed:\n{output}")]
    Command { command: String, output: String },

    #[error("{0} is not set; call `gpu_math::build()` from a build script")]
    NotABuildScript(&'static str),

    #[error("{0}")]
    Manifest(String),

    #[error(
        "cannot tell from {} how cargo built this crate's dependencies: {reason}; \
         run `cargo clean`, and if that does not help, this version of cargo needs a newer gpu-math",
        path.display()
    )]
    UnknownLayout { path: PathBuf, reason: String },

    #[error(
        "gpu-math cannot be trusted with {rustc} and LLVM {llvm}, since its test of them went wrong: \
         {fault}\nuse another version of Rust, or a newer gpu-math"
    )]
    Canary { rustc: String, llvm: String, fault: String },

    #[error("the dependency `{name}` does not compile for the GPU:\n{output}")]
    Dependency { name: String, output: String },

    /// `rustc -vV` printed this, which lacks the host or the version of LLVM.
    #[error("`rustc -vV` does not name a host and a version of LLVM; it printed {0:?}")]
    UnknownToolchain(String),

    /// rustc has LLVM linked into it, and `GPU_MATH_LLVM` is not set. `needed` is a major version.
    #[error("the Rust toolchain in {} has no shared LLVM library; {}", sysroot.display(), llvm_remedy(*needed))]
    NoLlvm { sysroot: PathBuf, needed: u32 },

    /// The library that rustc loads, or the one that `GPU_MATH_LLVM` names, cannot make PTX.
    #[error("cannot use {} as LLVM: {fault}; {}", path.display(), llvm_remedy(*needed))]
    UnusableLlvm { path: PathBuf, needed: u32, fault: LlvmFault },

    #[error(
        "`math = \"cuda\"` needs NVIDIA's libdevice.10.bc; set CUDA_PATH to a CUDA toolkit, \
         or GPU_MATH_LIBDEVICE to the file"
    )]
    NoLibdevice,

    /// A kernel needs generated CPU code, and either gpu-math or this LLVM cannot make it.
    #[error(
        "gpu-math must compile this kernel for the CPU itself, and cannot for `{triple}`; \
         it needs x86-64 or AArch64, and an LLVM that has that target"
    )]
    NoCpuBackend { triple: String },

    #[error("unknown GPU architecture {given}; expected one of {}", crate::Architecture::names())]
    UnknownArchitecture { given: String },

    /// What `#[kernel]` exported is not what this compiler reads.
    #[error(
        "cannot read the signature of `{kernel}`: {fault}; use one version of gpu-math in `[dependencies]` and `[build-dependencies]`"
    )]
    Signature { kernel: String, fault: Malformed },

    /// LLVM refused what we gave it. If that is one kernel, users get a `Violation` instead.
    #[error("a bug in gpu-math kept it from compiling {subject}; report it with this: {message}")]
    Llvm { subject: String, message: String },

    #[error(
        "the PTX of `{kernel}` has `{instruction}`, whose rounding is not fixed; this LLVM cannot be trusted with it"
    )]
    LostRounding { kernel: String, instruction: String },

    /// LLVM wrote the PTX in a way that hides something which the runtime must find there.
    #[error("cannot find {mark} in the PTX of `{kernel}`; this LLVM needs a newer gpu-math")]
    LostMark { kernel: String, mark: &'static str },

    /// LLVM ignored the request to flush subnormals in a function of libdevice.
    #[error(
        "the PTX of `{kernel}` has `{instruction}` in a libdevice function that must flush; this LLVM cannot be trusted with `ftz` under `math = \"cuda\"`"
    )]
    LostFtz { kernel: String, instruction: String },
}

fn llvm_remedy(needed: u32) -> String {
    let (file, source) = match std::env::consts::OS {
        "windows" => ("LLVM-C.dll", "LLVM's installer"),
        "macos" => ("libLLVM.dylib", "Homebrew's `llvm`"),
        _ => ("libLLVM.so", "conda-forge's and most distributions' packages"),
    };
    format!(
        "set {LLVM_VARIABLE} to the absolute path of a {file} of version {needed} or later \
         that has the NVPTX target, as in {source}"
    )
}

/// Names the file in an I/O error.
pub trait AtPath<T> {
    fn at(self, action: &'static str, path: impl AsRef<Path>) -> Result<T, Error>;
}

impl<T> AtPath<T> for std::io::Result<T> {
    fn at(self, action: &'static str, path: impl AsRef<Path>) -> Result<T, Error> {
        self.map_err(|source| Error::Io { action, path: path.as_ref().to_owned(), source })
    }
}
