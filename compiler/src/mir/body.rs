//! One function or constant in MIR's text, and its statements.

use std::collections::{HashMap, HashSet};

use super::text::{self, IMPL};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Function,
    /// A `const fn` as rustc evaluates it at compile time. It has a [`Self::Function`] body too.
    ConstFunction,
    /// A `const`, a `static`, or an unnamed constant in another body.
    Constant,
}

pub struct Body<'t> {
    pub kind: Kind,
    /// It may lack modules at its start.
    pub path: Vec<&'t str>,
    /// What follows the path on its line.
    signature: &'t str,
    lines: &'t str,
}

/// A body, parsed.
pub struct Code<'t> {
    types: HashMap<&'t str, &'t str>,
    /// The first block is the entry. Those that run only during a panic are empty.
    pub blocks: Vec<Vec<Statement<'t>>>,
    /// The values of the locals that are assigned once and never borrowed.
    definitions: HashMap<&'t str, &'t str>,
}

#[derive(Clone, Copy)]
pub struct Statement<'t> {
    /// Empty unless it assigns.
    pub place: &'t str,
    pub value: &'t str,
    /// What follows the arrow, if it ends its block with a jump or a call.
    targets: Option<&'t str>,
}

pub struct Call<'t> {
    pub callee: &'t str,
    pub arguments: Vec<&'t str>,
    result: &'t str,
}

impl<'t> Body<'t> {
    pub(super) fn all_in(mir: &'t str) -> Vec<Self> {
        let (mut bodies, mut offset) = (Vec::new(), 0);
        let (mut open, mut is_for_evaluation) = (None::<(Self, usize)>, false);
        for line in mir.split_inclusive('\n') {
            offset += line.len();
            match line.as_bytes()[0] {
                b' ' | b'\n' => {}
                b'/' => is_for_evaluation = line.starts_with("// MIR FOR CTFE"),
                b'}' => bodies.extend(
                    open.take().map(|(body, start)| Self { lines: &mir[start..offset], ..body }),
                ),
                _ => match Self::of_header(line.trim_end(), std::mem::take(&mut is_for_evaluation))
                {
                    Some(body) if body.literal().is_some() => bodies.push(body),
                    body => open = body.map(|body| (body, offset)),
                },
            }
        }
        bodies
    }

    fn of_header(line: &'t str, is_for_evaluation: bool) -> Option<Self> {
        let (kind, (path, signature)) = match line.strip_prefix("fn ") {
            Some(rest) if is_for_evaluation => (Kind::ConstFunction, text::split_once(rest, "(")?),
            Some(rest) => (Kind::Function, text::split_once(rest, "(")?),
            None => {
                let keywords = ["const ", "static mut ", "static "];
                let rest = keywords.iter().find_map(|keyword| line.strip_prefix(keyword));
                (Kind::Constant, text::split_once(rest.unwrap_or(line), ": ")?)
            }
        };
        Some(Self { kind, path: text::segments(path), signature, lines: "" })
    }

    /// The value of a constant that MIR prints on one line.
    pub(super) fn literal(&self) -> Option<&'t str> {
        Some(text::split_once(self.signature.strip_suffix(';')?, " = ")?.1)
    }

    /// The file and line of the innermost impl around it.
    pub(super) fn impl_start(&self) -> Option<(&'t str, u32)> {
        let span = self.path.iter().rev().find_map(|name| name.strip_prefix(IMPL))?;
        let mut parts = span.rsplitn(5, ':').skip(3);
        let line = parts.next()?.parse().ok()?;
        Some((parts.next()?, line))
    }

    pub(super) fn signature_names(&self, ty: &str) -> bool {
        self.signature.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == ty)
    }

    /// Whether the number of parameters and the result's type suit `call`.
    pub(super) fn may_take(&self, call: &Call<'_>) -> bool {
        let Some((parameters, result)) = text::split_once(self.signature, ") -> ") else {
            return true;
        };
        let declared = text::head(result);
        let may_be_parameter = call.callee.contains("::<") && !result.contains('<');
        text::split(parameters, ", ").len() == call.arguments.len()
            && (may_be_parameter
                || declared.starts_with('&')
                || declared == text::head(call.result))
    }

    pub fn mentions(&self, words: &str) -> bool {
        self.lines.contains(words)
    }

    /// Whether it is a value such as `&(1.0 / 3.0)`, which rustc has moved out of a function.
    pub fn is_promoted(&self) -> bool {
        self.path.last().is_some_and(|name| name.starts_with("promoted["))
    }

    /// Whether this is the body of the closure whose type is `closure`.
    pub(super) fn is_body_of(&self, closure: &str) -> bool {
        let receiver = text::split_once(self.signature, ", ").map_or(self.signature, |(it, _)| it);
        self.path.last().is_some_and(|name| name.starts_with('{')) && receiver.contains(closure)
    }

    pub fn code(&self) -> Code<'t> {
        let parameters = text::split_once(self.signature, ") -> ").map_or("", |(list, _)| list);
        let parameters = text::split(parameters, ", ").into_iter();
        let mut types = HashMap::from_iter(parameters.filter_map(|each| each.split_once(": ")));
        let mut varying = HashSet::<&str>::from_iter(types.keys().copied());
        let (mut blocks, mut is_cleanup) = (Vec::<Vec<_>>::new(), false);
        for line in self.lines.lines().map(str::trim_start) {
            if line.starts_with("bb") {
                blocks.push(Vec::new());
                is_cleanup = line.contains("(cleanup)");
            }
            let Some(line) = line.strip_suffix(';').filter(|_| !is_cleanup) else { continue };
            match (blocks.last_mut(), line.strip_prefix("let ")) {
                (Some(block), _) => block.push(Statement::new(line)),
                (None, Some(local)) => {
                    types.extend(local.trim_start_matches("mut ").split_once(": "))
                }
                (None, None) => {}
            }
        }
        let mut definitions = HashMap::new();
        for Statement { place, value, targets } in blocks.iter().flatten() {
            let Some(assigned) = locals(place).next() else { continue };
            if definitions.insert(assigned, *value).is_some()
                || assigned != *place
                || targets.is_some()
            {
                varying.insert(assigned);
            }
            varying.extend(locals(value).next().filter(|_| value.starts_with('&')));
        }
        definitions.retain(|local, _| !varying.contains(local));
        Code { types, blocks, definitions }
    }
}

/// The locals that a place or a value names, such as `_3`.
pub(super) fn locals(text: &str) -> impl Iterator<Item = &str> {
    let is_local = |word: &&str| word.strip_prefix('_').is_some_and(|n| n.parse::<u32>().is_ok());
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(is_local)
}

impl<'t> Statement<'t> {
    fn new(line: &'t str) -> Self {
        let (place, rest) = text::split_once(line, " = ").unwrap_or(("", line));
        let is_jump = |(_, targets): &(_, &str)| {
            ["[return:", "[success:", "bb", "unwind"].iter().any(|start| targets.starts_with(start))
                || rest.starts_with("switchInt(")
        };
        match rest.rsplit_once(" -> ").filter(is_jump) {
            Some((value, targets)) => Self { place, value, targets: Some(targets) },
            None => Self { place, value: rest, targets: None },
        }
    }

    /// The place that it drops, if it is a drop.
    pub fn dropped(&self) -> Option<&'t str> {
        self.value.strip_prefix("drop(")?.strip_suffix(')').filter(|_| self.place.is_empty())
    }
}

impl<'t> Code<'t> {
    pub fn successors(&self, block: usize) -> Vec<usize> {
        let targets = self.blocks[block].last().and_then(|last| last.targets).unwrap_or_default();
        let words = targets.split(|c: char| !c.is_alphanumeric());
        words.filter_map(|word| word.strip_prefix("bb")?.parse().ok()).collect()
    }

    pub fn call(&self, statement: &Statement<'t>) -> Option<Call<'t>> {
        statement.targets.filter(|_| !statement.place.is_empty())?;
        let (callee, arguments) = text::split_once(statement.value.strip_suffix(')')?, "(")?;
        let result = self.type_of(statement.place).unwrap_or_default();
        Some(Call { callee, arguments: text::split(arguments, ", "), result })
    }

    /// The type of a local, of a field, or of what one of them points to or holds as elements.
    pub fn type_of(&self, place: &'t str) -> Option<&'t str> {
        if let Some((array, _)) = text::split_once(place, "[") {
            let elements = self.type_of(array)?.strip_prefix('[')?.strip_suffix(']')?;
            return text::split(elements, "; ").first().copied();
        }
        let Some(inner) = place.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) else {
            return self.types.get(place).copied();
        };
        match inner.strip_prefix('*') {
            Some(pointer) => {
                let (pointer, kinds) = (self.type_of(pointer)?, ["&mut ", "&", "*mut ", "*const "]);
                kinds.iter().find_map(|kind| pointer.strip_prefix(kind))
            }
            None => text::split_once(inner, ": ").map(|(_, ty)| ty),
        }
    }

    pub(super) fn definition(&self, local: &str) -> Option<&'t str> {
        self.definitions.get(local).copied()
    }
}
