//! A quick look at tokens, which spares many functions from being parsed.

use proc_macro2::{Spacing, TokenStream, TokenTree};

use super::library::CONVERSIONS;
use super::Rewriter;

impl Rewriter<'_> {
    /// Whether the rewriter could change or refuse anything in `code`. Each thing that it looks
    /// for must have one of its tokens here.
    pub(super) fn may_concern(&self, code: TokenStream) -> bool {
        let policy = self.policy();
        let is_default =
            policy.is_native() && policy.contract.is_none() && policy.library.is_none();
        !self.rules.denied.is_empty()
            || code.into_iter().any(|token| match token {
                TokenTree::Group(group) => self.may_concern(group.stream()),
                TokenTree::Ident(word) => match word.to_string().as_str() {
                    "gpu_math" | "kernel" | "round" | "lit" | "plain" => true,
                    "math" | "consts" | "atomic" | "mma" => true,
                    other if CONVERSIONS.contains(&other) => true,
                    "as" | "f64" | "sum" | "product" => !is_default,
                    other if other.ends_with("_assign") => !is_default,
                    other => self.method_info(other).is_some(),
                },
                TokenTree::Punct(mark) => match mark.as_char() {
                    '+' | '-' | '*' | '/' | '%' | '!' => !is_default,
                    '<' | '>' => policy.may_flush(),
                    '=' => policy.may_flush() && mark.spacing() == Spacing::Joint,
                    _ => false,
                },
                TokenTree::Literal(_) => false,
            })
    }
}
