//! Reads clang's errors, and the warnings that report each use of a kernel.
//!
//! The headers mark every `__global__` function as deprecated. So clang names each instance that it
//! resolves, in words that it can read again, and without a dump of the syntax tree.

use itertools::Itertools;

/// What `__global__` gives as its reason in `cuda.h`.
const USE_SUFFIX: &str = "' is deprecated: kernel [-Wdeprecated-declarations]";

#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub struct Remark {
    pub file: String,
    pub line: usize,
    pub column: u32,
    pub text: String,
}

#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub struct Message {
    pub is_error: bool,
    pub head: Remark,
    pub notes: Vec<Remark>,
}

impl Message {
    /// The instance that this reports a use of, without its namespaces, and where it is declared.
    pub fn used_kernel(&self) -> Option<(&str, &Remark)> {
        let name = self.head.text.strip_prefix('\'')?.strip_suffix(USE_SUFFIX)?;
        Some((name, self.notes.iter().find(|it| it.text.ends_with("deprecated here"))?))
    }

    /// The uses of templates that led to it, from the inside out. clang leaves them out if the
    /// message before had the same.
    pub fn instantiations(&self) -> impl Iterator<Item = &Remark> {
        self.notes.iter().filter(|it| it.text.starts_with("in instantiation of"))
    }
}

pub fn read(log: &str) -> Vec<Message> {
    let mut messages = Vec::<Message>::new();
    for (level, remark) in log.lines().filter_map(remark) {
        match (level, messages.last_mut()) {
            ("note", Some(message)) => message.notes.push(remark),
            ("note", None) => {}
            _ => {
                let is_error = level.ends_with("error");
                messages.push(Message { is_error, head: remark, notes: Vec::new() })
            }
        }
    }
    messages
}

/// Reads `file:line:column: level: text`.
fn remark(line: &str) -> Option<(&'static str, Remark)> {
    let levels = ["error", "fatal error", "warning", "note"].into_iter();
    let splits = levels.filter_map(|it| Some((it, line.split_once(&format!(": {it}: "))?)));
    let (level, (place, text)) = splits.min_by_key(|(_, (place, _))| place.len())?;
    let (column, line, file) = place.rsplitn(3, ':').collect_tuple()?;
    let (line, column) = (line.parse().ok()?, column.parse().ok()?);
    Some((level, Remark { file: file.to_owned(), line, column, text: text.to_owned() }))
}
