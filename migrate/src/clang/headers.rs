//! The headers that stand in for the CUDA toolkit's and the system's.

use std::path::Path;
use std::{fs, io};

macro_rules! headers {
    ($($name:literal: $aliases:literal,)*) => {
        [$(($name, include_str!(concat!("../../include/", $name)), $aliases)),*]
    };
}

/// Each header, its text, and the other names that it answers to.
const HEADERS: [(&str, &str, &str); 12] = headers! {
    "cuda.h": "cuda_runtime.h cuda_runtime_api.h device_functions.h device_launch_parameters.h \
        vector_types.h vector_functions.h builtin_types.h driver_types.h math_functions.h",
    "libc.h": "stdio.h stdlib.h string.h stddef.h stdint.h inttypes.h stdbool.h limits.h float.h \
        time.h assert.h stdarg.h unistd.h sys/time.h sys/types.h cstdio cstdlib cstring cstddef \
        cstdint climits cfloat ctime cassert new",
    "traits.h": "type_traits concepts",
    "math_library.h": "math.h cmath",
    "host_api.h": "",
    "math_constants.h": "",
    "half.h": "cuda_fp16.h cuda_bf16.h cublas_v2.h cublasLt.h mma.h",
    "complex.h": "cuComplex.h cufft.h cufftXt.h",
    "texture.h": "",
    "host_library.h": "",
    "cooperative_groups.h": "cooperative_groups/reduce.h",
    "standard_library.h": "algorithm array bit limits numbers utility string vector map iostream \
        fstream sstream cuda/std/limits cuda/std/type_traits cuda/std/array cuda/std/utility \
        chrono compare random thrust/device_vector.h thrust/host_vector.h",
};

/// The folder that holds the headers' text. Only their aliases are on the include path, so that
/// they never hide a user's header of the same name.
pub const FOLDER: &str = "gpu-math";

/// Writes the headers to `root`, and returns the folder to search.
pub fn install(root: &Path) -> io::Result<std::path::PathBuf> {
    let (texts, searched) = (root.join(FOLDER), root.join("include"));
    fs::create_dir_all(&texts)?;
    fs::write(texts.join("math_declarations.h"), super::declarations::math())?;
    for (name, text, aliases) in HEADERS {
        fs::write(texts.join(name), text)?;
        let is_toolkits = matches!(name, "cuda.h" | "math_constants.h" | "cooperative_groups.h");
        for alias in aliases.split_whitespace().chain(is_toolkits.then_some(name)) {
            let path = searched.join(alias);
            fs::create_dir_all(path.parent().unwrap_or(&searched))?;
            fs::write(path, format!("#include <../{FOLDER}/{name}>\n"))?;
        }
    }
    Ok(searched)
}
