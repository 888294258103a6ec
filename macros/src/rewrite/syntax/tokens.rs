//! Searches of tokens that have not been parsed.

use proc_macro2::{Ident, TokenStream, TokenTree};

/// Whether any identifier, at any depth, passes `test`.
pub fn mentions(
    tokens: impl IntoIterator<Item = TokenTree>,
    test: &impl Fn(&Ident) -> bool,
) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(ident) => test(&ident),
        TokenTree::Group(group) => mentions(group.stream(), test),
        _ => false,
    })
}

pub fn mentions_static(tokens: impl IntoIterator<Item = TokenTree>) -> bool {
    mentions(tokens, &|name| name == "static")
}

/// Whether there is a `break` or `continue` with no label, which a labelled block may not hold.
pub fn has_bare_jump(tokens: TokenStream) -> bool {
    let mut tokens = tokens.into_iter().peekable();
    while let Some(token) = tokens.next() {
        let found = match token {
            TokenTree::Ident(ident) if ident == "break" || ident == "continue" => {
                !matches!(tokens.peek(), Some(TokenTree::Punct(next)) if next.as_char() == '\'')
            }
            TokenTree::Group(group) => has_bare_jump(group.stream()),
            _ => false,
        };
        if found {
            return true;
        }
    }
    false
}
