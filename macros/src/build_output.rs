//! What passes between the macros and `gpu_math::build()`; `compiler/src/output.rs` is the other end.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use proc_macro2::{Span, TokenStream, TokenTree};
use syn::Error;

/// Whether this is the second build, whose bitcode becomes PTX.
pub fn is_device_build() -> bool {
    std::env::var_os("GPU_MATH_DEVICE_BUILD").is_some()
}

/// The folder that `gpu_math::build()` wrote, if the crate has called it.
pub fn directory() -> Option<PathBuf> {
    std::env::var_os("GPU_MATH_OUT").map(PathBuf::from)
}

/// Names the crate being compiled. A library and a program may share a name.
pub fn target() -> String {
    let name = std::env::var("CARGO_CRATE_NAME").unwrap_or_default();
    if std::env::var_os("CARGO_BIN_NAME").is_some() {
        name + "-bin"
    } else {
        name
    }
}

/// Names one use of an attribute, the same way in both builds.
pub fn attribute_id(item: &TokenStream) -> String {
    let site = proc_macro::Span::call_site();
    let mut hasher = DefaultHasher::new();
    (site.line(), site.column(), item.to_string()).hash(&mut hasher);
    format!("{}.{:016x}", target(), hasher.finish())
}

/// The errors that the build found in `item`, each on the token at its line and column.
pub fn errors(id: &str, item: &TokenStream) -> Vec<Error> {
    let path = directory().map(|directory| directory.join("errors").join(id));
    let Some(Ok(records)) = path.map(std::fs::read_to_string) else { return Vec::new() };
    let parse = |record: &str| {
        let (position, message) = record.split_once(' ')?;
        let (line, column) = position.split_once(':')?;
        let span = token_at(item.clone(), (line.parse().ok()?, column.parse().ok()?));
        Some(Error::new(span.unwrap_or_else(Span::call_site), message))
    };
    records.split('\0').filter_map(parse).collect()
}

fn token_at(tokens: TokenStream, position: (usize, usize)) -> Option<Span> {
    tokens.into_iter().find_map(|token| {
        let start = token.span().unwrap();
        match token {
            _ if (start.line(), start.column()) == position => Some(token.span()),
            TokenTree::Group(group) => token_at(group.stream(), position),
            _ => None,
        }
    })
}
