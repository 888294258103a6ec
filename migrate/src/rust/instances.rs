//! Writes the instances of a function or class template once, where they differ only in types, constants and callees.
//!
//! These are the ones that no [generic function](super::generics) fits, such as those for structs or
//! narrow floats. They become a macro, which expands to exactly the text of each.

use itertools::Itertools;

use super::module::PRIMITIVES;
use super::names::{Names, identifier};
use super::piece::Piece;
use super::tokens::{is_literal, tokens, tokens_and_paths};

/// A macro must save this many lines, to be worth the reading.
const LEAST_SAVING: usize = 8;
/// rustfmt's, which leaves a macro's arguments as they are.
const WIDTH: usize = 100;

/// A function, or a record with its methods.
pub struct Block<'p> {
    text: String,
    pieces: Vec<&'p Piece>,
}

impl<'p> Block<'p> {
    pub fn function(piece: &'p Piece) -> Self {
        Self { text: piece.text.clone(), pieces: vec![piece] }
    }

    /// `record` is `None` if another module defines it.
    pub fn class(name: &str, record: Option<&'p Piece>, methods: Vec<&'p Piece>) -> Self {
        let mut text = record.map(|it| it.text.clone()).unwrap_or_default();
        if !methods.is_empty() {
            text += &format!(
                "impl {name} {{\n{}\n}}\n\n",
                methods.iter().map(|it| &it.text).join("").trim_end()
            );
        }
        Self { text, pieces: record.into_iter().chain(methods).collect() }
    }

    /// Whether `word` names an item, or something of the library.
    fn names(&self, word: &str) -> bool {
        self.pieces.iter().any(|it| it.imports.contains(word) || it.items.contains(word))
    }

    fn definition(&self) -> Option<&(String, u32)> {
        self.pieces[0].definition.as_ref()
    }
}

struct Instance<'p> {
    block: &'p Block<'p>,
    tokens: Vec<&'p str>,
}

impl<'p> Instance<'p> {
    /// The tokens, without those that a macro can take as arguments. A variable's name is none of
    /// them: a macro's own `x` and an `x` that it is given are two variables.
    fn shape(&self) -> Vec<Option<&'p str>> {
        let before = [""].into_iter().chain(self.tokens.iter().copied());
        let fixed = |(before, &token): (&str, &&'p str)| {
            let is_argument = is_literal(token) && before != "."
                || PRIMITIVES.contains(&token)
                || self.block.names(without_arguments(token));
            (!is_argument).then_some(token)
        };
        before.zip(&self.tokens).map(fixed).collect()
    }

    /// A name for the argument at this position: that of the constant that it sets, if there is one.
    fn argument_name(&self, at: usize, values: &[&str]) -> String {
        let before = self.tokens[..at].iter().rev().filter(|it| !it.trim().is_empty());
        match before.take(5).copied().collect_vec()[..] {
            ["fn" | "struct" | "union", ..] => "name".to_owned(),
            ["=", _, ":", name, "const"] => name.to_owned(),
            _ if values.iter().all(|it| is_literal(it)) => "n".to_owned(),
            _ if values.iter().any(|it| PRIMITIVES.contains(it) || it.ends_with("f16")) => {
                "T".to_owned()
            }
            _ => {
                let values = values.iter().map(|it| without_arguments(it)).collect_vec();
                let is_common = |&(at, word): &(usize, &str)| {
                    values.iter().all(|it| it.split('_').nth(at) == Some(word))
                };
                let words = values[0].split('_').enumerate().take_while(is_common);
                match words.map(|it| it.1).join("_") {
                    common if common.is_empty() => "item".to_owned(),
                    common => identifier(&common),
                }
            }
        }
    }
}

fn without_arguments(path: &str) -> &str {
    path.split_once("::<").filter(|_| path.ends_with('>')).map_or(path, |it| it.0)
}

/// The text of these blocks. `macros` has the names that the module's other macros have.
pub fn text(blocks: &[Block], macros: &mut Names) -> String {
    let instances = blocks.iter().map(|block| {
        let is_item = |word: &str| block.pieces.iter().any(|it| it.items.contains(word));
        Instance { block, tokens: tokens_and_paths(&block.text, is_item) }
    });
    let groups = instances
        .enumerate()
        .into_group_map_by(|(number, it)| (it.block.definition().ok_or(*number), it.shape()));
    let mut parts = Vec::new();
    for group in groups.into_values().sorted_by_key(|group| group[0].0) {
        let (numbers, group): (Vec<_>, Vec<_>) = group.into_iter().unzip();
        let apart = group.iter().map(|it| it.block.text.clone()).collect_vec();
        if let (Some((name, _)), 2..) = (group[0].block.definition(), group.len()) {
            let mut taken = macros.clone();
            let text = as_macro(
                &taken.unique(&identifier(&format!(
                    "define_{}",
                    name.trim_matches(|c: char| !c.is_alphanumeric())
                ))),
                &group,
            );
            if text.lines().count() + LEAST_SAVING <= apart.concat().lines().count() {
                *macros = taken;
                parts.push((numbers[0], text));
                continue;
            }
        }
        parts.extend(numbers.into_iter().zip(apart));
    }
    parts.into_iter().sorted().map(|it| it.1).collect()
}

fn as_macro(name: &str, group: &[Instance]) -> String {
    let first = &group[0];
    let columns =
        (0..first.tokens.len()).map(|at| group.iter().map(|it| it.tokens[at]).collect_vec());
    let columns = columns.collect_vec();
    let varying = columns.iter().enumerate().filter(|(_, values)| !values.iter().all_equal());
    // A constant's value may also be a length further up, and the constant gives the better name.
    let named = varying.map(|(at, values)| (first.argument_name(at, values), values));
    let mut names = Names::default();
    let arguments = (named.sorted_by_key(|(name, _)| (name != "name", name == "n")))
        .unique_by(|(_, values)| *values)
        .map(|(name, values)| (format!("${}", names.unique(&name)), values))
        .collect_vec();
    let body = columns.iter().map(|values| {
        arguments.iter().find(|it| it.1 == values).map_or(values[0], |(name, _)| name)
    });
    let body = indented(&String::from_iter(body));
    let pattern = arguments.iter().map(|(name, values)| {
        format!("{name}:{}", if values.iter().any(|it| it.contains("::<")) { "expr" } else { "tt" })
    });
    let pattern = filled("    (", pattern, ") => {");
    let row =
        |at: usize| filled(&format!("{name}! {{ "), arguments.iter().map(|it| it.1[at]), " }");
    let uses = String::from_iter((0..group.len()).map(row));
    format!("macro_rules! {name} {{\n{pattern}{body}    }};\n}}\n\n{uses}\n")
}

/// A list between `start` and `end`, on as few lines as it needs.
pub fn filled(start: &str, items: impl Iterator<Item = impl AsRef<str>>, end: &str) -> String {
    let (mut text, mut line) = (String::new(), start.to_owned());
    for (number, item) in items.enumerate() {
        if number > 0 && line.len() + item.as_ref().len() + end.len() + 2 > WIDTH {
            text += &(std::mem::replace(&mut line, " ".repeat(start.len().min(5))) + ",\n");
        } else if number > 0 {
            line += ", ";
        }
        line += item.as_ref();
    }
    format!("{text}{line}{end}\n")
}

/// rustfmt leaves a macro as it is if one line of it cannot be made to fit.
fn indented(code: &str) -> String {
    let mut depth = 2;
    let line = |line: &str| {
        let count = |brace| tokens(line).into_iter().filter(|it| *it == brace).count();
        let own = depth - usize::from(line.starts_with('}'));
        depth = depth + count("{") - count("}");
        format!("{}\n", format!("{}{line}", "    ".repeat(own)).trim_end())
    };
    code.trim_end().lines().map(line).collect()
}
