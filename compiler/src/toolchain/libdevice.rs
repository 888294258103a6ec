//! Finds NVIDIA's math library.

use std::env;
use std::path::PathBuf;

use crate::Error;
use crate::error::AtPath;

/// The variables that [`libdevice`] reads, `PATH` aside.
pub const LIBDEVICE_VARIABLES: [&str; 3] = ["GPU_MATH_LIBDEVICE", "CUDA_PATH", "CUDA_HOME"];

/// NVIDIA's math library, for `math = "cuda"`: the file that `GPU_MATH_LIBDEVICE` names, or the one in
/// the toolkit at `CUDA_PATH`, at `CUDA_HOME`, around the `nvcc` on `PATH`, or at `/usr/local/cuda`.
pub fn libdevice() -> Result<PathBuf, Error> {
    let [file, toolkits @ ..] =
        LIBDEVICE_VARIABLES.map(|name| env::var_os(name).map(PathBuf::from));
    if let Some(file) = file {
        return file.metadata().at("find", &file).map(|_| file);
    }
    let path = env::var_os("PATH").unwrap_or_default();
    let nvcc = format!("nvcc{}", env::consts::EXE_SUFFIX);
    let around_nvcc = env::split_paths(&path).filter_map(|folder| {
        Some(folder.join(&nvcc).canonicalize().ok()?.parent()?.parent()?.to_owned())
    });
    let toolkits =
        toolkits.into_iter().flatten().chain(around_nvcc).chain(["/usr/local/cuda".into()]);
    let mut files = toolkits.map(|toolkit| toolkit.join("nvvm/libdevice/libdevice.10.bc"));
    files.find(|file| file.exists()).ok_or(Error::NoLibdevice)
}
