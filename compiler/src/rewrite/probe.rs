//! Finds which of a plan's changes matter, by carrying it out on a copy and folding the dispatch.
//!
//! The macro keeps each native operation beside ours, behind a test of types. Those never run. So
//! they are left as they are, and a kernel that has no others is not rewritten at all.

use std::collections::{BTreeMap, BTreeSet};

use super::Rewrite;
use super::edit::{self, REFUSED};
use super::instance::Instance;
use super::operation::Kind;
use super::plan::{Edit, Plan};
use crate::abi::Entry;
use crate::llvm::{Attribute, Frame, Module, Place, TypeKind, Value};
use crate::symbol::{crate_of, is_library, is_operation};
use crate::violation::chain_to;
use crate::{Error, Violation, audit, link};

#[derive(Default)]
pub struct Findings {
    pub instances: BTreeSet<Instance>,
    pub replaced: BTreeMap<Rewrite, usize>,
    pub violations: Vec<Violation>,
}

/// Lets LLVM drop a call of this function whose result is not used.
pub fn assume_pure(module: &Module<'_>, symbol: &str) {
    let gives_result = |it: &Value| it.signature().parts()[0].kind() != TypeKind::Void;
    let [a, b] = ["nounwind", "willreturn"].map(Attribute::Flag);
    let pure = [a, b, Attribute::NO_MEMORY];
    let function = module.global(symbol).filter(gives_result);
    function.inspect(|function| function.add_attributes(module.context, Place::Function, &pure));
}

/// `plan` must be that of `module`.
pub fn probe(module: Module<'_>, entry: &Entry, plan: &Plan) -> Result<Findings, Error> {
    let context = module.context;
    let planned = BTreeSet::from_iter(plan.edits().filter_map(|edit| match edit {
        Edit::Replace(instance) => Some(*instance),
        _ => None,
    }));
    edit::expose(&module);
    let refusals = edit::carry_out(&module, plan)?;
    let refused = Vec::from_iter((0..refusals.len()).map(|number| format!("{REFUSED}{number}")));
    // A comparison computes its native result too, and then drops it.
    for symbol in planned.iter().map(Instance::symbol).chain(refused.iter().cloned()) {
        assume_pure(&module, &symbol);
    }
    audit::fold(&module, &[link::hold(&module, &[entry.function(&module)])], is_operation)?;
    module.run("globaldce")?;

    let calls_of = |symbol: &str| module.global(symbol).map(Value::calls).unwrap_or_default();
    let chain = |call| chain_to(context, &entry.function(&module).name(), call);
    let mut findings = Findings::default();
    for instance @ Instance { operation, policy, library } in planned {
        for call in calls_of(&instance.symbol()) {
            let user = |frames: Vec<Frame>| {
                let mut crates = frames.iter().rev().map(|frame| crate_of(&frame.function));
                crates.find(|name| !is_library(name)).map(str::to_owned)
            };
            let crate_name = user(call.frames(context)).or_else(|| user(chain(call)));
            let is_from_double = operation.kind == Kind::Cast("f64") && !operation.is_narrow();
            let rewrite = Rewrite {
                crate_name: crate_name.unwrap_or_else(|| "core".to_owned()),
                policy: library.is_none().then_some(policy),
                name: operation.kind.name().to_owned(),
                float: if is_from_double { "f64" } else { operation.float },
            };
            *findings.replaced.entry(rewrite).or_default() += 1;
            findings.instances.insert(instance);
        }
    }
    for (symbol, (problem, remedy)) in refused.iter().zip(refusals) {
        let attribute = || Some(entry.attribute.clone());
        let violation =
            |call| Violation::new(attribute(), chain(call), problem.clone(), remedy.clone());
        findings.violations.extend(calls_of(symbol).into_iter().map(violation));
    }
    Ok(findings)
}
