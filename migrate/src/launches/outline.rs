//! Splits preprocessed code into its definitions, by brackets alone. clang's tree cannot serve here:
//! it lacks just the code that is being looked for.

use crate::clang::Remark;
use crate::clang::tokens::{Token, after_group};

/// A function with its body, or a declaration outside all functions.
pub struct Definition<'t> {
    pub tokens: &'t [Token],
    /// What may have uses of other things in it: the body, or all of a declaration.
    pub code: &'t [Token],
    pub is_function: bool,
    /// Whether it is a template, or a member of one.
    pub is_generic: bool,
    /// The names by which other code makes instances of it: its own, and those of its classes.
    pub names: Vec<&'t str>,
}

impl Definition<'_> {
    pub fn spans(&self, file: &str, line: usize) -> bool {
        let (first, last) = (&self.tokens[0], &self.tokens[self.tokens.len() - 1]);
        *first.file == *file && (first.line..=last.line).contains(&line)
    }

    pub fn holds(&self, remark: &Remark) -> bool {
        self.spans(&remark.file, remark.line)
    }

    pub fn is_kernel(&self) -> bool {
        self.tokens.windows(3).any(|it| it[0].is("(") && it[1].is("global") && it[2].is(","))
    }
}

pub fn definitions(tokens: &[Token]) -> Vec<Definition<'_>> {
    let mut found = Vec::new();
    read_scope(tokens, &[], &mut found);
    found
}

/// `classes` are the class templates that the scope is in.
fn read_scope<'t>(mut rest: &'t [Token], classes: &[&'t str], found: &mut Vec<Definition<'t>>) {
    while !rest.is_empty() {
        let mut at = 0;
        while rest.get(at).is_some_and(|it| !matches!(&*it.text, "{" | "}" | ";")) {
            at = after_group(rest, at);
        }
        let has_body = rest.get(at).is_some_and(|it| it.is("{"));
        let end = if has_body { after_group(rest, at) } else { rest.len().min(at + 1) };
        let (tokens, heading) = (&rest[..end], &rest[..at]);
        rest = &rest[end..];

        let words = outer_tokens(heading);
        let is_template =
            heading.windows(3).any(|it| it[0].is("template") && it[1].is("<") && !it[2].is(">"));
        let parameters = words.iter().position(|it| it.is("("));
        let after =
            |keys: &[&str]| Some(words.iter().position(|it| keys.contains(&&*it.text))? + 1);
        let body = tokens.get(at + 1..).unwrap_or_default();
        if has_body && parameters.is_none() && !words.iter().any(|it| it.is("=")) {
            let class = after(&["struct", "class", "union"]).and_then(|at| words.get(at));
            let class = class.filter(|_| is_template || !classes.is_empty());
            read_scope(
                body,
                &[classes, &Vec::from_iter(class.map(|it| &*it.text))].concat(),
                found,
            );
            continue;
        }
        // A constructor's `member{value}` looks like a body, and the real one follows with no name.
        if let Some(last) = found.last().filter(|it| it.is_function && has_body)
            && heading.first().is_none_or(|it| it.is(","))
        {
            found.push(Definition { tokens, code: tokens, names: last.names.clone(), ..*last });
            continue;
        }
        // The name comes before the parameters, or a variable's before its `=`. `Class::` may qualify it.
        let name_end = after(&["(", "="]).map_or(0, |at| at - 1);
        let is_name = |&at: &usize| {
            words[at].is_word()
                && (at + 1 == name_end
                    || words[at + 1].is(":")
                        && words[at + 3..name_end].iter().filter(|it| it.is_word()).count() == 1)
        };
        let own =
            (0..name_end).filter(|at| at + 1 == name_end || at + 3 < name_end).filter(is_name);
        let takes_auto = heading.iter().skip_while(|it| !it.is("(")).any(|it| it.is("auto"));
        let is_generic = is_template || takes_auto || !classes.is_empty();
        let is_instantiation = heading.first().is_some_and(|it| it.is("template")) && !is_template;
        let is_prototype = !has_body && !is_instantiation && after(&["="]).is_none();
        found.push(Definition {
            tokens,
            code: if has_body {
                body
            } else if is_prototype {
                &[]
            } else {
                tokens
            },
            is_function: has_body,
            is_generic,
            names: own.map(|at| &*words[at].text).chain(classes.iter().copied()).collect(),
        });
    }
}

/// A heading without its attributes and template arguments. Of other brackets, the opener stays.
fn outer_tokens(heading: &[Token]) -> Vec<&Token> {
    let (mut outer, mut at, mut angles) = (Vec::<&Token>::new(), 0, 0u32);
    while let Some(token) = heading.get(at) {
        let follows = |words: &[&str]| outer.last().is_some_and(|it| words.contains(&&*it.text));
        match &*token.text {
            "<" if !follows(&["operator", "<"]) => angles += 1,
            ">" if angles > 0 => angles -= 1,
            _ if angles > 0 => {}
            "(" if follows(&["__attribute__", "alignas", "decltype", "__declspec"]) => {
                outer.pop();
            }
            "[" => {}
            _ => outer.push(token),
        }
        at = after_group(heading, at);
    }
    outer
}
