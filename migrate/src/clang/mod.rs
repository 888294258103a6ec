//! Runs clang, which gives every expression its type and every implicit conversion a node.

mod declarations;
mod headers;
mod tree;
mod unindent;

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, io};

use itertools::Itertools;
use tempfile::TempDir;
pub use tree::{Node, NodeId, Position, TypeName};
use unindent::Unindented;

use crate::options::instantiations;
use crate::source::Sources;
use crate::{Error, Options};

const MAX_SOURCE_BYTES: u64 = 4 << 20;
const MAX_DUMP_BYTES: u64 = 1 << 30;
const OLDEST_VERSION: u32 = 16;
const NEWEST_VERSION: u32 = 29;

const FLAGS: &str = "-x cuda --target=x86_64-unknown-linux-gnu --cuda-device-only \
    --cuda-gpu-arch=sm_70 -nocudainc -nocudalib -nostdinc -fno-builtin -fsyntax-only \
    -ferror-limit=0 -Wno-everything -fno-caret-diagnostics -fno-color-diagnostics \
    -fno-spell-checking -fno-crash-diagnostics -Xclang -fno-diagnostics-use-presumed-location \
    -Xclang -ast-dump=json";

/// A clang, and the headers that it is given.
pub struct Clang {
    program: OsString,
    folder: TempDir,
    include_folder: PathBuf,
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
    pub missing_headers: Vec<String>,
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
        let include_folder = headers::install(folder.path()).map_err(Error::io(folder.path()))?;
        Ok(Self { program, folder, include_folder })
    }

    /// The command that runs it.
    pub fn program(&self) -> &std::ffi::OsStr {
        &self.program
    }

    pub(crate) fn parse(&self, path: &Path, options: &Options) -> Result<Parsed, Error> {
        let unreadable = |reason: String| Error::Unreadable { path: path.to_owned(), reason };
        let metadata = fs::metadata(path).map_err(Error::io(path))?;
        if !metadata.is_file() {
            return Err(unreadable("this is not a file".to_owned()));
        }
        if metadata.len() > MAX_SOURCE_BYTES {
            let limit = MAX_SOURCE_BYTES >> 20;
            return Err(unreadable(format!("the file is larger than {limit} MiB; split it")));
        }
        let scratch = TempDir::new_in(&self.folder).map_err(Error::io(self.folder.path()))?;
        let [main, log, dependencies] =
            ["--instantiate", "log", "dependencies"].map(|name| scratch.path().join(name));
        let start = || -> io::Result<_> {
            fs::write(&main, instantiations(&options.instances))?;
            let mut command = Command::new(&self.program);
            command.args(FLAGS.split_whitespace()).arg(format!("-std={}", options.standard));
            command
                .arg("-U__CUDA_ARCH__")
                .arg(format!("-D__CUDA_ARCH__={}0", options.architecture));
            // With these, a header that is missing is listed, and is no error.
            command.args(["-Xclang", "-MG", "-Xclang", "-MT", "-Xclang", "headers"]);
            command.args(["-Xclang", "-dependency-file", "-Xclang"]).arg(&dependencies);
            for folder in options.include_folders.iter().chain([&self.include_folder]) {
                command.arg("-I").arg(folder);
            }
            command.args(options.definitions.iter().map(|definition| format!("-D{definition}")));
            command.arg("-include").arg(self.include_folder.join("cuda.h"));
            command.arg("-include").arg(Path::new(".").join(path)).arg(&main);
            command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(File::create(&log)?).spawn()
        };
        let mut child = start().map_err(Error::io(&self.program))?;
        let mut dump =
            Unindented::new(child.stdout.take().expect("it is piped")).take(MAX_DUMP_BYTES);
        let tree = tree::read(&mut dump);
        if tree.is_err() {
            // It fails only if clang has ended already.
            let _ = child.kill();
        }
        child.wait().map_err(Error::io(&self.program))?;
        let log = String::from_utf8_lossy(&fs::read(&log).map_err(Error::io(log))?).into_owned();
        if let Some(fatal) = log.lines().find(|line| line.contains("fatal error: ")) {
            return Err(unreadable(format!("clang gave up: {fatal}")));
        }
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
        let mut sources = Sources::read(files, self.folder.path());
        let errors: Vec<_> =
            log.lines().filter_map(|line| diagnostic(line, &mut sources)).collect();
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
                .filter(|file| Path::new(&file.name) == main)?;
            Some((
                options.instances.get(file.line(error.position.offset) - 1)?.clone(),
                error.message.clone(),
            ))
        };
        let failed_instances = errors.iter().filter_map(failed_instance).collect();
        let listed = fs::read(&dependencies).map_err(Error::io(dependencies))?;
        let missing_headers = missing_headers(&String::from_utf8_lossy(&listed));
        Ok(Parsed { root, sources, errors, missing_headers, header_errors, failed_instances })
    }
}

fn is_recent(program: &OsString) -> bool {
    let Ok(output) = Command::new(program).arg("-dumpversion").output() else { return false };
    let version = String::from_utf8_lossy(&output.stdout);
    version.split('.').next().and_then(|major| major.parse().ok()) >= Some(OLDEST_VERSION)
}

/// Reads `file:line:column: error: message`.
fn diagnostic(line: &str, sources: &mut Sources) -> Option<Diagnostic> {
    let (place, message) = line.split_once(": error: ")?;
    let (column, line, file) = place.rsplitn(3, ':').collect_tuple()?;
    let position = sources.position(file, line.parse().ok()?, column.parse().ok()?)?;
    Some(Diagnostic { position, message: message.to_owned() })
}

/// The files in a Makefile rule that do not exist.
fn missing_headers(rule: &str) -> Vec<String> {
    let rule = rule.replace("\\\n", " ").replace("\\ ", "\0").replace("\\#", "#");
    let names = rule.split_ascii_whitespace().skip(1);
    let names = names.map(|name| name.replace('\0', " ").replace("$$", "$"));
    names.filter(|name| !Path::new(name).exists()).collect()
}
