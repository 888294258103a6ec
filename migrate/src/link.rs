//! Brings in device functions and variables that another file defines, as `nvcc -rdc` does.
//!
//! clang reads the files as one. A macro or a `static` of one file could then change the meaning of
//! another, so each definition is compared with what it is when its file is read alone.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs;
use std::path::PathBuf;

use itertools::Itertools;

use crate::clang::{Clang, Diagnostic, Input, Node, Parsed};
use crate::index::Index;
use crate::source::SourceFile;
use crate::{Error, Options, Source};

/// Ends the new name of something that two files define, each for itself.
const RENAMED: &str = "_of_file";

/// A file and an offset.
type Site = (PathBuf, u32);

/// What a definition means: a line for each node, and the definition that the node refers to.
type Shape = Vec<(String, Option<Site>)>;

/// What one file has when it is read alone.
#[derive(Default)]
struct Summary {
    /// The symbols that device code uses and the file does not define, each with its name.
    needed: BTreeSet<(String, String)>,
    symbols: HashSet<String>,
    /// The names that the file itself defines, outside its headers.
    names: BTreeSet<String>,
    shapes: Vec<(Site, Shape)>,
}

/// The files that are read after the first.
pub struct Linked<'a> {
    others: Vec<&'a Source>,
    summaries: Vec<Summary>,
}

fn is_on_device(node: &Node) -> bool {
    ["CUDADeviceAttr", "CUDAGlobalAttr", "CUDAConstantAttr"].iter().any(|it| node.has(it))
}

fn is_definition(node: &Node) -> bool {
    match node.kind.as_str() {
        _ if node.is_function() => node.body().is_some(),
        _ if node.is_variable() => {
            node.text("storageClass") != "extern" || node.initializer().is_some()
        }
        _ if node.is_record() => node.flag("completeDefinition"),
        kind => matches!(kind, "FieldDecl" | "EnumConstantDecl" | "TypedefDecl" | "TypeAliasDecl"),
    }
}

impl Summary {
    fn new(parsed: &Parsed, source: &std::path::Path) -> Self {
        let (index, mut summary) = (Index::new(parsed), Self::default());
        let paths: HashMap<_, _> = (index.sources.user_files())
            .filter_map(|(number, file)| Some((number, fs::canonicalize(&file.name).ok()?)))
            .collect();
        let own = fs::canonicalize(source).ok();
        let site = |node: &Node| {
            let position = node.position().filter(|_| is_definition(node))?;
            Some((paths.get(&position.file)?.clone(), position.offset))
        };
        for node in index.all().filter(|it| !index.scope(it).is_some_and(Node::is_function)) {
            let Some(place) = site(node) else { continue };
            summary.symbols.insert(node.text("mangledName").to_owned());
            if Some(&place.0) == own.as_ref() && !index.scope(node).is_some_and(Node::is_record) {
                summary.names.insert(node.name().to_owned());
            }
            if node.is_record() || node.is_function() && !is_on_device(node) {
                continue;
            }
            let mut shape = Shape::new();
            node.walk(&mut |part| {
                let target = part.named().or(part.id_in("referencedMemberDecl"));
                let target = target.and_then(|id| index.get(id)).map(|it| index.definition(it));
                if let Some(it) = target.filter(|it| is_on_device(it) && !is_definition(it))
                    && !index.is_builtin(it)
                {
                    summary.needed.insert((it.text("mangledName").into(), it.name().into()));
                }
                // A declaration inherits attributes from earlier ones, which may be another file's.
                if !part.kind.ends_with("Attr") {
                    let (ty, value) = (part.type_text(), part.attribute("value"));
                    let line = format!("{} {ty} {} {value:?}", part.kind, part.text("opcode"));
                    shape.push((without_renaming(&line), target.and_then(site)));
                }
            });
            summary.shapes.push((place, shape));
        }
        summary
    }
}

fn without_renaming(text: &str) -> String {
    text.split(RENAMED).map(|part| part.trim_start_matches(|c: char| c.is_ascii_digit())).collect()
}

impl<'a> Linked<'a> {
    /// Finds the files of `project` that define what `parsed` lacks. `None` if there are none.
    pub fn find(
        clang: &Clang,
        source: &Source,
        parsed: &Parsed,
        project: &'a [Source],
    ) -> Option<Self> {
        // One module has one policy.
        let flags = source.options.rounding_flags();
        let is_candidate =
            |it: &&Source| it.path != source.path && it.options.rounding_flags() == flags;
        let mut candidates: Vec<_> =
            project.iter().filter(is_candidate).map(|it| (it, None)).collect();
        if candidates.is_empty() {
            return None;
        }
        let mut linked =
            Self { others: Vec::new(), summaries: vec![Summary::new(parsed, &source.path)] };
        let mut pending = Vec::from_iter(linked.summaries[0].needed.clone());
        while let Some((symbol, name)) = pending.pop() {
            if linked.summaries.iter().any(|it| it.symbols.contains(&symbol)) {
                continue;
            }
            let defines = |(other, summary): &mut (&Source, Option<Summary>)| {
                let text =
                    SourceFile::read(other.path.to_string_lossy().into_owned(), "\0".as_ref());
                let word = if name.starts_with("operator") { "operator" } else { &name };
                // A file that cannot be read defines nothing. Its own translation reports why.
                let read = || {
                    let input = Input::new(clang, &other.path, &other.options, String::new());
                    let parsed = input.and_then(|input| input.parse(&[]));
                    parsed.map(|it| Summary::new(&it, &other.path)).unwrap_or_default()
                };
                text.occurrences(word).next().is_some()
                    && summary.get_or_insert_with(read).symbols.contains(&symbol)
            };
            if let Some(position) = candidates.iter_mut().position(defines)
                && let (other, Some(summary)) = candidates.remove(position)
            {
                pending.extend(summary.needed.iter().cloned());
                linked.others.push(other);
                linked.summaries.push(summary);
            }
        }
        (!linked.others.is_empty()).then_some(linked)
    }

    /// The first file's options, with the folders that the others need.
    pub fn options(&self, first: &Options) -> Options {
        let all = [first].into_iter().chain(self.others.iter().map(|it| &it.options));
        let include_folders = all.flat_map(|it| it.include_folders.clone()).unique().collect();
        Options { include_folders, ..first.clone() }
    }

    /// C++ that follows the first file, and includes the others.
    pub fn epilogue(&self) -> Result<String, Error> {
        let mut text = String::new();
        let is_shared = |name: &&String| {
            self.summaries.iter().flat_map(|it| &it.needed).any(|it| it.1 == **name)
        };
        for (number, other) in (1..).zip(&self.others) {
            let path = std::path::absolute(&other.path).map_err(Error::io(&other.path))?;
            let Some(path) = path.to_str().filter(|it| !it.contains(['"', '\n', '\r'])) else {
                let reason = "C++ cannot include a file of this name".to_owned();
                return Err(Error::Unreadable { path, reason });
            };
            let clashes: Vec<_> = (self.summaries[number].names.iter())
                .filter(|name| self.summaries[..number].iter().any(|it| it.names.contains(*name)))
                .filter(|name| {
                    !name.is_empty() && !name.starts_with("operator") && !is_shared(name)
                })
                .collect();
            text.extend(
                clashes.iter().map(|name| format!("#define {name} {name}{RENAMED}{number}\n")),
            );
            text += &format!("#include \"{path}\"\n");
            text.extend(clashes.iter().map(|name| format!("#undef {name}\n")));
        }
        Ok(text)
    }

    /// Adds an error to each definition that means something else in `joint` than in its own file.
    pub fn check(&self, joint: &mut Parsed, source: &Source) {
        let shapes = Summary::new(joint, &source.path).shapes.into_iter().into_group_map();
        let is_same = |own: &Shape, now: &Shape| {
            own.len() == now.len()
                && own.iter().zip(now).all(|(a, b)| a.0 == b.0 && (a.1.is_none() || a.1 == b.1))
        };
        for (site, own) in self.summaries.iter().flat_map(|it| &it.shapes) {
            if shapes.get(site).is_some_and(|all| all.iter().any(|now| is_same(own, now))) {
                continue;
            }
            let is_there = |(_, file): &(u32, &SourceFile)| {
                fs::canonicalize(&file.name).is_ok_and(|it| it == site.0)
            };
            let errors = joint.sources.user_files().filter(is_there).map(|(file, _)| Diagnostic {
                position: crate::clang::Position { file, offset: site.1, length: 0 },
                message: "a macro or a name of one file changes what this means in another; \
                    move the definition to a header"
                    .to_owned(),
            });
            joint.errors.extend(errors);
        }
    }
}
