//! The headers that stand in for the CUDA toolkit's and the system's.

use std::path::{Path, PathBuf};
use std::{fs, io};

/// The folder that holds the headers' text. Only their aliases are on the include path, so that
/// they never hide a user's header of the same name.
pub const FOLDER: &str = "gpu-math";

const SYSTEM: &str = "system";
const TOOLKIT: &str = "toolkit";
pub const HIP: &str = "hip";
/// The folders of aliases, by whose headers they stand in for.
pub const GROUPS: [&str; 3] = [SYSTEM, TOOLKIT, HIP];

macro_rules! headers {
    ($($name:literal: $group:ident $aliases:literal,)*) => {
        &[$(($name, include_str!(concat!("../../include/", $name)), $group, $aliases)),*]
    };
}

/// Each header, its text, its group, and the names that it answers to.
const HEADERS: &[(&str, &str, &str, &str)] = headers! {
    "cuda.h": TOOLKIT "cuda_runtime.h cuda_runtime_api.h device_functions.h \
        device_launch_parameters.h vector_types.h vector_functions.h builtin_types.h driver_types.h \
        math_functions.h",
    "driver.h": TOOLKIT "cuda.h",
    "libc.h": SYSTEM "stdio.h stdlib.h string.h stddef.h stdint.h inttypes.h stdbool.h limits.h \
        float.h time.h assert.h stdarg.h unistd.h sys/time.h sys/types.h cstdio cstdlib cstring \
        cstddef cstdint cinttypes climits cfloat ctime cassert new",
    "traits.h": SYSTEM "type_traits concepts",
    "utilities.h": SYSTEM "initializer_list",
    "math_library.h": SYSTEM "math.h cmath",
    "host_api.h": TOOLKIT "",
    "math_constants.h": TOOLKIT "math_constants.h",
    "half.h": TOOLKIT "cuda_fp16.h cuda_bf16.h cublas_v2.h cublasLt.h mma.h",
    "half_math.h": TOOLKIT "",
    "fp8.h": TOOLKIT "cuda_fp8.h",
    "atomic.h": TOOLKIT "cuda/atomic cuda/std/atomic",
    "system_atomics.h": TOOLKIT "",
    "copies.h": TOOLKIT "cuda_pipeline.h cuda_pipeline_primitives.h cuda/pipeline \
        cooperative_groups/memcpy_async.h",
    "scopes.h": TOOLKIT "",
    "alignment.h": TOOLKIT "",
    "min_max.h": TOOLKIT "",
    "complex.h": TOOLKIT "cuComplex.h cufft.h cufftXt.h",
    "thrust_complex.h": TOOLKIT "thrust/complex.h",
    "texture.h": TOOLKIT "",
    "random.h": TOOLKIT "curand_kernel.h",
    "rearrangements.h": TOOLKIT "cub/cub.cuh cub/block/block_radix_sort.cuh \
        cub/block/block_exchange.cuh cub/block/block_adjacent_difference.cuh",
    "collectives.h": TOOLKIT "cub/warp/warp_reduce.cuh cub/warp/warp_scan.cuh \
        cub/block/block_reduce.cuh cub/block/block_scan.cuh cub/block/block_load.cuh \
        cub/block/block_store.cuh cub/util_type.cuh",
    "packed.h": TOOLKIT "",
    "ptx.h": TOOLKIT "",
    "ptx_memory.h": TOOLKIT "",
    "ptx_half.h": TOOLKIT "",
    "survey.h": TOOLKIT "",
    "host_library.h": SYSTEM "",
    "cooperative_groups.h": TOOLKIT "cooperative_groups.h cooperative_groups/reduce.h \
        cooperative_groups/scan.h",
    "standard_library.h": SYSTEM "algorithm array bit limits numbers utility string vector map \
        iostream fstream sstream chrono compare random functional cuda/std/limits \
        cuda/std/type_traits cuda/std/array cuda/std/utility cuda/std/cmath cuda/std/cstdint \
        cuda/std/cstddef cuda/std/bit cuda/functional cuda/std/functional thrust/device_vector.h thrust/host_vector.h \
        thrust/pair.h thrust/functional.h",
    "containers.h": SYSTEM "tuple optional span cuda/std/tuple cuda/std/optional cuda/std/span \
        thrust/tuple.h",
    "hip.h": HIP "hip/hip_runtime.h hip/hip_runtime_api.h hip/hip_vector_types.h hip/math_functions.h",
    "hip_library.h": HIP "hip/hip_fp16.h hip/hip_bf16.h hip/hip_complex.h \
        hip/hip_cooperative_groups.h hip/hip_math_constants.h",
};

/// Writes the headers to `root`.
pub fn install(root: &Path) -> io::Result<()> {
    let texts = root.join(FOLDER);
    fs::create_dir_all(&texts)?;
    fs::write(texts.join("math_declarations.h"), super::declarations::math())?;
    for (name, text, group, aliases) in HEADERS {
        fs::write(texts.join(name), text)?;
        for alias in aliases.split_whitespace() {
            let path = root.join(group).join(alias);
            fs::create_dir_all(path.parent().unwrap_or(root))?;
            fs::write(path, format!("#include <../{FOLDER}/{name}>\n"))?;
        }
    }
    Ok(())
}

/// The name in `#include <..>`, if `path` within the root is an alias of a real header.
pub fn stands_in_for(path: &Path) -> Option<String> {
    let name = [SYSTEM, TOOLKIT].iter().find_map(|group| path.strip_prefix(group).ok())?;
    name.to_str().filter(|name| !name.starts_with("..")).map(str::to_owned)
}

/// Whether `folder` has the toolkit's own headers, or ROCm's.
pub fn is_toolkits(folder: &Path) -> bool {
    let marks = ["crt/host_defines.h", "cuda/std/__cccl", "hip/amd_detail"];
    marks.iter().any(|mark| folder.join(mark).exists())
}

/// The folder of headers in the CUDA toolkit at `root`.
pub fn toolkit_headers(root: &Path) -> Option<PathBuf> {
    let target = format!("targets/{}-linux/include", std::env::consts::ARCH);
    let candidates = ["include", &target, "targets/sbsa-linux/include"].map(|it| root.join(it));
    candidates.into_iter().find(|folder| folder.join("cuda_runtime.h").is_file())
}
