//! Puts an attribute on every function in a source file, those inside macros included.

use std::cmp::Reverse;
use std::ops::Range;

use anyhow::{Result, anyhow};
use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// Macros of these crates that read their arguments as tokens. Braces keep those as they are.
const TOKEN_MACROS: [&str; 1] = ["test_op"];
/// Macros of these crates in whose arguments `fn` defines nothing.
const FUNCTION_MACROS: [&str; 3] =
    ["impl_operator", "impl_assignment_operator", "impl_operator_simd"];

/// `source` with `attribute` before each function that has a body, and how many there are.
/// Every line keeps its number.
pub fn annotate(source: &str, attribute: &str) -> Result<(String, usize)> {
    let tokens = source.parse().map_err(|error| anyhow!("not Rust: {error}"))?;
    let mut edits = Vec::new();
    find_edits(tokens, attribute, &mut edits);
    edits.sort_by_key(|(range, _)| Reverse(range.start));
    let functions = edits.iter().filter(|(_, text)| *text == attribute).count();
    let mut annotated = source.to_owned();
    for (range, text) in edits {
        annotated.replace_range(range, text);
    }
    Ok((annotated, functions))
}

fn find_edits<'a>(
    tokens: TokenStream,
    attribute: &'a str,
    edits: &mut Vec<(Range<usize>, &'a str)>,
) {
    let tokens = Vec::from_iter(tokens);
    for (index, token) in tokens.iter().enumerate() {
        let before = |distance| index.checked_sub(distance).map(|at| tokens[at].to_string());
        let is_in = |macros: &[&str]| {
            let is_called = before(1).is_some_and(|mark| mark == "!");
            is_called && before(2).is_some_and(|name| macros.contains(&&*name))
        };
        match token {
            TokenTree::Group(_) if is_in(&FUNCTION_MACROS) => {}
            TokenTree::Group(group) if is_in(&TOKEN_MACROS) => {
                edits.push((group.span_open().byte_range(), "{"));
                edits.push((group.span_close().byte_range(), "}"));
            }
            // The pattern of a macro's rule.
            TokenTree::Group(_) if is_arrow(&tokens[index + 1..]) => {}
            TokenTree::Group(group) => find_edits(group.stream(), attribute, edits),
            TokenTree::Ident(word) if word == "fn" && is_definition(&tokens[index + 1..]) => {
                let qualifiers = tokens[..index].iter().rev().take_while(|x| is_qualifier(x));
                let start = qualifiers.last().unwrap_or(token).span().byte_range().start;
                edits.push((start..start, attribute));
            }
            _ => {}
        }
    }
}

fn is_arrow(tokens: &[TokenTree]) -> bool {
    matches!(tokens, [TokenTree::Punct(a), TokenTree::Punct(b), ..] if [a.as_char(), b.as_char()] == ['=', '>'])
}

/// Whether what follows `fn` is a name and then, before any `;`, a body. In a macro, either may be
/// a variable.
fn is_definition(rest: &[TokenTree]) -> bool {
    let has_body = rest.iter().find_map(|token| match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => Some(true),
        TokenTree::Punct(mark) if mark.as_char() == ';' => Some(false),
        _ => None,
    });
    let is_variable = |token: &TokenTree| token.to_string() == "$";
    let is_type = matches!(rest.first(), Some(TokenTree::Group(_)));
    !is_type && has_body.unwrap_or(rest.first().is_some_and(is_variable))
}

fn is_qualifier(token: &TokenTree) -> bool {
    let words = ["pub", "default", "const", "async", "unsafe", "extern", "\"C\""];
    match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::Parenthesis => {
            let first = group.stream().into_iter().next().map(|word| word.to_string());
            matches!(first.as_deref(), Some("crate" | "super" | "self" | "in"))
        }
        _ => words.contains(&token.to_string().as_str()),
    }
}

#[test]
fn only_definitions_are_annotated() {
    let source = "/* é */ pub(crate) const fn a(f: fn(u8) -> u8) { pub(in crate::m) fn b() {} }
        trait T { fn c(); fn d() {} }
        macro_rules! m { (fn $n:ident() {}) => { fn $n() {} } }";
    let expected = "/* é */ @pub(crate) const fn a(f: fn(u8) -> u8) { @pub(in crate::m) fn b() {} }
        trait T { fn c(); @fn d() {} }
        macro_rules! m { (fn $n:ident() {}) => { @fn $n() {} } }";
    assert_eq!(annotate(source, "@").unwrap(), (expected.to_owned(), 4));
}
