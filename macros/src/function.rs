//! A function, as tokens.
//!
//! Cargo builds macros unoptimised. Parsing and printing a short function's documentation and
//! signature would take longer than rewriting its body.

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::ToTokens;

use crate::rewrite::{is_float_name, mentions, mentions_static};

pub struct Function {
    /// Everything before the body.
    header: Vec<TokenTree>,
    body: Group,
}

/// What the rewriter needs of a signature.
#[derive(Default)]
pub struct Outline {
    pub is_const: bool,
    pub type_parameters: Vec<Ident>,
    pub parameters: Vec<Parameter>,
    pub returns_static: bool,
    pub opaque_result: Option<Opaque>,
}

/// A result type that is, or holds, an `impl Trait`.
#[derive(Clone, Copy)]
pub enum Opaque {
    Iterator,
    Future,
    Other,
}

impl Opaque {
    /// `result` starts with the arrow.
    fn of(result: &[TokenTree]) -> Option<Self> {
        let is_impl = |word: &Ident| word == "impl";
        let [_, _, TokenTree::Ident(first), bounds @ ..] = result else {
            return mentions(result.iter().cloned(), &is_impl).then_some(Self::Other);
        };
        if !is_impl(first) {
            return mentions(bounds.iter().cloned(), &is_impl).then_some(Self::Other);
        }
        let path = bounds.iter().take_while(|token| !is_mark(token, '<') && !is_mark(token, '+'));
        Some(match path.last().map(TokenTree::to_string).as_deref() {
            Some("Iterator" | "DoubleEndedIterator" | "ExactSizeIterator" | "IntoIterator") => {
                Self::Iterator
            }
            Some("Future" | "IntoFuture") => Self::Future,
            _ => Self::Other,
        })
    }
}

/// A name that a function's parameters bind.
pub struct Parameter {
    pub name: Ident,
    /// Whether it is declared as `f32` or `f64`.
    pub is_float: bool,
}

impl Function {
    /// `None` for another item, or for a function with more attributes that may be ours.
    pub fn new(item: &TokenStream) -> Option<Self> {
        let mut header = Vec::from_iter(item.clone());
        let Some(TokenTree::Group(body)) = header.pop() else { return None };
        let mut is_function = false;
        for token in &header {
            match token {
                TokenTree::Group(attribute) if may_be_ours(attribute) => break,
                TokenTree::Ident(word) => match word.to_string().as_str() {
                    "pub" | "default" | "const" | "async" | "unsafe" | "extern" => {}
                    other => {
                        is_function = other == "fn";
                        break;
                    }
                },
                _ => {}
            }
        }
        (is_function && body.delimiter() == Delimiter::Brace).then_some(Self { header, body })
    }

    pub fn outline(&self) -> Outline {
        Outline::new(&self.header)
    }

    /// What is between the braces.
    pub fn body(&self) -> TokenStream {
        self.body.stream()
    }

    pub fn with_body(mut self, statements: TokenStream) -> TokenStream {
        let mut body = Group::new(Delimiter::Brace, statements);
        body.set_span(self.body.span());
        self.header.push(body.into());
        self.header.into_iter().collect()
    }
}

fn may_be_ours(attribute: &Group) -> bool {
    let text = attribute.stream().into_iter().next().map(|name| name.to_string());
    !matches!(text.as_deref(), Some("doc" | "inline")) && {
        let text = attribute.to_string();
        text.contains("gpu_math") || text.contains("kernel")
    }
}

/// The names in a list of parameters, and some other words, which do no harm.
fn parameters(list: &Group) -> Vec<Parameter> {
    let mut found = Vec::new();
    for parameter in Vec::from_iter(list.stream()).split(|token| is_mark(token, ',')) {
        match parameter {
            [TokenTree::Ident(name), colon, ty @ ..]
                if is_mark(colon, ':') && !matches!(ty, [next, ..] if is_mark(next, ':')) =>
            {
                let is_float = matches!(ty, [TokenTree::Ident(ty)] if is_float_name(ty));
                found.push(Parameter { name: name.clone(), is_float });
            }
            _ => add_words(parameter.iter().cloned(), &mut found),
        }
    }
    found
}

fn add_words(tokens: impl IntoIterator<Item = TokenTree>, found: &mut Vec<Parameter>) {
    for token in tokens {
        match token {
            TokenTree::Ident(name) => found.push(Parameter { name, is_float: false }),
            TokenTree::Group(group) => add_words(group.stream(), found),
            _ => {}
        }
    }
}

fn is_mark(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(found) if found.as_char() == mark)
}

impl Outline {
    pub fn of(signature: &syn::Signature) -> Self {
        Self::new(&Vec::from_iter(signature.to_token_stream()))
    }

    fn new(header: &[TokenTree]) -> Self {
        let is_word =
            |token: &TokenTree, text| matches!(token, TokenTree::Ident(word) if word == text);
        let mut outline = Self::default();
        let mut tokens = header.iter();
        for qualifier in tokens.by_ref().take_while(|token| !is_word(token, "fn")) {
            outline.is_const |= is_word(qualifier, "const");
        }
        // The name and the generics, up to the parameters.
        let (mut depth, mut last_mark) = (0, ' ');
        for token in tokens.by_ref() {
            match token {
                TokenTree::Group(group)
                    if depth == 0 && group.delimiter() == Delimiter::Parenthesis =>
                {
                    outline.parameters = parameters(group);
                    break;
                }
                TokenTree::Ident(name) if depth == 1 && matches!(last_mark, '<' | ',' | '#') => {
                    outline.type_parameters.push(name.clone());
                    last_mark = ' ';
                }
                TokenTree::Punct(mark) => {
                    match (last_mark, mark.as_char()) {
                        ('-', '>') => {}
                        (_, '<') => depth += 1,
                        (_, '>') => depth -= 1,
                        _ => {}
                    }
                    last_mark = mark.as_char();
                }
                TokenTree::Literal(_) => last_mark = ' ',
                _ => {}
            }
        }
        let result = Vec::from_iter(tokens.take_while(|token| !is_word(token, "where")).cloned());
        outline.opaque_result = Opaque::of(&result);
        outline.returns_static = mentions_static(result);
        outline
    }
}
