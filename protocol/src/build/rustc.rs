//! The arguments of the rustc that compiles a user's target, which drive its device build.

use std::io;
use std::path::Path;

use super::records;

/// The options that we read or replace. Each takes a value.
const OPTIONS: [&str; 13] = [
    "--cap-lints",
    "--cfg",
    "--crate-name",
    "--crate-type",
    "--emit",
    "--error-format",
    "--extern",
    "--json",
    "--out-dir",
    "--target",
    "-C",
    "-L",
    "-o",
];

/// A command line of rustc, without the program. Each of our options is followed by its value.
#[derive(Clone, Debug, Default)]
pub struct RustcCommand(Vec<(Option<&'static str>, String)>);

impl RustcCommand {
    /// Takes the arguments in any spelling, and reads each `@file` among them.
    pub fn new(arguments: impl IntoIterator<Item = String>) -> io::Result<Self> {
        let mut words = Vec::new();
        for word in arguments {
            match word.strip_prefix('@') {
                Some(file) => {
                    words.extend(std::fs::read_to_string(file)?.lines().map(str::to_owned))
                }
                None => words.push(word),
            }
        }
        let (mut words, mut parsed) = (words.into_iter(), Vec::new());
        while let Some(word) = words.next() {
            let word = word
                .strip_prefix("--codegen")
                .map_or(word.clone(), |rest| format!("-C{}", rest.trim_start_matches('=')));
            let split = |option: &'static str| match word.strip_prefix(option)? {
                rest if rest.is_empty() || !option.starts_with("--") => Some((option, rest)),
                rest => Some((option, rest.strip_prefix('=')?)),
            };
            parsed.push(match OPTIONS.into_iter().find_map(split) {
                Some((option, "")) => (Some(option), words.next().unwrap_or_default()),
                Some((option, value)) => (Some(option), value.to_owned()),
                None => (None, word),
            });
        }
        Ok(Self(parsed))
    }

    /// That of this process, if it is a rustc that cargo has asked for a crate's metadata or code.
    ///
    /// Macros also run in an editor, in rustdoc, and in the rustc that compiles a doctest.
    pub fn of_this_process() -> io::Result<Option<Self>> {
        let is_named = |word: &str, name| Path::new(word).file_stem().is_some_and(|it| it == name);
        let mut words =
            std::env::args_os().map(|word| word.to_string_lossy().into_owned()).peekable();
        if words.next().is_none_or(|program| is_named(&program, "rustdoc")) {
            return Ok(None);
        }
        // Clippy is given the path of rustc first.
        words.next_if(|word| is_named(word, "rustc"));
        let command = Self::new(words)?;
        let is_cargos = command.emits("link") || command.emits("metadata");
        Ok((is_cargos && command.value("--out-dir").is_some()).then_some(command))
    }

    /// The arguments, in order.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.0.iter().flat_map(|(option, value)| option.iter().copied().chain([value.as_str()]))
    }

    /// The text that [`Self::decode`] reads.
    pub fn encode(&self) -> String {
        records::join(self.words())
    }

    /// The command that [`Self::encode`] wrote.
    pub fn decode(text: &str) -> io::Result<Self> {
        Self::new(records::split(text).map(str::to_owned))
    }

    /// The values of one of our options.
    pub fn values(&self, option: &str) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |(it, _)| *it == Some(option)).map(|(_, value)| value.as_str())
    }

    /// The last value of one of our options.
    pub fn value(&self, option: &str) -> Option<&str> {
        self.values(option).last()
    }

    /// The value of `-C key`, which is empty for a bare flag.
    pub fn codegen(&self, key: &str) -> Option<&str> {
        let settings = self.values("-C").map(|it| it.split_once('=').unwrap_or((it, "")));
        settings.filter(|(name, _)| name.replace('_', "-") == key).last().map(|(_, value)| value)
    }

    /// Whether `--emit` asks for this kind of output.
    pub fn emits(&self, kind: &str) -> bool {
        let mut kinds = self.values("--emit").flat_map(|list| list.split(','));
        kinds.any(|each| each.split('=').next() == Some(kind))
    }

    /// Whether this value of `--crate-type` is linked whole, and runs its constructors.
    pub fn is_program(crate_type: &str) -> bool {
        matches!(crate_type, "bin" | "cdylib")
    }

    /// Whether it links an executable, a test or a C library.
    pub fn links_a_program(&self) -> bool {
        let is_test = self.value("--crate-type").is_none();
        self.emits("link") && (is_test || self.values("--crate-type").any(Self::is_program))
    }

    /// Drops each of our options that `is_dropped` picks, by its name and value.
    pub fn without(mut self, is_dropped: impl Fn(&str, &str) -> bool) -> Self {
        self.0.retain(|(option, value)| !option.is_some_and(|option| is_dropped(option, value)));
        self
    }
}

#[test]
fn finds_options_in_every_spelling() {
    let line =
        "--crate-name=a -Copt-level=1 --cfg x -C opt_level=3 --codegen=lto --cfg=y --cfgs -O a.rs";
    let command = RustcCommand::new(line.split(' ').map(str::to_owned)).unwrap();
    assert_eq!(Vec::from_iter(command.values("--cfg")), ["x", "y"]);
    assert_eq!([command.codegen("opt-level"), command.codegen("lto")], [Some("3"), Some("")]);
    let rest = command.without(|option, _| option == "-C" || option == "--cfg");
    assert_eq!(Vec::from_iter(rest.words()), ["--crate-name", "a", "--cfgs", "-O", "a.rs"]);
}
