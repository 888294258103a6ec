//! Runs clang, which gives every expression its type and every implicit conversion a node.

mod declarations;
mod headers;
mod input;
mod macros;
mod messages;
mod repair;
mod survey;
pub mod tokens;
mod tree;
mod unindent;

use std::env;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};

pub use headers::toolkit_headers;
pub use input::Input;
pub use messages::{Message, Remark};
pub use repair::repaired;
use tempfile::TempDir;
pub use tree::{Location, Node, NodeId, Position, TypeName};
use unindent::Unindented;

use crate::Error;
use crate::source::Sources;

const MAX_DUMP_BYTES: u64 = 1 << 30;
const OLDEST_VERSION: u32 = 16;
const NEWEST_VERSION: u32 = 29;

/// A clang, and the headers that it is given.
pub struct Clang {
    program: OsString,
    folder: TempDir,
}

/// An error that clang reported. One in host code does no harm.
pub struct Diagnostic {
    pub position: Position,
    pub message: String,
}

pub struct Parsed {
    pub root: Node,
    pub sources: Sources,
    pub errors: Vec<Diagnostic>,
    pub messages: Vec<Message>,
    pub header_errors: Vec<String>,
    pub failed_instances: Vec<(String, String)>,
}

impl Clang {
    /// Takes the program that `CLANG` names, or else the first on the path that is recent enough.
    pub fn find() -> Result<Self, Error> {
        let numbered = (OLDEST_VERSION..=NEWEST_VERSION).rev().map(|n| format!("clang-{n}"));
        let candidates = match env::var_os("CLANG") {
            Some(chosen) => vec![chosen],
            None => ["clang".to_owned()].into_iter().chain(numbered).map(OsString::from).collect(),
        };
        let program = candidates.into_iter().find(is_recent).ok_or(Error::NoClang)?;
        let folder = TempDir::new().map_err(Error::io(env::temp_dir()))?;
        headers::install(folder.path()).map_err(Error::io(folder.path()))?;
        Ok(Self { program, folder })
    }

    /// The command that runs it.
    pub fn program(&self) -> &std::ffi::OsStr {
        &self.program
    }
}

impl Input<'_> {
    /// Also makes `instances` of kernel templates.
    pub fn parse(&self, instances: &[String]) -> Result<Parsed, Error> {
        let unreadable = |reason: String| Error::Unreadable { path: self.path.to_owned(), reason };
        let log = self.scratch.path().join("log");
        let mut command = self.with_stand_ins(self.options.architecture(), instances)?;
        command.args(["-fsyntax-only", "-Xclang", "-ast-dump=json"]).stdout(Stdio::piped());
        command.stderr(File::create(&log).map_err(Error::io(&log))?);
        let mut child = command.spawn().map_err(Error::io(&self.clang.program))?;
        let mut dump =
            Unindented::new(child.stdout.take().expect("it is piped")).take(MAX_DUMP_BYTES);
        let tree = tree::read(&mut dump);
        if tree.is_err() {
            // It fails only if clang has ended already.
            let _ = child.kill();
        }
        child.wait().map_err(Error::io(&self.clang.program))?;
        let log = String::from_utf8_lossy(&fs::read(&log).map_err(Error::io(log))?).into_owned();
        self.check_log(&log)?;
        let (root, files) = tree.map_err(|error| {
            unreadable(match error.to_string() {
                text if text.starts_with("too deep") => {
                    format!("code nests more than {} levels deep; split it", tree::MAX_DEPTH)
                }
                _ if dump.limit() == 0 => {
                    format!("its syntax tree is larger than {} GiB; split it", MAX_DUMP_BYTES >> 30)
                }
                text => {
                    let cause = log.lines().rfind(|line| line.contains("error: "));
                    format!("clang failed: {}", cause.unwrap_or(&text))
                }
            })
        })?;
        let mut sources = Sources::read(files, self.clang.folder.path());
        let messages = messages::read(&log);
        let diagnostic = |Message { head, .. }: &Message| {
            let position = sources.position(&head.file, head.line, head.column)?;
            Some(Diagnostic { position, message: head.text.clone() })
        };
        let errors: Vec<_> =
            messages.iter().filter(|it| it.is_error).filter_map(diagnostic).collect();
        let mut header_errors = Vec::new();
        for Diagnostic { position, message } in &errors {
            let file = sources.file(position.file);
            let (before, after) =
                file.all_code().split_at_checked(position.offset as usize).unwrap_or_default();
            if before.trim_ascii_end().ends_with(b"#") && after.starts_with(b"error") {
                let text = format!(
                    "#error at {}:{}: {message}",
                    file.display_name(),
                    file.line(position.offset)
                );
                // Host headers raise one wherever they miss a header of the system.
                if ["__global__", "__device__"]
                    .iter()
                    .any(|word| file.occurrences(word).next().is_some())
                {
                    return Err(unreadable(text));
                }
                header_errors.push(text);
            }
        }
        let failed_instance = |error: &Diagnostic| {
            let file = Some(sources.file(error.position.file))
                .filter(|file| Path::new(&file.name) == self.instances_file())?;
            Some((
                instances.get(file.line(error.position.offset) - 1)?.clone(),
                error.message.clone(),
            ))
        };
        let failed_instances = errors.iter().filter_map(failed_instance).collect();
        Ok(Parsed { root, sources, errors, messages, header_errors, failed_instances })
    }
}

fn is_recent(program: &OsString) -> bool {
    let Ok(output) = Command::new(program).arg("-dumpversion").output() else { return false };
    let version = String::from_utf8_lossy(&output.stdout);
    version.split('.').next().and_then(|major| major.parse().ok()) >= Some(OLDEST_VERSION)
}
