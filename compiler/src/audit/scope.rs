//! The markers by which annotated code states its policy; `intrinsics/src/dispatch/scope.rs` has them.

use std::fmt;

use crate::llvm::{Module, Value};

pub const SCOPE: &str = "gpu_math.scope";
pub const ENTER: &str = "gpu_math.enter";
pub const LEAVE: &str = "gpu_math.leave";
pub const REFUSED: &str = "gpu_math.refused";

/// A rounding mode, with or without ftz. It displays as `rz` or `rz, ftz`.
#[derive(Clone, Copy, Debug, Default, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct Policy {
    mode: u8,
    /// Whether f32 subnormals count as zero.
    pub flushes: bool,
}

impl Policy {
    pub(super) const MODES: [&str; 4] = ["rn", "rz", "ru", "rd"];

    pub(super) fn new(mode: usize, flushes: bool) -> Self {
        Self { mode: mode as u8, flushes }
    }

    /// That of a marker's call, or `None` for a region that is marked as plain.
    pub(super) fn of(call: Value) -> Option<Self> {
        let flags = call.arguments()[0].as_integer()?;
        (flags & 8 == 0).then(|| Self::new(flags as usize & 3, flags & 4 != 0))
    }

    /// `rn`, `rz`, `ru` or `rd`.
    pub fn rounding(self) -> &'static str {
        Self::MODES[usize::from(self.mode)]
    }

    pub(super) fn is_directed(self) -> bool {
        self.mode != 0
    }

    /// Whether plain Rust arithmetic complies with it.
    pub(super) fn is_native(self) -> bool {
        self == Self::default()
    }

    /// As it is written in the attribute.
    pub(super) fn options(self) -> String {
        format!("rounding = {:?}{}", self.rounding(), if self.flushes { ", ftz" } else { "" })
    }
}

impl fmt::Display for Policy {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", self.rounding(), if self.flushes { ", ftz" } else { "" })
    }
}

/// What a function's attribute says.
pub struct Scope {
    pub policy: Policy,
    pub attribute: String,
    denied: Vec<String>,
}

impl Scope {
    /// `call` is to [`SCOPE`], and has been inlined into the annotated function.
    pub fn of(call: Value) -> Option<Self> {
        let origin = String::from_utf8(call.arguments()[1].as_bytes()?).ok()?;
        let mut words = origin.split(' ').map(str::to_owned);
        Some(Self { policy: Policy::of(call)?, attribute: words.next()?, denied: words.collect() })
    }

    pub fn is_in(&self, target: &str) -> bool {
        self.attribute.split('.').next() == Some(target)
    }

    pub fn denies(&self, rule: &str) -> bool {
        self.denied.iter().any(|denied| denied == rule)
    }
}

pub fn calls(module: &Module<'_>, marker: &str) -> Vec<Value> {
    module.global(marker).map(Value::calls).unwrap_or_default()
}

/// The functions that have a policy or a `round!`. Until it is inlined, a helper stands between.
pub fn annotated(module: &Module<'_>) -> Vec<Value> {
    let helpers =
        [SCOPE, ENTER].into_iter().flat_map(|marker| calls(module, marker)).map(Value::function);
    helpers.flat_map(Value::calls).map(Value::function).collect()
}

pub fn remove_markers(module: &Module<'_>) {
    [SCOPE, ENTER, LEAVE]
        .into_iter()
        .flat_map(|marker| calls(module, marker))
        .for_each(Value::erase);
}
