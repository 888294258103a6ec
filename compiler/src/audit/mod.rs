//! Finds float operations that escape their policy, and calls that break a crate's rules.

mod escapes;
mod fold;
mod graph;
mod inventory;
mod plain;
mod scope;

use std::collections::{BTreeMap, HashSet};

pub use graph::address_taken;
pub use inventory::{Inventory, Operation};
pub use scope::{Policy, annotated, remove_markers};

use crate::abi::Entry;
use crate::link::POINTEES;
use crate::llvm::Module;
use crate::{Error, Violation};

#[derive(Default)]
pub struct Report {
    pub violations: Vec<Violation>,
    pub inventories: BTreeMap<Entry, Inventory>,
    /// Whether the audit must be done again, with every function whose address the target takes.
    pub has_met_pointer: bool,
}

pub fn audit(module: &Module<'_>, target: &str, is_detailed: bool) -> Result<Report, Error> {
    if !is_detailed && !can_fail(module) {
        return Ok(Report::default());
    }
    let module = module.clone();
    let entries = if is_detailed { Entry::all_in(&module) } else { Vec::new() };
    let mut roots = annotated(&module);
    roots.extend(entries.iter().map(|entry| entry.function(&module)));
    roots.extend(module.global(POINTEES));
    fold::fold(&module, &roots)?;

    let (context, graph) = (module.context, &graph::Graph::new(&module, &address_taken(&module)));
    let mut search =
        escapes::Search { context, graph, target, seen: HashSet::new(), has_met_pointer: false };
    let violations = search.run();
    let inventories = entries.into_iter().map(|entry| {
        let inventory = Inventory::new(context, graph, entry.function(&module));
        (entry, inventory)
    });
    Ok(Report {
        violations,
        inventories: inventories.collect(),
        has_met_pointer: search.has_met_pointer,
    })
}

/// Code that is all `rn`, with no rule that concerns its calls, complies whatever it calls.
fn can_fail(module: &Module<'_>) -> bool {
    let scopes = scope::calls(module, scope::SCOPE);
    let mut markers = scopes.iter().copied().chain(scope::calls(module, scope::ENTER));
    let origins = scopes
        .iter()
        .flat_map(|call| call.function().calls())
        .filter_map(|call| call.arguments()[0].as_bytes());
    markers.any(|call| Policy::of(call).is_some_and(|policy| !policy.is_native()))
        || origins.into_iter().any(|origin| origin.contains(&b' '))
        || !scope::calls(module, scope::REFUSED).is_empty()
}
