//! Replaces the plain operations that a kernel reaches with ours.
//!
//! In every kernel that is the math functions, whose results differ between platforms. Under `deep`
//! it is every operation that the policy changes. `docs/architecture.md` describes the steps.

pub mod edit;
pub mod instance;
mod meaning;
mod operation;
pub mod plan;
mod probe;
pub mod role;

use std::collections::{BTreeMap, BTreeSet, HashSet};

use gpu_math_protocol::paths::INTRINSICS;

pub use meaning::{Meaning, float_method};
pub use operation::{Kind, Operation, function, method};
pub use probe::assume_pure;

use crate::abi::Entry;
use crate::library::Library;
use crate::llvm::{Attribute, Context, Module, Place, Value};
use crate::replay::Replay;
use crate::symbol::is_rust;
use crate::{Error, Policy, Toolchain, Violation, link, portable};
use instance::Instance;
use plan::{Plan, is_called_in_core};
use probe::{Findings, probe};

/// The attribute of a kernel's function by which [`leave_alone`] spares [`apply`] its search.
const NATIVE: &str = "gpu-math-native";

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
    /// How it now rounds, or `None` if `math =` chose an approximation.
    pub policy: Option<Policy>,
    /// As in `add` or `sin`.
    pub name: String,
    /// As in [`Operation`](crate::Operation).
    pub float: &'static str,
}

/// What became of one kernel.
#[derive(Debug, Default)]
pub struct Rewrites {
    /// Each kind, with the number of places that have it.
    pub replaced: BTreeMap<Rewrite, usize>,
    /// Whether it reaches `deep` code, which panics in the host's own build.
    pub is_deep: bool,
    /// Whether it tested the CPU's features. Those tests now find none.
    pub had_detection: bool,
    /// What could not be made to follow its policy. If there is any, the module is of no use.
    pub violations: Vec<Violation>,
}

impl Rewrites {
    /// Whether the module is as it was, so that the CPU may run the kernel's own function.
    pub fn is_empty(&self) -> bool {
        self.replaced.is_empty() && !self.is_deep && !self.had_detection
    }
}

/// Rewrites one kernel's linked and unoptimised module, which must still have its line tables and
/// its markers. It links what the replacements need. Only what was external before is so afterwards.
pub fn apply<'c>(
    module: &Module<'c>,
    entry: &Entry,
    operations: &Operations<'c>,
) -> Result<Rewrites, Error> {
    let had_detection = portable::fold_detection(module);
    if entry.function(module).text_attribute(NATIVE).is_some() {
        return Ok(Rewrites { had_detection, ..Rewrites::default() });
    }
    let external = linked_names(module);
    let planned = || {
        let copy = module.clone();
        edit::prepare_pointees(&copy);
        let plan = Plan::new(&copy, entry.function(&copy));
        (copy, plan)
    };
    let (mut copy, mut plan) = planned();
    if plan.needs_core {
        link::link_core(module, operations.toolchain, is_called_in_core)?;
        keep_external(module, &external)?;
        (copy, plan) = planned();
    }
    if plan.edits().next().is_none() {
        return Ok(Rewrites { is_deep: plan.has_deep, had_detection, ..Rewrites::default() });
    }
    let Findings { instances, replaced, violations } = probe(copy, entry, &plan)?;
    if !instances.is_empty() && violations.is_empty() {
        plan.retain(|instance| instances.contains(instance));
        edit::prepare_pointees(module);
        edit::expose(module);
        edit::carry_out(module, &plan)?;
        operations.define(module, &instances)?;
        keep_external(module, &external)?;
    }
    Ok(Rewrites { replaced, is_deep: plan.has_deep, had_detection, violations })
}

/// The names of the definitions that are external.
pub fn linked_names(module: &Module<'_>) -> HashSet<String> {
    let external = module.globals().filter(|it| !it.is_declaration() && !it.is_internal());
    external.map(Value::name).collect()
}

/// Leaves only the definitions with these names external, and drops what they do not reach.
pub fn keep_external(module: &Module<'_>, names: &HashSet<String>) -> Result<(), Error> {
    module.keep(|global| names.contains(&global.name()))
}

/// Whether a call of `function` may be replaced in a kernel that has no `deep`.
pub fn may_replace(context: &Context, function: Value) -> bool {
    let path = function.path(context).unwrap_or_default();
    Meaning::of_function(function, &path).is_some_and(Meaning::may_be_replaced)
}

/// Records that this kernel reaches nothing to replace. The audit learns that at no cost.
pub fn leave_alone(module: &Module<'_>, entry: &Entry) {
    let attribute = Attribute::Text(NATIVE, "");
    entry.function(module).add_attributes(module.context, Place::Function, &[attribute]);
}

impl<'c> Operations<'c> {
    /// Links what the module needs of a generated crate, which depends on our crate `home`.
    pub fn link_generated(
        &self,
        module: &Module<'c>,
        source: &str,
        home: &str,
    ) -> Result<(), Error> {
        let bitcode = self.replay.compile_instances(source, home)?;
        module.link(Module::parse(module.context, &bitcode)?)?;
        link::link_needed(module, self.libraries, is_rust)
    }

    fn define(&self, module: &Module<'c>, instances: &BTreeSet<Instance>) -> Result<(), Error> {
        self.link_generated(module, &instance::source(instances), INTRINSICS)?;
        // As the functions of the dispatch have. rustc ignores `#[inline]` on an exported one.
        for function in instances.iter().filter_map(|instance| module.global(&instance.symbol())) {
            let hint = Attribute::Flag("inlinehint");
            function.add_attributes(module.context, Place::Function, &[hint]);
        }
        Ok(())
    }
}
