//! From one file to one module, with a verdict on each kernel.

use std::path::{Path, PathBuf};
use std::{fmt, thread};

use itertools::Itertools;
use serde::Serialize;

use crate::clang::{Node, Parsed, Position};
use crate::error::Problem;
use crate::find::{kernels, launched_instances, lost_kernels};
use crate::index::Index;
use crate::lower::Unit;
use crate::options::instantiations;
use crate::rust::module::Module;
use crate::rust::{argument_names, comment};
use crate::types::Types;
use crate::verify::Interface;
use crate::{Clang, Error, Options};

/// Enough for the deepest tree that is accepted. Only the part that is used takes memory.
const STACK_BYTES: usize = 256 << 20;

/// What became of one file.
#[derive(Debug, Serialize)]
pub struct Translation {
    /// The file.
    pub source: PathBuf,
    /// Each kernel that was asked for, and each instance of a kernel template.
    pub kernels: Vec<Kernel>,
    /// Headers that were not found. One that defines a macro may have chosen other code.
    pub missing_headers: Vec<String>,
    /// Each `#error` in a header that has no device code.
    pub header_errors: Vec<String>,
    /// The entries of [`Options::instances`] that this file cannot make, each with clang's reason.
    #[serde(skip)]
    pub failed_instances: Vec<(String, String)>,
    /// The Rust module, not yet formatted.
    #[serde(skip)]
    pub code: String,
    #[serde(skip)]
    pub(crate) interfaces: Vec<Interface>,
    /// C++ that makes the instances which the file does not make itself.
    #[serde(skip)]
    pub(crate) epilogue: String,
}

/// A `__global__` function.
#[derive(Debug, Serialize)]
pub struct Kernel {
    /// Its name in C++, with any template arguments.
    pub name: String,
    /// Where it is defined.
    #[serde(flatten)]
    pub place: Place,
    /// What became of it.
    #[serde(flatten)]
    pub verdict: Verdict,
}

/// Whether a kernel has a translation.
#[derive(Debug, Serialize)]
#[serde(rename_all = "lowercase", tag = "verdict")]
#[allow(missing_docs)]
pub enum Verdict {
    Translated { rust_name: String },
    Refused { reason: String, at: Place },
}

/// A line of a file.
#[derive(Debug, Serialize)]
#[allow(missing_docs)]
pub struct Place {
    pub file: String,
    pub line: usize,
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}:{}", self.file, self.line)
    }
}

impl Kernel {
    /// Whether [`Options::kernels`] would choose this kernel by `name`.
    pub fn answers_to(&self, name: &str) -> bool {
        is_called(&self.name, name)
    }
}

/// A name may leave out the namespaces and the template arguments.
fn is_called(full_name: &str, name: &str) -> bool {
    let full_name: String = full_name.split_whitespace().collect();
    let name: String = name.split_whitespace().collect();
    let template = full_name.split('<').next().unwrap_or_default();
    let ends_in_name = |text: &str| {
        text.strip_suffix(&name).is_some_and(|rest| rest.is_empty() || rest.ends_with("::"))
    };
    ends_in_name(template) || ends_in_name(&full_name)
}

/// Translates the kernels of a `.cu` file, and of the headers that it includes.
pub fn translate(clang: &Clang, source: &Path, options: &Options) -> Result<Translation, Error> {
    let work = || {
        let parsed = clang.parse(source, options)?;
        let launched = launched_instances(&Index::new(&parsed));
        if launched.is_empty() {
            return Ok(translate_tree(&parsed, source, options));
        }
        drop(parsed);
        let options =
            Options { instances: [&options.instances[..], &launched].concat(), ..options.clone() };
        Ok(translate_tree(&clang.parse(source, &options)?, source, &options))
    };
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        worker.map_err(Error::io(source))?.join().unwrap_or_else(|_| {
            let reason =
                "the translator failed on this file, which is a bug in gpu-math".to_owned();
            Err(Error::Unreadable { path: source.to_owned(), reason })
        })
    })
}

fn translate_tree(parsed: &Parsed, source: &Path, options: &Options) -> Translation {
    let index = Index::new(parsed);
    let types = Types::new(&index);
    let mut unit = Unit::new(&types, options);
    let is_wanted = |name: &str| {
        options.kernels.is_empty() || options.kernels.iter().any(|it| is_called(name, it))
    };
    let mut outcomes = Vec::new();
    for node in kernels(&index) {
        let name = full_name(&types, node);
        if !is_wanted(&name) {
            continue;
        }
        let outcome = match node.is_function() {
            true => unit.kernel(node),
            false => Err(index.uninstantiated(node)),
        };
        outcomes.push((node, name, outcome));
    }

    let items =
        unit.reached(outcomes.iter().filter_map(|(_, _, it)| it.as_ref().ok().copied()).collect());
    let mut module = Module::new(&types, &items);
    let files = items.values().filter_map(|item| Some(item.position?.file)).sorted().dedup();
    let files = files.map(|file| index.sources.file(file)).filter(|file| !file.is_builtin);
    let prefaces = files.map(|file| comment("//", &file.preface())).unique();
    let code = prefaces.chain([module.text()]).join("\n");

    let place = |position: Option<Position>| match position {
        Some(Position { file, offset, .. }) => {
            let file = index.sources.file(file);
            Place { file: file.display_name().to_owned(), line: file.line(offset) }
        }
        None => Place { file: source.display().to_string(), line: 1 },
    };
    let (mut kernels, mut interfaces) = (Vec::new(), Vec::new());
    for (node, name, outcome) in outcomes {
        let verdict = match outcome {
            Ok(id) => {
                interfaces.push(Interface::new(&module, id, node));
                Verdict::Translated { rust_name: module.item_name(id) }
            }
            Err(Problem { position, reason }) => {
                let position =
                    if index.sources.is_builtin(position) { node.position() } else { position };
                Verdict::Refused { reason, at: place(position) }
            }
        };
        kernels.push(Kernel { name, place: place(node.position()), verdict });
    }
    for (name, error) in lost_kernels(&index).into_iter().filter(|(name, _)| is_wanted(name)) {
        let at = || place(Some(error.position));
        kernels.push(Kernel {
            name,
            place: at(),
            verdict: Verdict::Refused { reason: error.message.clone(), at: at() },
        });
    }
    let (missing_headers, failed_instances) =
        (parsed.missing_headers.clone(), parsed.failed_instances.clone());
    let mut instances = options.instances.clone();
    instances.retain(|it| failed_instances.iter().all(|(failed, _)| failed != it));
    Translation {
        header_errors: parsed.header_errors.clone(),
        epilogue: instantiations(&instances),
        source: source.to_owned(),
        kernels,
        missing_headers,
        failed_instances,
        code,
        interfaces,
    }
}

fn full_name(types: &Types, kernel: &Node) -> String {
    let name = types.index.qualified_name(kernel);
    match argument_names(types, kernel.id).into_iter().map(|(written, _)| written).join(", ") {
        arguments if arguments.is_empty() => name,
        arguments => format!("{name}<{arguments}>"),
    }
}
