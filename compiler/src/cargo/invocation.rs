//! The cargo command that the user ran, so that the device build resolves the same packages.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Where cargo was run, and with what.
#[derive(Clone, Debug)]
pub struct Invocation {
    /// It decides which `.cargo/config.toml` files apply.
    directory: PathBuf,
    arguments: Vec<String>,
}

impl Invocation {
    /// `arguments` are those after `cargo`.
    pub fn new(directory: PathBuf, arguments: impl IntoIterator<Item = String>) -> Self {
        Self {
            directory,
            arguments: arguments
                .into_iter()
                .take_while(|word| word != "--")
                .map(unbundled)
                .collect(),
        }
    }

    /// The cargo that runs this build script. Cargo does not tell a script its workspace.
    #[cfg(unix)]
    pub(crate) fn of_parent() -> Option<Self> {
        let process = PathBuf::from(format!("/proc/{}", std::os::unix::process::parent_id()));
        let line = String::from_utf8(std::fs::read(process.join("cmdline")).ok()?).ok()?;
        let arguments = line.split_terminator('\0').skip(1).map(str::to_owned);
        Some(Self::new(process.join("cwd").read_link().ok()?, arguments))
    }

    #[cfg(not(unix))]
    pub(crate) fn of_parent() -> Option<Self> {
        None
    }

    /// The same settings, for another workspace.
    pub(super) fn for_manifest(&self, manifest: &Path) -> Self {
        let manifest = format!("--manifest-path={}", manifest.display());
        let arguments = self.switches(&["--offline", "--frozen"]).chain([manifest]);
        Self::new(self.directory.clone(), arguments)
    }

    /// `cargo SUBCOMMAND`, on the same workspace.
    pub(super) fn cargo(&self, subcommand: &str) -> Command {
        let mut command =
            Command::new(std::env::var_os("CARGO").unwrap_or_else(|| OsString::from("cargo")));
        command.current_dir(&self.directory).arg(subcommand);
        command.args(self.options(&["--manifest-path", "--config"]));
        command.args(self.switches(&["--offline", "--frozen"]));
        command
    }

    /// The flags that choose packages.
    pub(super) fn packages(&self) -> Vec<String> {
        let switches = self.switches(&["--workspace", "--all"]);
        switches.chain(self.options(&["--package", "-p", "--exclude"])).collect()
    }

    /// The flags that choose features.
    pub(super) fn features(&self) -> Vec<String> {
        let switches = self.switches(&["--all-features", "--no-default-features"]);
        switches.chain(self.options(&["--features", "-F"])).collect()
    }

    fn switches(&self, names: &[&str]) -> impl Iterator<Item = String> {
        self.arguments.iter().filter(|word| names.contains(&word.as_str())).cloned()
    }

    /// Each of these options with its value, however it was spelt.
    fn options(&self, names: &[&str]) -> Vec<String> {
        let (mut found, mut words) = (Vec::new(), self.arguments.iter());
        while let Some(word) = words.next() {
            let is_joined = |name: &&str| {
                word.strip_prefix(name)
                    .is_some_and(|rest| rest.starts_with('=') || !name.starts_with("--"))
            };
            if names.contains(&word.as_str()) {
                found.extend(
                    words.next().into_iter().flat_map(|value| [word.clone(), value.clone()]),
                );
            } else if names.iter().any(is_joined) {
                found.push(word.clone());
            }
        }
        found
    }
}

/// `-rp` is `-r -p`, and none of the short switches matters to us.
fn unbundled(word: String) -> String {
    let rest = word.strip_prefix('-').map(|letters| letters.trim_start_matches(['q', 'r', 'v']));
    rest.filter(|rest| rest.starts_with(['p', 'F'])).map(|rest| format!("-{rest}")).unwrap_or(word)
}

#[cfg(test)]
mod tests {
    use super::Invocation;

    #[test]
    fn finds_options_in_every_spelling() {
        let line = "run -rpapp --package=lib --profile fast -F a --features=b --all-features -- -p not-ours";
        let invocation = Invocation::new(".".into(), line.split(' ').map(str::to_owned));
        assert_eq!(invocation.packages(), ["-papp", "--package=lib"]);
        assert_eq!(invocation.features(), ["--all-features", "-F", "a", "--features=b"]);
    }
}
