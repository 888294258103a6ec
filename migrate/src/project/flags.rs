//! nvcc's flags, in all the ways that it lets them be written.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::{Architecture, Error, Options};

/// The flags with a value that matter here. Each has nvcc's long name first, and then other names,
/// clang's and hipcc's among them.
const WITH_VALUE: [&str; 17] = [
    "include-path I",
    "system-include isystem",
    "pre-include include",
    "define-macro D",
    "undefine-macro U",
    "optimize O",
    "std",
    "gpu-architecture arch cuda-gpu-arch",
    "generate-code gencode",
    "relocatable-device-code rdc",
    "compiler-options Xcompiler",
    "options-file optf",
    "target-directory target-dir",
    "ftz",
    "fmad",
    "prec-div",
    "prec-sqrt",
];
const SWITCHES: [&str; 10] = [
    "use_fast_math use-fast-math",
    "restrict",
    "device-c dc fgpu-rdc",
    "device-debug G",
    "extended-lambda expt-extended-lambda",
    "expt-relaxed-constexpr",
    "funsigned-char",
    "fsigned-char",
    "ffp-contract=off",
    "fgpu-flush-denormals-to-zero",
];
/// The flags that change nothing in a translation.
const IDLE_WITH_VALUE: &str = "x l library L library-path ccbin compiler-bindir code gpu-code \
    Xptxas ptxas-options Xlinker linker-options Xnvlink Xcudafe Xfatbin maxrregcount cudart t \
    threads default-stream Werror diag-suppress diag-warn diag-error MF MT machine compress-mode";
const IDLE_SWITCHES: &str = "c compile g debug w disable-warnings lineinfo generate-line-info m64 \
    MD MMD MP shared dlto keep res-usage resource-usage src-in-ptx extra-device-vectorization \
    Wno-deprecated-gpu-targets Wno-deprecated-declarations allow-unsupported-compiler \
    forward-unknown-to-host-compiler forward-unknown-to-host-linker forward-unknown-opts";
/// Files of options may name each other, so one could name itself.
const MAX_FILE_DEPTH: usize = 8;

/// The flags of one compilation.
///
/// ```
/// use gpu_math_migrate::Flags;
///
/// let words = ["-arch=sm_90a", "k.cu", "-fmad", "false"].map(Into::into);
/// let (flags, others) = Flags::extract(words, "".as_ref())?;
/// assert!(others == ["k.cu"] && !flags.options()?.fmad);
/// # Ok::<(), gpu_math_migrate::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Flags {
    /// The long name and the value of each. A path is relative to the current folder.
    given: Vec<(&'static str, String)>,
    pub(super) compiler: Option<PathBuf>,
}

fn long_name(table: &[&'static str], name: &str) -> Option<&'static str> {
    table.iter().find(|names| names.split(' ').any(|it| it == name))?.split(' ').next()
}

fn invalid(name: &str, value: &str, reason: impl ToString) -> Error {
    Error::Flag { flag: format!("--{name}={value}"), reason: reason.to_string() }
}

/// Splits a command line as a shell would.
pub(super) fn split_words(line: &str) -> Option<Vec<String>> {
    // On Windows a backslash separates folders, unless a quote follows it.
    let line = match cfg!(windows) {
        true => &line.replace('\\', r"\\").replace(r#"\\""#, r#"\""#),
        false => line,
    };
    shlex::split(&line.replace("\r\n", "\n"))
}

impl Flags {
    /// Takes nvcc's flags out of a command line that runs in `folder`, and returns the other words too.
    pub fn extract(
        words: impl IntoIterator<Item = OsString>,
        folder: &Path,
    ) -> Result<(Self, Vec<OsString>), Error> {
        let mut flags = Self::default();
        let others = flags.read(words.into_iter().collect(), folder, 0)?;
        Ok((flags, others))
    }

    /// Adds flags that win over these. If they name a GPU, it replaces all that these name.
    pub fn overridden_by(mut self, later: &Self) -> Self {
        let names_gpu = |it: &(&str, _)| matches!(it.0, "gpu-architecture" | "generate-code");
        if later.given.iter().any(names_gpu) {
            self.given.retain(|it| !names_gpu(it));
        }
        self.given.extend(later.given.iter().cloned());
        self
    }

    fn read(
        &mut self,
        words: Vec<OsString>,
        folder: &Path,
        depth: usize,
    ) -> Result<Vec<OsString>, Error> {
        let (mut words, mut others) = (words.into_iter(), Vec::new());
        while let Some(word) = words.next() {
            let text = word.to_str().unwrap_or_default();
            if text == "--" {
                others.extend([word].into_iter().chain(words));
                break;
            }
            let Some(bare) = text.strip_prefix("--").or(text.strip_prefix('-')) else {
                match text.strip_prefix('@') {
                    Some(file) => self.add("options-file", file, folder, depth)?,
                    None => others.push(word),
                }
                continue;
            };
            let (name, value) = bare.split_once('=').map_or((bare, None), |(a, b)| (a, Some(b)));
            let is_in = |list: &str| list.split_whitespace().any(|it| it == name);
            let mut value = || match value.map(OsString::from).or_else(|| words.next()) {
                Some(value) => {
                    value.into_string().map_err(|_| invalid(name, "..", "it is not UTF-8"))
                }
                None => Err(invalid(name, "", "a value is missing")),
            };
            // As in `-Iinclude` and `-O3`.
            let joined = ["isystem", "I", "D", "U", "O", "L", "l"]
                .into_iter()
                .find_map(|short| Some((short, text[1..].strip_prefix(short)?)));
            if let Some(switch) = long_name(&SWITCHES, bare) {
                self.given.push((switch, String::new()));
            } else if let Some(name) = long_name(&WITH_VALUE, name) {
                self.add(name, &value()?, folder, depth)?;
            } else if is_in(IDLE_WITH_VALUE) {
                value()?;
            } else if is_in(IDLE_SWITCHES) {
            } else if let Some((short, value)) = joined {
                if let Some(name) = long_name(&WITH_VALUE, short) {
                    self.add(name, value, folder, depth)?;
                }
            } else {
                others.push(word);
            }
        }
        Ok(others)
    }

    fn add(
        &mut self,
        name: &'static str,
        value: &str,
        folder: &Path,
        depth: usize,
    ) -> Result<(), Error> {
        let words = |text: &str| match split_words(text) {
            _ if depth > MAX_FILE_DEPTH => Err(invalid(name, value, "it includes itself")),
            Some(words) => Ok(words.into_iter().map(OsString::from).collect()),
            None => Err(invalid(name, value, "a quote is not closed")),
        };
        let path = |item: &str| folder.join(item).to_string_lossy().into_owned();
        if name == "generate-code" {
            self.given.push((name, value.to_owned()));
            return Ok(());
        }
        for item in list_items(value, name == "define-macro") {
            match name {
                "options-file" => {
                    let file = folder.join(item);
                    let text = fs::read_to_string(&file).map_err(Error::io(&file))?;
                    self.read(words(text.trim_start_matches('\u{feff}'))?, folder, depth + 1)?;
                }
                // The host compiler preprocesses device code too.
                "compiler-options" => {
                    let mut host = Self::default();
                    // Its other flags are not nvcc's, and may look like one that lacks a value.
                    let _ = host.read(words(&item)?, folder, depth + 1);
                    host.given.retain(|(name, _)| !matches!(*name, "std" | "ffp-contract=off"));
                    self.given.extend(host.given);
                }
                "pre-include" if !folder.join(&item).exists() => self.given.push((name, item)),
                "include-path" | "system-include" | "pre-include" => {
                    self.given.push((name, path(&item)))
                }
                _ => self.given.push((name, item)),
            }
        }
        Ok(())
    }

    fn values(&self, name: &'static str) -> impl Iterator<Item = &str> {
        self.given.iter().filter(move |it| it.0 == name).map(|it| it.1.as_str())
    }

    fn has(&self, name: &'static str) -> bool {
        self.values(name).next().is_some()
    }

    /// The last word on a setting: its own flag, or a switch that stands for a value of it.
    fn truth(&self, name: &str, switches: &[(&str, bool)]) -> Result<Option<bool>, Error> {
        let meaning = |(given, value): &(&str, String)| match *given == name {
            true => Some(value.parse().map_err(|_| invalid(name, value, "expected true or false"))),
            false => switches.iter().find(|it| it.0 == *given).map(|it| Ok(it.1)),
        };
        self.given.iter().rev().find_map(meaning).transpose()
    }

    fn architectures(&self) -> Result<Vec<Architecture>, Error> {
        let generated = self.values("generate-code").map(|specification| {
            let mut parts = specification.split([',', '"']);
            parts.find_map(|it| it.strip_prefix("arch=")).unwrap_or(specification)
        });
        let mut all = Vec::new();
        for name in self.values("gpu-architecture").chain(generated) {
            let reason = match name {
                "native" | "all" | "all-major" => {
                    "name the GPU to translate for, as in --arch sm_90"
                }
                _ => "expected a name such as sm_90",
            };
            all.push(name.parse().map_err(|_| invalid("arch", name, reason))?);
        }
        Ok(all)
    }

    fn standard(&self) -> Result<String, Error> {
        let given = self.values("std").last().unwrap_or("c++17");
        match given.strip_prefix("c++").or(given.strip_prefix("gnu++")) {
            // The headers that stand in for the toolkit's need C++11, which old code is valid in too.
            Some("98" | "03") => Ok("c++11".to_owned()),
            Some(year @ ("11" | "14" | "17" | "20")) => Ok(format!("c++{year}")),
            _ => Err(invalid("std", given, "expected c++03, c++11, c++14, c++17 or c++20")),
        }
    }

    /// The toolkit of the command's nvcc, or else the one that this machine is set up with.
    fn toolkit(&self) -> Option<PathBuf> {
        let path = env::var_os("PATH").unwrap_or_default();
        let on_path = env::split_paths(&path).map(|it| it.join("nvcc"));
        let root = |nvcc: PathBuf| Some(nvcc.canonicalize().ok()?.parent()?.parent()?.to_owned());
        let named = ["CUDA_PATH", "CUDA_HOME"].into_iter().filter_map(env::var_os);
        (self.compiler.clone().and_then(root).into_iter())
            .chain(named.map(PathBuf::from))
            .chain(on_path.filter_map(root))
            .chain(["/usr/local/cuda".into()])
            .find(|root| crate::clang::toolkit_headers(root).is_some())
    }

    /// What the flags mean.
    pub fn options(&self) -> Result<Options, Error> {
        let strings = |name| self.values(name).map(str::to_owned).collect();
        let paths = |name| self.values(name).map(PathBuf::from);
        let is_fast = self.has("use_fast_math");
        let is_arm_host = match self.values("target-directory").last() {
            Some(target) => target.starts_with("aarch64") || target.starts_with("sbsa"),
            None => Options::default().is_arm_host,
        };
        let is_relocatable = self.truth("relocatable-device-code", &[("device-c", true)])?;
        let implied = [
            ("__CUDACC_RDC__", is_relocatable == Some(true)),
            ("__CUDACC_DEBUG__", self.has("device-debug")),
            ("__CUDACC_EXTENDED_LAMBDA__", self.has("extended-lambda")),
            ("__CUDACC_RELAXED_CONSTEXPR__", self.has("expt-relaxed-constexpr")),
            ("__OPTIMIZE__", self.values("optimize").last().is_some_and(|level| level != "0")),
        ];
        let signs = [("funsigned-char", true), ("fsigned-char", false)];
        Ok(Options {
            include_folders: paths("include-path").chain(paths("system-include")).collect(),
            first_headers: paths("pre-include").collect(),
            definitions: strings("define-macro"),
            undefinitions: strings("undefine-macro"),
            implied_macros: implied.into_iter().filter(|it| it.1).map(|it| it.0).collect(),
            standard: self.standard()?,
            architectures: self.architectures()?,
            is_arm_host,
            is_char_unsigned: self.truth("", &signs)?.unwrap_or(is_arm_host),
            toolkit: self.toolkit(),
            ftz: self.truth("ftz", &[("fgpu-flush-denormals-to-zero", true)])?.unwrap_or(is_fast),
            fmad: self.truth("fmad", &[("ffp-contract=off", false)])?.unwrap_or(true),
            precise_division: self.truth("prec-div", &[])?.unwrap_or(!is_fast),
            precise_sqrt: self.truth("prec-sqrt", &[])?.unwrap_or(!is_fast),
            fast_functions: is_fast,
            restrict: self.has("restrict"),
            ..Options::default()
        })
    }
}

/// nvcc reads `-DA,B` as two macros, and `\,` as a comma. In a macro, brackets and quotes keep a
/// comma too, since clang's and hipcc's command lines have no lists.
fn list_items(list: &str, is_macro: bool) -> Vec<String> {
    let (mut items, mut depth, mut is_quoted) = (vec![String::new()], 0, false);
    for c in list.chars() {
        let item = items.last_mut().expect("there is at least one");
        depth += i32::from("({".contains(c)) - i32::from(")}".contains(c));
        is_quoted ^= c == '"';
        match c {
            ',' if item.ends_with('\\') => item.replace_range(item.len() - 1.., ","),
            ',' if !is_macro || depth == 0 && !is_quoted => items.push(String::new()),
            _ => item.push(c),
        }
    }
    items.retain(|item| !item.is_empty());
    items
}
