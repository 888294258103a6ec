//! Puts an attribute on every function in a source file, those inside macros included.

use anyhow::{Result, anyhow};
use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// `source` with `attribute` before each function that has a body, and how many there are.
/// Every line keeps its number.
pub fn annotate(source: &str, attribute: &str) -> Result<(String, usize)> {
    let tokens = source.parse().map_err(|error| anyhow!("not Rust: {error}"))?;
    let mut starts = Vec::new();
    find_functions(tokens, &mut starts);
    starts.sort_unstable();
    let mut annotated = source.to_owned();
    for &start in starts.iter().rev() {
        annotated.insert_str(start, attribute);
    }
    Ok((annotated, starts.len()))
}

fn find_functions(tokens: TokenStream, starts: &mut Vec<usize>) {
    let tokens = Vec::from_iter(tokens);
    for (index, token) in tokens.iter().enumerate() {
        match token {
            TokenTree::Group(group) => find_functions(group.stream(), starts),
            TokenTree::Ident(word) if word == "fn" && is_definition(&tokens[index + 1..]) => {
                let qualifiers = tokens[..index].iter().rev().take_while(|x| is_qualifier(x));
                starts.push(qualifiers.last().unwrap_or(token).span().byte_range().start);
            }
            _ => {}
        }
    }
}

/// Whether what follows `fn` is a name and then, before any `;`, a body.
fn is_definition(rest: &[TokenTree]) -> bool {
    let has_body = rest.iter().find_map(|token| match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => Some(true),
        TokenTree::Punct(mark) if mark.as_char() == ';' => Some(false),
        _ => None,
    });
    !matches!(rest.first(), Some(TokenTree::Group(_))) && has_body == Some(true)
}

fn is_qualifier(token: &TokenTree) -> bool {
    let words = ["pub", "(crate)", "(super)", "default", "const", "async", "unsafe", "extern", "\"C\""];
    words.contains(&token.to_string().as_str())
}

#[test]
fn only_definitions_are_annotated() {
    let source = "/* é */ pub(crate) const fn a(f: fn(u8) -> u8) { fn b() {} }
        trait T { fn c(); fn d() {} }
        macro_rules! m { ($n:ident) => { fn $n() {} } }";
    let expected = "/* é */ @pub(crate) const fn a(f: fn(u8) -> u8) { @fn b() {} }
        trait T { fn c(); @fn d() {} }
        macro_rules! m { ($n:ident) => { @fn $n() {} } }";
    assert_eq!(annotate(source, "@").unwrap(), (expected.to_owned(), 4));
}
