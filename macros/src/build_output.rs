//! What passes between the macros and `gpu_math::build()`; `compiler/src/output.rs` is the other end.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::quote;
use syn::Error;

/// Whether this is the second build, whose bitcode becomes PTX.
pub fn is_device_build() -> bool {
    std::env::var_os("GPU_MATH_DEVICE_BUILD").is_some()
}

/// The folder that `gpu_math::build()` wrote, if the crate has called it.
pub fn directory() -> Option<PathBuf> {
    std::env::var_os("GPU_MATH_OUT").map(PathBuf::from)
}

/// Whether this is either build of a crate that calls `gpu_math::build()`.
pub fn is_built() -> bool {
    is_device_build() || directory().is_some()
}

/// Why this build has no audit, if it has none, and how to get one.
pub fn lack_of_audit() -> Option<(String, &'static str)> {
    if is_device_build() {
        return None;
    }
    let Some(directory) = directory() else {
        let remedy =
            "call `gpu_math::build()` from build.rs, with `gpu-math = { version = \"0.1\", \
            default-features = false, features = [\"build\"] }` under `[build-dependencies]`";
        return Some(("this crate has no build script that runs the audit".to_owned(), remedy));
    };
    let reason = std::fs::read_to_string(directory.join("skipped")).ok()?;
    if std::env::var_os("DOCS_RS").is_none() {
        return Some((reason, "build with a toolchain that has a shared LLVM"));
    }
    // Documentation needs only checked crates.
    let is_linked =
        std::env::args().any(|word| word.starts_with("--emit=") && word.contains("link"));
    is_linked.then_some((reason, "unset DOCS_RS"))
}

/// Names the crate being compiled. A library and a program may share a name.
fn target() -> String {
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
    (site.line(), site.column()).hash(&mut hasher);
    // The item tells apart the uses that one macro writes. Others' attributes may depend on a `cfg`.
    for token in item.clone() {
        let text = token.to_string();
        if text != "#" && (!text.starts_with('[') || text.contains("gpu_math")) {
            (text, token.span().unwrap().line()).hash(&mut hasher);
        }
    }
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

/// If the device build of this target failed, an item that fails this build too.
///
/// The cause is nearly always a mistake that rustc is about to report itself. So this error comes
/// from instantiating generic code, which rustc does only if it has found no other.
pub fn failure() -> Option<TokenStream> {
    let directory = directory().filter(|directory| !directory.join("done").join(target()).exists());
    let cause = std::fs::read_to_string(directory?.join("failure")).ok()?;
    let message = format!("`gpu_math::build()` refused this crate:\n{cause}");
    Some(quote!(
        const _: () = {
            fn failed<T>() {
                const { ::core::panic!("{}", #message) }
            }
            #[used]
            static FAILED: fn() = failed::<()>;
        };
    ))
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
