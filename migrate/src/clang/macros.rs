//! The macros that nvcc defines before it reads a file, where they differ from clang's.

use itertools::Itertools;

use crate::{Architecture, Options};

const NVCC: &str = "__CUDACC__=1 __NVCC__=1 __CUDACC_VER_MAJOR__=13 __CUDACC_VER_MINOR__=0 \
    __CUDACC_VER_BUILD__=88 __CUDA_API_VER_MAJOR__=13 __CUDA_API_VER_MINOR__=0 \
    __NVCC_DIAG_PRAGMA_SUPPORT__=1 __CUDACC_DEVICE_ATOMIC_BUILTINS__=1 CUDA_DOUBLE_MATH_FUNCTIONS=1 \
    __GNUC__=12 __GNUC_MINOR__=2 __GNUC_PATCHLEVEL__=0 __GNUG__=12";
const CLANG_ONLY: &str = "__clang__ __clang_major__ __clang_minor__ __clang_patchlevel__ \
    __clang_version__ __llvm__ __CUDA__ __NVPTX__ __PTX__ __LITTLE_ENDIAN__ __CUDA_ARCH__";

/// Directives that turn clang's macros into nvcc's, and then apply `-U` and `-D`.
pub fn directives(options: &Options, architecture: Architecture) -> String {
    let Architecture { number, suffix } = architecture;
    let listed = options.architectures.iter().chain([&architecture]).map(|it| it.number * 10);
    let mut own = vec![
        format!("__CUDA_ARCH__={number}0"),
        format!("__CUDA_ARCH_LIST__={}", listed.sorted().dedup().join(",")),
    ];
    own.extend(options.cuda_math.then(|| "__CUDA_MATH".to_owned()));
    own.extend(suffix.map(|_| format!("__CUDA_ARCH_FAMILY_SPECIFIC__={number}0")));
    if suffix == Some('a') {
        own.push(format!("__CUDA_ARCH_SPECIFIC__={number}0"));
        own.push(format!("__CUDA_ARCH_FEAT_SM{number}_ALL"));
    }
    let definitions = (NVCC.split_whitespace().chain(options.implied_macros.iter().copied()))
        .chain(own.iter().map(String::as_str));
    // As on a command line, a macro ends with its first line. The comment keeps a last backslash
    // from joining the next directive to it.
    let line = |text: &str| format!("{} /**/\n", text.split(['\r', '\n']).next().unwrap_or(text));
    let define = |definition: &str| {
        let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
        line(&format!("#define {name} {value}"))
    };
    let undefine = |name: &str| line(&format!("#undef {name}"));
    (CLANG_ONLY.split_whitespace().map(undefine))
        .chain(definitions.map(define))
        .chain(options.undefinitions.iter().map(|name| undefine(name)))
        .chain(options.definitions.iter().map(|definition| define(definition)))
        .collect()
}
