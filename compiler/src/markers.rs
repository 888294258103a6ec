//! The calls by which annotated code states its policy, as the bitcode has them.

use gpu_math_protocol::symbol;

use crate::llvm::{Module, Value};

/// The markers that name a policy.
pub const STARTS: [&str; 3] = [symbol!(scope), symbol!(enter), symbol!(open)];
pub const ALL: [&str; 5] =
    [symbol!(scope), symbol!(enter), symbol!(open), symbol!(leave), symbol!(close)];

pub fn calls(module: &Module<'_>, marker: &str) -> Vec<Value> {
    module.global(marker).map(Value::calls).unwrap_or_default()
}

pub fn remove(module: &Module<'_>) {
    ALL.into_iter().flat_map(|marker| calls(module, marker)).for_each(Value::erase);
}
