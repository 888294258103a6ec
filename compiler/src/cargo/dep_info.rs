//! The `.d` file in which rustc lists the files and variables that a crate read.

use std::path::{Path, PathBuf};

use crate::Error;
use crate::error::AtPath;

pub struct DepInfo {
    /// The crate's root comes first. They are relative to where rustc ran.
    pub files: Vec<PathBuf>,
    /// `None` for a variable that was not set.
    pub variables: Vec<(String, Option<String>)>,
}

impl DepInfo {
    pub fn read(path: &Path) -> Result<Self, Error> {
        Ok(Self::parse(&std::fs::read_to_string(path).at("read", path)?))
    }

    fn parse(text: &str) -> Self {
        // Each input also stands alone, as a rule with nothing after its colon.
        let rules = text
            .lines()
            .filter(|line| !line.starts_with('#'))
            .filter_map(|line| line.strip_suffix(':'));
        let variable = |line: &str| match line.strip_prefix("# env-dep:")? {
            name if !name.contains('=') => Some((name.to_owned(), None)),
            pair => {
                pair.split_once('=').map(|(name, value)| (name.to_owned(), Some(unescaped(value))))
            }
        };
        Self {
            files: rules.map(|path| path.replace("\\ ", " ").into()).collect(),
            variables: text.lines().filter_map(variable).collect(),
        }
    }

    pub fn variable(&self, name: &str) -> Option<&str> {
        self.variables.iter().find(|(known, _)| known == name)?.1.as_deref()
    }
}

fn unescaped(value: &str) -> String {
    let parts = value.split("\\\\").map(|part| part.replace("\\n", "\n").replace("\\r", "\r"));
    Vec::from_iter(parts).join("\\")
}

#[test]
fn names_and_values_are_unescaped() {
    let text = "a.rmeta: my\\ src/lib.rs b.rs\n\nmy\\ src/lib.rs:\nb.rs:\n\n# env-dep:A=x=\\\\n\\n:\n# env-dep:B\n";
    let DepInfo { files, variables } = DepInfo::parse(text);
    assert_eq!(files, [Path::new("my src/lib.rs"), Path::new("b.rs")]);
    assert_eq!(variables, [("A".into(), Some("x=\\n\n:".into())), ("B".into(), None)]);
}
