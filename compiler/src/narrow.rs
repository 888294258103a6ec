//! Recognises the operations on narrow floats. In bitcode those are integers, so only names tell.

use gpu_math_protocol::paths::{NARROW_FLOATS, NARROW_OPERATIONS, NARROW_PLAIN};

use crate::llvm::Value;
use crate::rewrite::{Kind, method};
use crate::symbol::{demangled, is_in, last_name};

/// The types from which `operations::cast` converts.
const SOURCES: [&str; 8] = ["f32", "f64", "i32", "u32", "i64", "u64", "i128", "u128"];

/// The narrow float that a demangled symbol names, such as `bf16`.
pub fn float_in(symbol: &str) -> Option<&'static str> {
    NARROW_FLOATS.iter().find(|(_, format)| symbol.contains(format)).map(|(float, _)| *float)
}

/// An operation that unannotated code does on a narrow float, and that rounds.
pub struct PlainNarrow {
    pub float: &'static str,
    /// `None` for `parse`, which has no form under a policy.
    pub kind: Option<Kind>,
}

impl PlainNarrow {
    /// What a call of `function` is. `path` is from debug information.
    pub fn of(function: Value, path: &str) -> Option<Self> {
        Self::in_mode(function, path, NARROW_PLAIN)
    }

    /// The same for the operations whose mode is the type at the path `mode`.
    pub fn in_mode(function: Value, path: &str, mode: &str) -> Option<Self> {
        let name = Some(last_name(path)).filter(|_| is_in(path, NARROW_OPERATIONS))?;
        let symbol = demangled(function);
        let kind = match name {
            "parse" => None,
            _ if !symbol.contains(mode) => return None,
            "cast" => {
                let is_last = |source: &&str| symbol.ends_with(&format!(", {source}>"));
                Some(Kind::Cast(SOURCES.into_iter().find(is_last)?))
            }
            _ => Some(Kind::of_method(method(name)?)),
        };
        Some(Self { float: float_in(&symbol)?, kind })
    }
}
