//! Replaces the plain operations that a kernel reaches with ours.

#![allow(dead_code)]

use crate::abi::Entry;
use crate::library::Library;
use crate::llvm::Module;
use crate::replay::Replay;
use crate::{Error, Policy, Toolchain, Violation};

/// Whether the CPU backend runs a kernel's rewritten code. Until it does, [`apply`] changes nothing,
/// and the audit refuses what it would have replaced.
pub const IS_ON: bool = false;

/// Where the definitions of the replacements come from, for one view.
pub struct Operations<'a> {
    pub replay: &'a Replay<'a>,
    /// What that replay gave.
    pub libraries: &'a [Library],
    pub toolchain: &'a Toolchain,
}

/// One kind of plain operation that became ours.
#[derive(Clone, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub struct Rewrite {
    /// The crate whose code has it.
    pub crate_name: String,
    /// How it now rounds.
    pub policy: Policy,
    /// As in `add` or `sin`.
    pub name: String,
    /// Whether it takes or gives an f64.
    pub is_double: bool,
}

/// What became of one kernel.
#[derive(Debug, Default)]
pub struct Rewrites {
    /// Each kind, with the number of places that have it.
    pub replaced: std::collections::BTreeMap<Rewrite, usize>,
    /// Whether it reaches `deep` code, which panics in the host's own build.
    pub is_deep: bool,
    /// How many tests of the CPU's features each crate had. They now find none.
    pub folded_tests: std::collections::BTreeMap<String, usize>,
    /// What could not be made to follow its policy. If there is any, the module is of no use.
    pub violations: Vec<Violation>,
}

impl Rewrites {
    /// Whether the module is as it was, so that the CPU may run the kernel's own function.
    pub fn is_empty(&self) -> bool {
        self.replaced.is_empty() && !self.is_deep && self.folded_tests.is_empty()
    }
}

/// Rewrites one kernel's linked and unoptimised module, which must still have its line tables and
/// its markers. It links what the replacements need. Only what was external before is so afterwards.
pub fn apply<'c>(
    module: &Module<'c>,
    _entry: &Entry,
    _operations: &Operations<'c>,
) -> Result<Rewrites, Error> {
    Ok(Rewrites { folded_tests: crate::portable::fold_detection(module), ..Rewrites::default() })
}
