//! From one file to one module, with a verdict on each kernel.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, fs, thread};

use itertools::Itertools;
use serde::Serialize;

use crate::clang::{Input, Node, Parsed, Position};
use crate::error::Problem;
use crate::find::{kernels, lost_kernels};
use crate::glue::Row;
use crate::index::Index;
use crate::launches::{self, Resolved};
use crate::link::Linked;
use crate::lower::Unit;
use crate::options::instantiations;
use crate::rust::module::Module;
use crate::rust::piece::{Origin, Piece};
use crate::rust::{argument_names, comment};
use crate::types::Types;
use crate::variation::Variations;
use crate::verify::Interface;
use crate::{Clang, Error, Options, Source, UnresolvedLaunch, Variation};

/// Enough for the deepest tree that is accepted. Only the part that is used takes memory.
const STACK_BYTES: usize = 256 << 20;

/// What several files use of the headers that stand in for the toolkit's goes to this module.
const LIBRARY_MODULE: &str = "cuda_library";

/// What became of one file.
#[derive(Debug, Serialize)]
pub struct Translation {
    /// The file.
    pub source: PathBuf,
    /// Each kernel that was asked for, and each instance of a kernel template.
    pub kernels: Vec<Kernel>,
    /// Host code that may launch instances which [`kernels`](Self::kernels) lacks.
    pub unresolved_launches: Vec<UnresolvedLaunch>,
    /// The translated functions that have other code for other GPUs.
    pub variations: Vec<Variation>,
    /// The files that are not UTF-8. Their comments lose the other bytes.
    pub misencoded_files: Vec<String>,
    /// Headers that were not found. One that defines a macro may have chosen other code.
    pub missing_headers: Vec<String>,
    /// Each `#error` in a header that has no device code.
    pub header_errors: Vec<String>,
    /// The entries of [`Options::instances`] that this file cannot make, each with clang's reason.
    #[serde(skip)]
    pub failed_instances: Vec<(String, String)>,
    #[serde(skip)]
    pub(crate) pieces: Vec<Piece>,
    #[serde(skip)]
    pub(crate) interfaces: Vec<Interface>,
    #[serde(skip)]
    pub(crate) rows: Vec<Row>,
    /// C++ that makes the instances which the file does not make itself.
    #[serde(skip)]
    pub(crate) epilogue: String,
    #[serde(skip)]
    pub(crate) options: Options,
}

/// A `__global__` function.
#[derive(Debug, Serialize)]
pub struct Kernel {
    /// Its name in C++, with any template arguments.
    pub name: String,
    /// Its mangled name, as clang gives it. It is empty for a template with no instance.
    pub symbol: String,
    /// Where it is defined.
    #[serde(flatten)]
    pub place: Place,
    /// What became of it.
    #[serde(flatten)]
    pub verdict: Verdict,
    /// Whether its translation needs no `unsafe`.
    pub is_safe: bool,
    /// Why it does, unless [`Options::raw_pointers`] has asked for that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why_unsafe: Option<String>,
    /// Whether this stands for a template of which the file makes no instance.
    #[serde(skip)]
    is_template: bool,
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
#[derive(Clone, Debug, Eq, Hash, Ord, PartialEq, PartialOrd, Serialize)]
#[allow(missing_docs)]
pub struct Place {
    pub file: String,
    pub line: usize,
}

impl Place {
    pub(crate) fn new(file: &str, line: usize) -> Self {
        Self { file: file.trim_start_matches("./").to_owned(), line }
    }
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
pub(crate) fn is_called(full_name: &str, name: &str) -> bool {
    let full_name: String = full_name.split_whitespace().collect();
    let name: String = name.split_whitespace().collect();
    let template = full_name.split('<').next().unwrap_or_default();
    let ends_in_name = |text: &str| {
        text.strip_suffix(&name).is_some_and(|rest| rest.is_empty() || rest.ends_with("::"))
    };
    ends_in_name(template) || ends_in_name(&full_name)
}

/// Translates the kernels of a file, and of the headers that it includes. A device function or
/// variable that it only declares is looked for in the other files of `project`.
pub fn translate(clang: &Clang, file: &Source, project: &[Source]) -> Result<Translation, Error> {
    let source = &file.path;
    let work = || {
        let input = Input::new(clang, source, &file.options, String::new())?;
        let Resolved { parsed, instances, unresolved } = launches::resolve(&input)?;
        let Some(linked) = Linked::find(clang, file, &parsed, project) else {
            let translation = translate_tree(&input, &parsed, &parsed)?;
            let epilogue = instantiations(&instances);
            return Ok(Translation { epilogue, unresolved_launches: unresolved, ..translation });
        };
        let (options, others) = (linked.options(&file.options), linked.epilogue()?);
        let input = Input::new(clang, source, &options, others.clone())?;
        let mut joint = input.parse(&instances)?;
        linked.check(&mut joint, file);
        let translation = translate_tree(&input, &joint, &parsed)?;
        let epilogue = others + &instantiations(&instances);
        Ok(Translation { epilogue, unresolved_launches: unresolved, ..translation })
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

/// A file may include a header and launch only some of its kernel templates. This withdraws the
/// refusal of each other one, if another file has an instance of it.
pub fn excuse_unused_templates(translations: &mut [Translation]) {
    let template = |kernel: &Kernel| {
        let Place { file, line } = &kernel.place;
        let name = kernel.name.split('<').next().unwrap_or_default().to_owned();
        (fs::canonicalize(file).unwrap_or_else(|_| file.into()), *line, name)
    };
    let kernels = translations.iter().flat_map(|it| &it.kernels);
    let used: HashSet<_> = kernels.filter(|it| !it.is_template).map(template).collect();
    for translation in translations {
        translation.kernels.retain(|it| !it.is_template || !used.contains(&template(it)));
    }
}

/// `alone` is the file without the others that `parsed` may include, whose kernels are not its own.
fn translate_tree(input: &Input, parsed: &Parsed, alone: &Parsed) -> Result<Translation, Error> {
    let (source, options, index) = (input.path, input.options, Index::new(parsed));
    let own_index = (!std::ptr::eq(parsed, alone)).then(|| Index::new(alone));
    let own_index = own_index.as_ref().unwrap_or(&index);
    let identity = |index: &Index, node: &Node| {
        let position =
            node.position().map(|it| (index.sources.file(it.file).name.clone(), it.offset));
        (position, node.text("mangledName").to_owned())
    };
    let own: HashSet<_> = kernels(own_index).iter().map(|it| identity(own_index, it)).collect();
    let types = Types::new(&index, options.is_char_unsigned);
    let mut unit = Unit::new(&types, options, &input.tokens);
    let is_wanted = |name: &str| {
        options.kernels.is_empty() || options.kernels.iter().any(|it| is_called(name, it))
    };
    let place = |index: &Index, position: Option<Position>| match position {
        Some(Position { file, offset, .. }) => {
            let file = index.sources.file(file);
            Place::new(&file.name, file.line(offset))
        }
        None => Place::new(&source.to_string_lossy(), 1),
    };
    let users_place = |position, kernel: &Node| {
        place(&index, if index.sources.is_builtin(position) { kernel.position() } else { position })
    };
    let mut wanted = kernels(&index);
    wanted.retain(|it| is_wanted(&full_name(&types, it)) && own.contains(&identity(&index, it)));
    let (mut outcomes, mut reasons) = (Vec::new(), HashMap::new());
    for instances in wanted.chunk_by(|a, b| a.position() == b.position() && a.name() == b.name()) {
        let (lowered, obstacle) = unit.instances(instances);
        for (&node, outcome) in instances.iter().zip(lowered) {
            if let (Ok(id), Some(Problem { position, reason })) = (&outcome, &obstacle) {
                let Place { file, line } = users_place(position.or(node.position()), node);
                let file = Path::new(&file).file_name().unwrap_or_default().to_string_lossy();
                reasons.insert(*id, format!("{reason} ({}:{line})", file.escape_debug()));
            }
            outcomes.push((node, full_name(&types, node), outcome));
        }
    }

    let accepted = outcomes.iter().filter_map(|(_, _, it)| it.as_ref().ok().copied()).collect_vec();
    unit.align_instances(&accepted);
    let items = unit.reached(accepted);
    let mut module = Module::new(&types, &items, &reasons);
    let mut origins = HashMap::new();
    let pieces = module.pieces(|position| {
        let file = position.map(|it| it.file);
        origins.entry(file).or_insert_with(|| Arc::new(origin(&index, file, source))).clone()
    });

    let variations = Variations::new(input)?;
    let functions = unit.definitions().filter(|(id, _)| items.contains_key(id)).map(|it| it.1);
    let functions = functions.unique_by(|it| it.position());
    let variations = functions.filter_map(|it| variations.of(it, &index)).sorted().collect();
    let (mut kernels, mut interfaces, mut rows) = (Vec::new(), Vec::new(), Vec::new());
    for (node, name, outcome) in outcomes {
        let id = outcome.as_ref().ok();
        let is_safe = id.is_some_and(|id| module.function(*id).is_checked);
        let why_unsafe = id.and_then(|id| reasons.get(id).cloned());
        let verdict = match outcome {
            Ok(id) => {
                interfaces.push(Interface::new(&module, id, node));
                rows.extend(Row::new(&module, id, node, place(&index, node.position())));
                Verdict::Translated { rust_name: module.item_name(id) }
            }
            Err(Problem { position, reason }) => {
                Verdict::Refused { reason, at: users_place(position, node) }
            }
        };
        kernels.push(Kernel {
            name,
            symbol: node.text("mangledName").to_owned(),
            place: place(&index, node.position()),
            verdict,
            is_safe,
            why_unsafe,
            is_template: !node.is_function(),
        });
    }
    for (name, error) in lost_kernels(own_index).into_iter().filter(|(name, _)| is_wanted(name)) {
        let at = || place(own_index, Some(error.position));
        kernels.push(Kernel {
            name,
            symbol: String::new(),
            place: at(),
            verdict: Verdict::Refused { reason: error.message.clone(), at: at() },
            is_safe: false,
            why_unsafe: None,
            is_template: false,
        });
    }
    Ok(Translation {
        source: source.to_owned(),
        kernels,
        unresolved_launches: Vec::new(),
        variations,
        misencoded_files: input.misencoded.clone(),
        missing_headers: input.missing_headers.clone(),
        header_errors: parsed.header_errors.clone(),
        failed_instances: alone.failed_instances.clone(),
        pieces,
        interfaces,
        rows,
        epilogue: String::new(),
        options: options.clone(),
    })
}

/// Describes the file with this number, in the translation of `source`.
fn origin(index: &Index, number: Option<u32>, source: &Path) -> Origin {
    let rank = number.unwrap_or_default();
    let Some(file) = number.map(|it| index.sources.file(it)).filter(|it| !it.is_builtin) else {
        return Origin { rank, header: Some(LIBRARY_MODULE.into()), preface: String::new() };
    };
    let real = |path: &Path| fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let header = Some(real(file.name.as_ref())).filter(|it| *it != real(source));
    Origin { rank, header, preface: comment("//", &file.preface()) }
}

fn full_name(types: &Types, kernel: &Node) -> String {
    let name = types.index.qualified_name(kernel);
    match argument_names(types, kernel.id).into_iter().map(|(written, _)| written).join(", ") {
        arguments if arguments.is_empty() => name,
        arguments => format!("{name}<{arguments}>"),
    }
}
