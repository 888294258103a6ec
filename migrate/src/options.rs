//! How a file is compiled, in nvcc's terms.

use std::path::PathBuf;

/// The flags that the kernels are built with today. The default is nvcc's.
#[derive(Clone, Debug)]
pub struct Options {
    /// `-I`
    pub include_folders: Vec<PathBuf>,
    /// `-D`, as `NAME` or `NAME=VALUE`.
    pub definitions: Vec<String>,
    /// `--std`, such as `c++17`.
    pub standard: String,
    /// The number in `--gpu-architecture=sm_75`, which sets `__CUDA_ARCH__`.
    pub architecture: u32,
    /// Instances of kernel templates that the file does not launch, such as `scale<float>`.
    pub instances: Vec<String>,
    /// The names of the kernels to translate. With none, all are.
    pub kernels: Vec<String>,
    /// `--ftz`
    pub ftz: bool,
    /// `--fmad`
    pub fmad: bool,
    /// `--prec-div`
    pub precise_division: bool,
    /// `--prec-sqrt`
    pub precise_sqrt: bool,
    /// The part of `--use_fast_math` that no other flag gives: `sinf` means `__sinf`, and so on.
    pub fast_functions: bool,
    /// `--restrict`: the pointers that a kernel is given never alias.
    pub restrict: bool,
    /// Whether math functions come from NVIDIA's libdevice.
    pub cuda_math: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            include_folders: Vec::new(),
            definitions: Vec::new(),
            standard: "c++17".to_owned(),
            architecture: 75,
            instances: Vec::new(),
            kernels: Vec::new(),
            ftz: false,
            fmad: true,
            precise_division: true,
            precise_sqrt: true,
            fast_functions: false,
            restrict: false,
            cuda_math: false,
        }
    }
}

/// C++ that makes the instances when it follows the file, one on each line.
pub fn instantiations(instances: &[String]) -> String {
    let line = |(number, instance): (usize, &String)| {
        format!("auto* gpu_math_instance_{number} = &{};\n", instance.replace(['\r', '\n'], " "))
    };
    instances.iter().enumerate().map(line).collect()
}

impl Options {
    /// The arguments that make nvcc compile a file in the same way.
    pub(crate) fn nvcc_arguments(&self) -> std::io::Result<Vec<String>> {
        let mut arguments = vec![format!("--std={}", self.standard)];
        arguments.push("--expt-relaxed-constexpr".to_owned());
        arguments.extend(self.fast_functions.then(|| "--use_fast_math".to_owned()));
        arguments.extend(self.restrict.then(|| "--restrict".to_owned()));
        arguments.extend([
            format!("--ftz={}", self.ftz),
            format!("--fmad={}", self.fmad),
            format!("--prec-div={}", self.precise_division),
            format!("--prec-sqrt={}", self.precise_sqrt),
        ]);
        for folder in &self.include_folders {
            arguments.push(format!("-I{}", std::path::absolute(folder)?.display()));
        }
        arguments.extend(self.definitions.iter().map(|definition| format!("-D{definition}")));
        Ok(arguments)
    }
}
