//! Reads an `asm` statement from the preprocessed code, since clang's tree has only its operands.

use itertools::Itertools;

use crate::clang::Node;
use crate::clang::tokens::{Token, after_group, on_lines, unescape};
use crate::error::{Outcome, refuse};
use crate::lower::function::Lowering;
use crate::lower::value::Value;
use crate::source::decode;
use crate::types::Type;

#[derive(PartialEq)]
pub struct Assembly {
    template: String,
    /// The outputs' and then the inputs', such as `=f`.
    pub constraints: Vec<String>,
}

#[derive(Clone)]
pub struct Instruction<'t> {
    /// `p` or `!p`, if it starts with `@p` or `@!p`.
    pub guard: Option<&'t str>,
    /// The opcode and its qualifiers, which PTX joins with dots.
    pub parts: Vec<&'t str>,
    /// A list in braces is one operand.
    pub operands: Vec<&'t str>,
}

impl Assembly {
    /// `code` starts after the keyword.
    fn read(code: &[Token]) -> Option<Self> {
        let start = code.iter().position(|it| it.is("("))?;
        let inside = code.get(start + 1..after_group(code, start) - 1)?;
        let text = |token: &Token| {
            Some(decode(&unescape(token.text.strip_prefix('"')?.strip_suffix('"')?)))
        };
        let (mut constraints, mut at) = (Vec::new(), 0);
        while at + 1 < inside.len() {
            constraints.extend(text(&inside[at]).filter(|_| inside[at + 1].is("(")));
            at = after_group(inside, at);
        }
        Some(Self { template: inside.iter().map_while(text).collect(), constraints })
    }

    pub fn instructions(&self) -> Outcome<Vec<Instruction<'_>>> {
        let statements =
            self.template.split(';').map(|it| it.trim_start_matches(['{', '}', ' ', '\t', '\n']));
        let (declarations, instructions): (Vec<_>, Vec<_>) =
            statements.filter(|it| !it.is_empty()).partition(|it| it.starts_with(".reg"));
        let words = declarations.iter().flat_map(|it| it.split([',', ' ', '\t', '\n']));
        // One could hide the other.
        if !words.filter(|it| !it.is_empty() && !it.starts_with('.')).all_unique() {
            refuse!("inline PTX that declares two registers of one name is not supported");
        }
        Ok(instructions.into_iter().map(Instruction::read).collect())
    }
}

fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    text.split_at(text.find(|c: char| c.is_whitespace() || "{[".contains(c)).unwrap_or(text.len()))
}

impl<'t> Instruction<'t> {
    fn read(statement: &'t str) -> Self {
        let guarded = statement.strip_prefix('@').map(first_word);
        let (opcode, rest) = first_word(guarded.map_or(statement, |it| it.1));
        let mut is_in_list = false;
        let operands = rest.split(|c| {
            is_in_list = c == '{' || is_in_list && c != '}';
            c == ',' && !is_in_list
        });
        Self {
            guard: guarded.map(|it| it.0),
            parts: opcode.split('.').collect(),
            operands: operands.map(str::trim).filter(|it| !it.is_empty()).collect(),
        }
    }
}

/// The registers in `{a, b}` or in `a|p`, or else the operand itself.
pub fn registers_in(operand: &str) -> Vec<&str> {
    operand.trim_matches(['{', '}']).split([',', '|']).map(str::trim).collect()
}

pub fn immediate(text: &str) -> Option<Value> {
    let hex = |prefix| u64::from_str_radix(text.to_lowercase().strip_prefix(prefix)?, 16).ok();
    let bits = hex("0f").map(|it| Value::number(it.into(), &Type::U32));
    let wide = || hex("0d").or(hex("0x")).map(|it| Value::number(it.into(), &Type::U64));
    // A leading zero would make it octal.
    let is_decimal = text == "0" || !text.trim_start_matches('-').starts_with('0');
    let decimal =
        || text.parse().ok().filter(|_| is_decimal).map(|it| Value::number(it, &Type::I64));
    let float = || text.parse().ok().filter(|_| text.contains('.')).map(|it| Value::float(it, 64));
    bits.or_else(wide).or_else(decimal).or_else(float)
}

impl Lowering<'_, '_> {
    /// Whether the text on the lines of the `asm` statement `node` has one of `words`.
    pub fn assembly_has(&self, node: &Node, words: &[&str]) -> bool {
        self.index.sources.lines_of(node).is_some_and(|(file, lines)| {
            let mut tokens = on_lines(self.unit.tokens, &file.name, lines);
            tokens.any(|(_, it)| words.iter().any(|word| it.text.contains(word)))
        })
    }

    /// A macro may put several statements on one line. They are in the tree's order there.
    pub(super) fn assembly_text(&self, node: &Node) -> Option<Assembly> {
        let first_line = |node| {
            self.index.sources.lines_of(node).map(|(file, lines)| (&file.name, *lines.start()))
        };
        let (file, line) = first_line(node)?;
        let tokens = self.unit.tokens;
        let keywords = on_lines(tokens, file, line..=line).filter(|(_, it)| it.is_asm());
        let mut found: Vec<_> =
            keywords.map(|(at, _)| Assembly::read(&tokens[at..])).collect::<Option<_>>()?;
        let mut peers = Vec::new();
        self.scope.walk(&mut |it| {
            peers.extend(
                (it.kind == node.kind && first_line(it) == Some((file, line))).then_some(it.id),
            )
        });
        let position =
            peers.iter().position(|id| *id == node.id).filter(|_| peers.len() == found.len());
        let position = position.or(found.iter().all_equal().then_some(0))?;
        (position < found.len()).then(|| found.swap_remove(position))
    }
}
