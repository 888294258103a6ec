//! How a file is compiled, in nvcc's terms.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

/// The flags that the kernels are built with today. The default is nvcc's on this machine.
///
/// ```
/// let options = gpu_math_migrate::Options { fmad: false, ..Default::default() };
/// assert_eq!(options.architecture().to_string(), "sm_75");
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    /// `-I`, and then `-isystem`.
    pub include_folders: Vec<PathBuf>,
    /// `-include`
    pub first_headers: Vec<PathBuf>,
    /// `-D`, as `NAME` or `NAME=VALUE`.
    pub definitions: Vec<String>,
    /// `-U`. As in nvcc, `-D` wins over it wherever it stands.
    pub undefinitions: Vec<String>,
    /// The macros that other flags make nvcc define, such as `__CUDACC_RDC__`.
    pub implied_macros: Vec<&'static str>,
    /// `--std`, such as `c++17`.
    pub standard: String,
    /// The GPUs of `-arch` and `-gencode`. The code is read as it is for the newest.
    pub architectures: Vec<Architecture>,
    /// Whether the host is 64-bit Arm. Otherwise it is x86-64.
    pub is_arm_host: bool,
    /// Whether plain `char` is unsigned, as it is on Arm hosts.
    pub is_char_unsigned: bool,
    /// The CUDA toolkit. Its headers help to find the template instances that host code launches.
    pub toolkit: Option<PathBuf>,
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
    /// Whether every kernel is `unsafe` and keeps its raw pointers, even if it has a safe form.
    pub raw_pointers: bool,
    /// Whether no kernel reaches before a pointer that it is given, so that any index suits a slice.
    pub no_halos: bool,
    /// Whether a kernel that may reach before a pointer stays `unsafe`. Otherwise it also takes the
    /// index at which the pointer was, and the glue, which does not know that, leaves it in CUDA.
    pub raw_halos: bool,
}

/// A GPU as nvcc names it.
///
/// ```
/// let hopper: gpu_math_migrate::Architecture = "compute_90a".parse().unwrap();
/// assert_eq!((hopper.number, hopper.suffix), (90, Some('a')));
/// ```
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub struct Architecture {
    /// Ten times the compute capability.
    pub number: u32,
    /// `a` for the features of that GPU alone, or `f` for those of its family.
    pub suffix: Option<char>,
}

impl Architecture {
    pub(crate) const fn new(number: u32) -> Self {
        Self { number, suffix: None }
    }
}

impl FromStr for Architecture {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let rest = ["sm_", "compute_", "lto_"].iter().find_map(|it| name.strip_prefix(it));
        let rest = rest.unwrap_or_default();
        let digits = rest.strip_suffix(['a', 'f']).unwrap_or(rest);
        let number = digits.parse().ok().filter(|number| (10..1000).contains(number));
        let number = number.ok_or("expected a name such as sm_90")?;
        Ok(Self { number, suffix: rest[digits.len()..].chars().next() })
    }
}

impl fmt::Display for Architecture {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "sm_{}{}", self.number, String::from_iter(self.suffix))
    }
}

impl Default for Options {
    fn default() -> Self {
        let is_arm_host = cfg!(target_arch = "aarch64");
        Self {
            include_folders: Vec::new(),
            first_headers: Vec::new(),
            definitions: Vec::new(),
            undefinitions: Vec::new(),
            implied_macros: Vec::new(),
            standard: "c++17".to_owned(),
            architectures: Vec::new(),
            is_arm_host,
            is_char_unsigned: is_arm_host,
            toolkit: None,
            instances: Vec::new(),
            kernels: Vec::new(),
            ftz: false,
            fmad: true,
            precise_division: true,
            precise_sqrt: true,
            fast_functions: false,
            restrict: false,
            cuda_math: false,
            raw_pointers: false,
            no_halos: false,
            raw_halos: false,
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
    /// The GPU that `__CUDA_ARCH__` stands for.
    pub fn architecture(&self) -> Architecture {
        self.architectures.iter().copied().max().unwrap_or(Architecture::new(75))
    }

    /// Whether the right side of an assignment to a record comes first. Before C++17, it is a call like any other.
    pub(crate) fn assigns_from_the_right(&self) -> bool {
        !matches!(&*self.standard, "c++11" | "c++14")
    }

    /// The flags that decide how float operations round.
    pub(crate) fn rounding_flags(&self) -> Vec<String> {
        let fast = self.fast_functions.then(|| "--use_fast_math".to_owned());
        let others = [
            format!("--ftz={}", self.ftz),
            format!("--fmad={}", self.fmad),
            format!("--prec-div={}", self.precise_division),
            format!("--prec-sqrt={}", self.precise_sqrt),
        ];
        fast.into_iter().chain(others).collect()
    }

    /// The arguments that make nvcc compile a file in the same way.
    pub(crate) fn nvcc_arguments(&self) -> std::io::Result<Vec<String>> {
        let mut arguments = vec![format!("--std={}", self.standard)];
        arguments.extend(["--expt-relaxed-constexpr", "--extended-lambda"].map(str::to_owned));
        arguments.extend(self.restrict.then(|| "--restrict".to_owned()));
        arguments.extend(self.rounding_flags());
        if self.is_char_unsigned != Self::default().is_char_unsigned {
            let sign = if self.is_char_unsigned { "unsigned" } else { "signed" };
            arguments.push(format!("-Xcompiler=-f{sign}-char"));
        }
        for folder in &self.include_folders {
            arguments.push(format!("-I{}", std::path::absolute(folder)?.display()));
        }
        for header in &self.first_headers {
            // One that is not here is searched for in the include folders.
            let found = header.canonicalize().unwrap_or_else(|_| header.clone());
            arguments.push(format!("-include={}", found.display()));
        }
        arguments.extend(self.definitions.iter().map(|definition| format!("-D{definition}")));
        arguments.extend(self.undefinitions.iter().map(|name| format!("-U{name}")));
        Ok(arguments)
    }
}
