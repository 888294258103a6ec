//! Reads a type as clang prints it.

use std::rc::Rc;

use super::{Int, Qualified, Type};
use crate::error::{Outcome, Problem, refuse};

type LookUp<'a> = &'a dyn Fn(&str) -> Outcome<Qualified>;

const IGNORED: [&str; 8] =
    ["volatile", "struct", "class", "union", "enum", "typename", "__restrict", "restrict"];
const NUMBER_WORDS: [&str; 9] =
    ["signed", "unsigned", "char", "short", "int", "long", "float", "double", "__int128"];

/// The offsets in `text` that are outside all brackets, with those of the outermost openers.
fn top_level(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut open = Vec::new();
    text.char_indices().filter(move |&(_, c)| {
        let is_outside = open.is_empty();
        match (c, open.last()) {
            ('(' | '[', _) | ('<', None | Some('<')) => open.push(c),
            (')' | ']', _) | ('>', Some('<')) => drop(open.pop()),
            _ => {}
        }
        is_outside
    })
}

/// Splits at each `separator` that is outside all brackets.
pub fn split<'t>(text: &'t str, separator: &str) -> Vec<&'t str> {
    let (mut parts, mut start) = (Vec::new(), 0);
    for (at, _) in top_level(text) {
        if at >= start && text[at..].starts_with(separator) {
            parts.push(text[start..at].trim());
            start = at + separator.len();
        }
    }
    parts.push(text[start..].trim());
    parts
}

/// Splits `(inside)rest`.
fn bracketed(text: &str) -> (&str, &str) {
    let end = top_level(text).nth(1).map_or(text.len(), |(at, _)| at);
    (text.get(1..end - 1).unwrap_or_default(), &text[end..])
}

/// Whether the `(` at `at` is part of a name, as in `decltype(x)` or `(lambda at k.cu:1:2)`.
fn is_in_name(text: &str, at: usize) -> bool {
    let after_word = text[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_');
    after_word || ["(lambda", "(anonymous", "(unnamed"].iter().any(|p| text[at..].starts_with(p))
}

/// The result type of a function type, and whether the function is `const`.
pub fn split_signature(text: &str) -> (String, bool) {
    let opens = top_level(text).find(|&(at, c)| c == '(' && !is_in_name(text, at));
    let (result, rest) = text.split_at(opens.map_or(text.len(), |(at, _)| at));
    let (inside, after) = if rest.is_empty() { ("", "") } else { bracketed(rest) };
    // It returns a pointer or a reference to an array or a function: `float (&(int) const)[3]`.
    if after.starts_with(['[', '(']) {
        let (marks, is_const) = split_signature(inside);
        return (format!("{result}({marks}){after}"), is_const);
    }
    let result = after.split_once("-> ").map_or(result, |(_, trailing)| trailing);
    (result.trim().to_owned(), after.starts_with(" const"))
}

/// Whether the type is spelled with an outermost `const`, whatever its names stand for.
pub fn is_spelled_const(text: &str) -> bool {
    let any = |_: &str| Ok(Qualified { ty: Type::Void, is_const: false });
    text.contains("const") && parse(text, &any).is_ok_and(|it| it.is_const)
}

pub fn parse(text: &str, look_up: LookUp) -> Outcome<Qualified> {
    let starts_declarator = |&(at, c): &(usize, char)| {
        matches!(c, '*' | '&' | '[') || (c == '(' && !is_in_name(text, at))
    };
    let (specifiers, declarator) =
        text.split_at(top_level(text).find(starts_declarator).map_or(text.len(), |(at, _)| at));
    let mut words = split(specifiers, " ");
    let is_const = words.contains(&"const");
    words.retain(|word| !word.is_empty() && *word != "const" && !IGNORED.contains(word));
    words.retain(|word| !word.starts_with("__attribute__"));
    let base = match base_type(&words, look_up) {
        Err(Problem { reason, .. }) if declarator.starts_with('*') => {
            Qualified { ty: Type::Opaque(reason.into()), is_const }
        }
        base => base?,
    };
    declare(Qualified { is_const: is_const || base.is_const, ..base }, declarator)
}

fn base_type(words: &[&str], look_up: LookUp) -> Outcome<Qualified> {
    let has = |word| words.contains(&word);
    let ty = match words {
        ["void"] => Type::Void,
        ["bool" | "_Bool"] => Type::Bool,
        ["float"] => Type::F32,
        ["double"] => Type::F64,
        ["std::nullptr_t" | "nullptr_t"] => Type::Void.pointer(false),
        ["__int128_t"] => Type::signed(128),
        ["__uint128_t"] => Type::unsigned(128),
        ["char8_t"] => Type::U8,
        ["char16_t"] => Type::unsigned(16),
        ["char32_t"] => Type::U32,
        ["__size_t"] => Type::U64,
        ["__ptrdiff_t" | "__signed_size_t"] => Type::I64,
        // Whether plain `char` is signed depends on the host.
        [name] if *name == "char" || !NUMBER_WORDS.contains(name) => return look_up(name),
        _ if words.is_empty()
            || has("double")
            || !words.iter().all(|word| NUMBER_WORDS.contains(word)) =>
        {
            refuse!("the type `{}` is not supported", words.join(" "))
        }
        _ => {
            let widths = [("char", 8), ("short", 16), ("long", 64), ("__int128", 128)];
            let bits = widths.iter().find(|(word, _)| has(word)).map_or(32, |(_, bits)| *bits);
            Type::Int(Int { bits, is_signed: !has("unsigned") })
        }
    };
    Ok(Qualified { ty, is_const: false })
}

/// Applies a declarator with no name, such as `*const (*)[4]`.
fn declare(base: Qualified, declarator: &str) -> Outcome<Qualified> {
    let declarator = declarator.trim_start();
    let unqualified = |ty| Qualified { ty, is_const: false };
    let word = declarator.find(|c: char| !c.is_alphanumeric() && c != '_');
    let (word, after_word) = declarator.split_at(word.unwrap_or(declarator.len()));
    match declarator.chars().next() {
        None => Ok(base),
        Some('*') => declare(unqualified(Type::Pointer(Rc::new(base))), &declarator[1..]),
        // In `auto& [a, b] = array`, clang leaves out the parentheses of `int (&)[2]`.
        Some('&') if declarator.starts_with("&[") => declare(declare(base, &declarator[1..])?, "&"),
        Some('&') if matches!(base.ty, Type::Reference(_)) => declare(base, &declarator[1..]),
        Some('&') => declare(unqualified(Type::Reference(Rc::new(base))), &declarator[1..]),
        Some('[') => {
            let (length, rest) = bracketed(declarator);
            let element = declare(base, rest)?;
            let Ok(length) = (if length.is_empty() { Ok(0) } else { length.parse() }) else {
                refuse!("arrays of variable length are not supported");
            };
            Ok(Qualified { ty: Type::Array(Rc::new(element.ty), length), ..element })
        }
        Some('(') => match bracketed(declarator) {
            (inside, rest) if inside.starts_with(['*', '&']) => {
                declare(declare(base, rest)?, inside)
            }
            _ => Ok(unqualified(Type::Function)),
        },
        _ if word == "const" => declare(Qualified { is_const: true, ..base }, after_word),
        _ if IGNORED.contains(&word) => declare(base, after_word),
        _ => refuse!("a type with `{declarator}` is not supported"),
    }
}
