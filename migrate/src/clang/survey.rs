//! Reads a file with the real C++ and CUDA headers, to learn which instances its host code launches.
//!
//! Kernels are never translated from this reading. Its syntax tree would be a hundred times as
//! large, and the toolkit's functions are inline PTX there.

use std::collections::BTreeMap;
use std::process::Command;

use itertools::Itertools;

use super::input::Input;
use super::messages::{self, Message};
use super::{headers, macros};
use crate::Error;

/// Each round may declare names that the errors of the one before have hidden.
const MAX_ROUNDS: usize = 4;

pub struct Survey {
    /// The errors, and the uses of kernels.
    pub messages: Vec<Message>,
    /// Of the names that no header declares.
    declarations: String,
}

impl Input<'_> {
    /// A name that no header declares is given a declaration that fits any use,
    /// unless `is_declared` says that the user's code has one.
    pub fn survey(&self, is_declared: impl Fn(&str) -> bool) -> Result<Survey, Error> {
        let (mut unknown, mut messages) = (BTreeMap::new(), Vec::new());
        for _ in 0..MAX_ROUNDS {
            messages = self.read_with(&unknown.values().cloned().collect::<String>())?;
            let known = unknown.len();
            for error in messages.iter().filter(|it| it.is_error) {
                let found = self.declaration_for(&error.head.text);
                if let Some((name, declaration)) = found.filter(|it| !is_declared(it.0)) {
                    unknown.entry(name.to_owned()).or_insert(declaration);
                }
            }
            if unknown.len() == known {
                break;
            }
        }
        Ok(Survey { messages, declarations: unknown.into_values().collect() })
    }

    /// The symbols of the functions that are used, and that have `name` in their own.
    pub fn used_symbols(&self, survey: &Survey, name: &str) -> Result<Vec<String>, Error> {
        let mut command = self.with_real_headers(&survey.declarations)?;
        command
            .args(["-Xclang", "-ast-dump=json", "-Xclang"])
            .arg(format!("-ast-dump-filter={name}"));
        let output = command.output().map_err(Error::io(&self.clang.program))?;
        let dump = String::from_utf8_lossy(&output.stdout);
        // The dump is several documents, each with one key on a line.
        let symbol = |(used, _, symbol): (&str, &str, &str)| {
            let symbol = symbol.strip_prefix(r#""mangledName": ""#)?.strip_suffix("\",")?;
            (used == r#""isUsed": true,"#).then(|| symbol.to_owned())
        };
        Ok(dump.lines().map(str::trim_start).tuple_windows().filter_map(symbol).collect())
    }

    fn declaration_for<'e>(&self, error: &'e str) -> Option<(&'e str, String)> {
        let quoted = |start| error.strip_prefix(start)?.strip_suffix('\'');
        let name = quoted("unknown type name '").or(quoted("use of undeclared identifier '"))?;
        let uses = || self.tokens.windows(5).filter(|it| it[2].is(name));
        // A made-up size could choose an instance, and a namespace has members that are unknown too.
        if uses().any(|it| it[0].is("sizeof") || it[3].is(":") && it[4].is(":")) {
            return None;
        }
        let is_type = error.starts_with("unknown type") || uses().any(|it| it[3].is_word());
        let declaration = match is_type {
            true => format!("struct {name} : __unknown {{ using __unknown::__unknown; }};\n"),
            false => format!("extern __unknown {name};\n"),
        };
        Some((name, declaration))
    }

    fn with_real_headers(&self, declarations: &str) -> Result<Command, Error> {
        let toolkit = self.options.toolkit.as_deref().and_then(headers::toolkit_headers);
        let number = self.options.architecture().number;
        let mut prelude = format!("#undef __CUDA_ARCH__\n#define __CUDA_ARCH__ {number}0\n");
        prelude += if toolkit.is_some() { "#define __REAL_TOOLKIT\n" } else { "" };
        prelude += &format!("#include <../{}/survey.h>\n", headers::FOLDER);
        // These must see that the compiler is clang, and the user's code must not.
        for name in self.replaced_headers.iter().chain(&self.missing_headers) {
            prelude += &format!("#if __has_include(<{name}>)\n#include <{name}>\n#endif\n");
        }
        prelude += &(macros::directives(self.options, self.options.architecture()) + declarations);
        let mut command = self.command(&prelude, &[])?;
        let root = self.clang.folder.path();
        let stand_ins = headers::GROUPS.into_iter();
        for group in stand_ins.filter(|it| toolkit.is_none() || *it == headers::HIP) {
            command.arg("-idirafter").arg(root.join(group));
        }
        for folder in toolkit.iter().flat_map(|it| [it.clone(), it.join("cccl")]) {
            command.arg("-isystem").arg(folder);
        }
        command.arg("-fsyntax-only");
        Ok(command)
    }

    fn read_with(&self, declarations: &str) -> Result<Vec<Message>, Error> {
        let output = self.with_real_headers(declarations)?.output();
        let output = output.map_err(Error::io(&self.clang.program))?;
        let log = String::from_utf8_lossy(&output.stderr);
        self.check_log(&log)?;
        let messages = messages::read(&log);
        // A crash leaves no error, and must not pass for a clean reading.
        if !matches!(output.status.code(), Some(0 | 1)) || log.contains("frontend command failed") {
            let reason = format!("clang failed: {}", log.lines().last().unwrap_or_default());
            return Err(Error::Unreadable { path: self.path.to_owned(), reason });
        }
        Ok(messages)
    }
}
