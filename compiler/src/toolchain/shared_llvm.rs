//! Finds LLVM's shared library, and checks that it can do our work.

use std::env;
use std::error::Error as _;
use std::ffi::c_uint;
use std::path::{self, Path, PathBuf};

use libloading::Library;

use super::files_in;
use crate::llvm;

/// The variable that names a shared LLVM to use in place of the toolchain's.
pub const LLVM_VARIABLE: &str = "GPU_MATH_LLVM";

/// With these, the dynamic loaders of glibc and macOS print each library that a program loads.
/// A distribution's rustc has its LLVM outside the sysroot, wherever the loader finds it.
pub const TRACE_LOADER: [(&str, &str); 2] = [("LD_DEBUG", "libs"), ("DYLD_PRINT_LIBRARIES", "1")];

/// Why a file cannot serve as LLVM.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LlvmFault {
    /// The path leads nowhere, or to a folder.
    #[error("there is no such file")]
    NoFile,
    /// The system's loader refused the file, with this message.
    #[error("it does not load ({0})")]
    Unloadable(String),
    /// It is some other shared library.
    #[error("it does not have LLVM's C API")]
    NotLlvm,
    /// Its major version is below that of rustc's LLVM.
    #[error("it is older than rustc's LLVM, so it cannot read rustc's bitcode")]
    TooOld,
    /// It was built without the backend that writes PTX.
    #[error("it was built without the NVPTX target")]
    NoNvptx,
    /// It lacks a function of the C API, which this message of the loader names.
    #[error("it lacks a function that gpu-math calls ({0})")]
    Incomplete(String),
}

/// The file that [`LLVM_VARIABLE`] names, unless that is unset or empty.
pub fn chosen() -> Option<PathBuf> {
    // Given a bare name, the loader would search the system's folders.
    path::absolute(env::var_os(LLVM_VARIABLE)?).ok()
}

/// The LLVM in what a loader printed under [`TRACE_LOADER`]. A wrapper's libraries come before rustc's.
pub fn in_trace(trace: &str) -> Option<PathBuf> {
    let loaded = trace.lines().filter_map(|line| match line.strip_prefix("dyld") {
        Some(rest) => Some(&rest[rest.find('/')?..]),
        None => Some(line.split_once("calling init: ")?.1),
    });
    loaded.map(PathBuf::from).rfind(|path| {
        let rest = file_name(path).strip_prefix("libLLVM");
        rest.is_some_and(|rest| rest.starts_with(['.', '-']))
    })
}

/// For systems whose loader prints no trace.
pub fn in_sysroot(sysroot: &Path, major: u32) -> Option<PathBuf> {
    // rustup's `libLLVM-22-rust-….so` is only a linker script.
    let versioned = format!("libLLVM.so.{major}.");
    let mut files = files_in(&sysroot.join("lib")).ok()?;
    files.find(|file| file_name(file).starts_with(&versioned) || file.ends_with("libLLVM.dylib"))
}

fn file_name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

/// Loads the library if its major version is `needed` or later, and returns its whole version.
pub fn load(path: &Path, needed: u32) -> Result<String, LlvmFault> {
    type GetVersion = unsafe extern "C" fn(*mut c_uint, *mut c_uint, *mut c_uint);
    if !path.is_file() {
        return Err(LlvmFault::NoFile);
    }
    // SAFETY: rustc itself loads this library, or the user has named it as LLVM.
    let library = unsafe { Library::new(path) }.map_err(|it| LlvmFault::Unloadable(cause(&it)))?;
    // SAFETY: the address is never used.
    let has = |symbol: &str| unsafe { library.get::<*const ()>(symbol) }.is_ok();
    if !has("LLVMContextCreate") {
        return Err(LlvmFault::NotLlvm);
    }
    let (mut major, mut minor, mut patch) = (0, 0, 0);
    // SAFETY: the type is that of LLVM's headers, which have had the function since version 16.
    unsafe {
        let get_version = library.get::<GetVersion>("LLVMGetVersion");
        get_version.map_err(|_| LlvmFault::TooOld)?(&raw mut major, &raw mut minor, &raw mut patch);
    }
    if major < needed {
        return Err(LlvmFault::TooOld);
    }
    if !has("LLVMInitializeNVPTXTarget") {
        return Err(LlvmFault::NoNvptx);
    }
    llvm::load(path).map_err(|error| LlvmFault::Incomplete(cause(&error)))
}

/// The system's own words, which `libloading` keeps behind a message such as "dlopen failed".
fn cause(error: &libloading::Error) -> String {
    error.source().map_or_else(|| error.to_string(), ToString::to_string)
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::in_trace;

    #[test]
    fn reads_the_traces_of_glibc_and_macos() {
        let debian = "  71:\t  trying file=/usr/bin/../lib/libLLVM.so.21.1\n\
                      71:\tcalling init: /lib/x86_64-linux-gnu/libLLVM.so.21.1\n\
                      71:\tcalling init: /lib/x86_64-linux-gnu/libLLVMOffload.so\n\
                      71:\tcalling init: /lib/x86_64-linux-gnu/librustc_driver-0f.so";
        let homebrew = "dyld[71]: <4C4C-44> /opt/home brew/llvm/lib/libLLVM.dylib\n\
                        dyld[71]: <5D5D-55> /usr/lib/libSystem.B.dylib";
        let is_found = |trace, path| in_trace(trace).as_deref() == Some(Path::new(path));
        assert!(is_found(debian, "/lib/x86_64-linux-gnu/libLLVM.so.21.1"));
        assert!(is_found(homebrew, "/opt/home brew/llvm/lib/libLLVM.dylib"));
        assert_eq!(in_trace("71:\tcalling init: /libLLVM.d/librustc_driver-0f.so"), None);
    }
}
