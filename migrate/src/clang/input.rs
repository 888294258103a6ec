//! One file as clang is given it: the command line, and the repairs to it and to its headers.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::tokens::{self, Token};
use super::{Clang, headers, macros, repair};
use crate::options::instantiations;
use crate::source::SourceFile;
use crate::{Architecture, Error, Options};

const MAX_SOURCE_BYTES: u64 = 4 << 20;

/// With the ABI of clang 16, the symbols of templates are spelled as nvcc spells them.
const FLAGS: &str = "-x cuda --cuda-device-only --cuda-gpu-arch=sm_70 -nocudainc -nocudalib \
    -ferror-limit=0 -ftemplate-backtrace-limit=0 -fmacro-backtrace-limit=0 -Wno-everything \
    -Wdeprecated-declarations -fno-caret-diagnostics -fno-color-diagnostics -fno-spell-checking \
    -fno-crash-diagnostics -fclang-abi-compat=16 -Xclang -fno-diagnostics-use-presumed-location";

pub struct Input<'a> {
    pub(super) clang: &'a Clang,
    pub path: &'a Path,
    pub options: &'a Options,
    /// C++ that follows the file.
    epilogue: String,
    pub(super) scratch: TempDir,
    /// For each file that needs repairs, its entry in clang's virtual file system.
    remapped: Vec<Value>,
    pub tokens: Vec<Token>,
    pub missing_headers: Vec<String>,
    /// The system's and the toolkit's headers that stand-ins have answered for.
    pub(super) replaced_headers: Vec<String>,
    /// The files that are not UTF-8. nvcc accepts other bytes in comments and strings.
    pub misencoded: Vec<String>,
    /// Whether any file names `__CUDA_ARCH__` or its like.
    pub tests_architecture: bool,
}

fn not_text(file: &str) -> Error {
    let reason = "this is not UTF-8 text; save it as UTF-8".to_owned();
    Error::Unreadable { path: file.trim_start_matches("./").into(), reason }
}

impl<'a> Input<'a> {
    pub fn new(
        clang: &'a Clang,
        path: &'a Path,
        options: &'a Options,
        epilogue: String,
    ) -> Result<Self, Error> {
        let unreadable = |reason: String| Error::Unreadable { path: path.to_owned(), reason };
        let metadata = fs::metadata(path).map_err(Error::io(path))?;
        if !metadata.is_file() {
            return Err(unreadable("this is not a file".to_owned()));
        }
        if metadata.len() > MAX_SOURCE_BYTES {
            let limit = MAX_SOURCE_BYTES >> 20;
            return Err(unreadable(format!("the file is larger than {limit} MiB; split it")));
        }
        let mut input = Self {
            clang,
            path,
            options,
            epilogue,
            scratch: TempDir::new_in(&clang.folder).map_err(Error::io(clang.folder.path()))?,
            remapped: Vec::new(),
            tokens: Vec::new(),
            missing_headers: Vec::new(),
            replaced_headers: Vec::new(),
            misencoded: Vec::new(),
            tests_architecture: false,
        };
        let mut seen = HashSet::new();
        input.examine(&path.to_string_lossy(), &mut seen)?;
        // A repaired `#include` brings in more files, which may need repairs too.
        loop {
            let repairs = input.remapped.len();
            input.tokens = input.preprocess(options.architecture())?;
            (input.missing_headers, input.replaced_headers) = Default::default();
            for name in input.dependencies()? {
                match Path::new(&name).strip_prefix(&clang.folder) {
                    Ok(own) => input.replaced_headers.extend(headers::stands_in_for(own)),
                    Err(_) if Path::new(&name).exists() => input.examine(&name, &mut seen)?,
                    Err(_) => input.missing_headers.push(name),
                }
            }
            if input.remapped.len() == repairs {
                return Ok(input);
            }
        }
    }

    fn examine(&mut self, name: &str, seen: &mut HashSet<PathBuf>) -> Result<(), Error> {
        let path = std::path::absolute(name).map_err(Error::io(name))?;
        if !seen.insert(path.clone()) {
            return Ok(());
        }
        let file = SourceFile::read(name.to_owned(), self.clang.folder.path());
        // UTF-16 has a zero in each ASCII character.
        if file.bytes().iter().filter(|&&byte| byte == 0).count() > file.bytes().len() / 8 {
            return Err(not_text(name));
        }
        if str::from_utf8(file.bytes()).is_err() {
            self.misencoded.push(file.display_name().to_owned());
        }
        self.tests_architecture |= memchr::memmem::find(file.all_code(), b"__CUDA_ARCH").is_some();
        if let Some(text) = repair::repaired(&file) {
            let repaired = self.write(&format!("repaired{}", self.remapped.len()), text)?;
            let [name, contents] = [&path, &repaired].map(|it| it.to_string_lossy());
            self.remapped
                .push(json!({ "type": "file", "name": name, "external-contents": contents }));
        }
        Ok(())
    }

    pub(super) fn write(&self, name: &str, text: impl AsRef<[u8]>) -> Result<PathBuf, Error> {
        let path = self.scratch.path().join(name);
        fs::write(&path, text).map_err(Error::io(&path))?;
        Ok(path)
    }

    /// clang's main file, which has a line for each instance that was asked for.
    pub(super) fn instances_file(&self) -> PathBuf {
        self.scratch.path().join("--instantiate")
    }

    /// A command that reads `prelude` and then the file.
    pub(super) fn command(&self, prelude: &str, instances: &[String]) -> Result<Command, Error> {
        let options = self.options;
        let mut command = Command::new(&self.clang.program);
        command.args(FLAGS.split_whitespace()).arg(format!("-std={}", options.standard));
        let host = if options.is_arm_host { "aarch64" } else { "x86_64" };
        command.arg(format!("--target={host}-unknown-linux-gnu"));
        command.arg(if options.is_char_unsigned { "-funsigned-char" } else { "-fsigned-char" });
        // With these, a header that is missing is listed, and is no error.
        command.args(["-Xclang", "-MG", "-Xclang", "-MT", "-Xclang", "headers"]);
        command.args(["-Xclang", "-dependency-file", "-Xclang"]);
        command.arg(self.scratch.path().join("dependencies"));
        if !self.remapped.is_empty() {
            let overlay =
                json!({ "version": 0, "use-external-names": false, "roots": self.remapped });
            command.arg("-ivfsoverlay").arg(self.write("overlay", overlay.to_string())?);
        }
        for folder in &options.include_folders {
            // Where the toolkit's own folder is given, its headers must not hide the stand-ins.
            if !headers::is_toolkits(folder) {
                command.arg("-I").arg(folder);
            }
        }
        let (prelude, epilogue) =
            (self.write("prelude", prelude)?, self.write("epilogue", &self.epilogue)?);
        let source = Path::new(".").join(self.path);
        for file in [&prelude].into_iter().chain(&options.first_headers).chain([&source, &epilogue])
        {
            command.arg("-include").arg(file);
        }
        let main = self.instances_file();
        fs::write(&main, instantiations(instances)).map_err(Error::io(&main))?;
        command.arg(main).stdin(Stdio::null());
        Ok(command)
    }

    /// A command with the stand-ins in place of the system's and the toolkit's headers.
    pub(super) fn with_stand_ins(
        &self,
        architecture: Architecture,
        instances: &[String],
    ) -> Result<Command, Error> {
        let mut prelude = macros::directives(self.options, architecture);
        prelude += "#include <cuda_runtime.h>\n";
        if self.path.extension().is_some_and(|it| it == "hip") {
            prelude += "#include <hip/hip_runtime.h>\n";
        }
        // These are long, and few files need them.
        type Test = fn(&Token) -> bool;
        let optional: [(_, Test); 4] = [
            ("atomic.h", |it| it.text.starts_with("__nv_atomic_")),
            ("ptx.h", Token::is_asm),
            ("packed.h", |it| it.text.starts_with("__v") || it.text.starts_with("__dp")),
            ("system_atomics.h", |it| {
                it.text.starts_with("atomic") && it.text.ends_with("_system")
            }),
        ];
        for (header, needs) in optional {
            if self.tokens.iter().any(needs) {
                prelude += &format!("#include <../{}/{header}>\n", headers::FOLDER);
            }
        }
        let mut command = self.command(&prelude, instances)?;
        command.args(["-nostdinc", "-fno-builtin"]);
        for group in headers::GROUPS {
            command.arg("-I").arg(self.clang.folder.path().join(group));
        }
        Ok(command)
    }

    /// The tokens that the file has when it is compiled for `architecture`.
    pub fn preprocess(&self, architecture: Architecture) -> Result<Vec<Token>, Error> {
        let mut command = self.with_stand_ins(architecture, &[])?;
        let output = command.arg("-E").output().map_err(Error::io(&self.clang.program))?;
        self.check_log(&String::from_utf8_lossy(&output.stderr))?;
        Ok(tokens::read(&String::from_utf8_lossy(&output.stdout), self.clang.folder.path()))
    }

    pub(super) fn check_log(&self, log: &str) -> Result<(), Error> {
        let Some(fatal) = log.lines().find(|line| line.contains("fatal error: ")) else {
            return Ok(());
        };
        let encoded = fatal.split_once("byte order mark detected in '");
        Err(match encoded.and_then(|(_, rest)| rest.rsplit_once('\'')) {
            Some((header, _)) => not_text(header),
            None => Error::Unreadable {
                path: self.path.to_owned(),
                reason: format!("clang gave up: {fatal}"),
            },
        })
    }

    /// The files that the last command read or looked for, from its Makefile rule.
    fn dependencies(&self) -> Result<Vec<String>, Error> {
        let path = self.scratch.path().join("dependencies");
        let rule = fs::read(&path).map_err(Error::io(path))?;
        let rule = String::from_utf8_lossy(&rule);
        let rule = rule.replace("\\\n", " ").replace("\\ ", "\0").replace("\\#", "#");
        let names = rule.split_ascii_whitespace().skip(1);
        Ok(names.map(|name| name.replace('\0', " ").replace("$$", "$")).collect())
    }
}
