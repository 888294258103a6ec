//! Walks a kernel's calls, and decides which operations may be perturbed.
//!
//! A function keeps its own code for the callers that rely on its rounding. Any other caller gets a copy.

use std::collections::{BTreeSet, HashMap};

use gpu_math_protocol::paths::{CUDA_INTRINSICS, DECIMAL, EXACT, HARDWARE, INTERVAL, RUNTIME};

use super::perturbed::Perturbed;
use crate::audit::{Region, Scope};
use crate::llvm::{Module, Value};
use crate::rewrite::plan::{Edit, Plan, Variant, address_taken};
use crate::rewrite::role::{Owner, Role, Roles};
use crate::symbol::is_in;

/// The parts of the runtime that are right only with the rounding that they name.
const SPARED: [&str; 4] = [DECIMAL, EXACT, HARDWARE, INTERVAL];

#[derive(Clone, Copy, Default, Eq, Hash, PartialEq)]
pub enum Mode {
    /// Nothing is perturbed, here or in any callee.
    #[default]
    Spared,
    /// Nothing is perturbed here, but annotated code that this reaches may be.
    Directed,
    Nearest,
}

impl Mode {
    fn of(scope: &Scope) -> Self {
        if scope.policy.is_directed() { Self::Directed } else { Self::Nearest }
    }
}

/// The edits, and the operations that they wrap.
pub fn plan(module: &Module<'_>, entry: Value) -> (Plan<Mode>, BTreeSet<Perturbed>) {
    let mut walk = Walk {
        module,
        roles: Roles::new(module.context),
        pointees: address_taken(module),
        numbers: HashMap::new(),
        pending: vec![(0, entry, Mode::Nearest)],
        plan: Plan { tag: "A", ..Plan::default() },
        wrapped: BTreeSet::new(),
    };
    // Nothing calls the entry, so it is edited in place.
    walk.plan.variants.push(Variant::new(entry, Mode::Spared));
    while let Some((number, function, inherited)) = walk.pending.pop() {
        let outline = walk.roles.outline(function);
        let outer = outline.scope.as_deref().map_or(inherited, Mode::of);
        for (position, instruction, region) in outline.instructions {
            let mode = match region {
                None => outer,
                Some(Region::Plain) => continue,
                Some(Region::Policy(scope)) => Mode::of(&scope),
            };
            let edit = walk.edit(instruction, mode);
            walk.plan.variants[number].edits.extend(edit.map(|edit| (position, edit)));
        }
    }
    walk.plan.drop_needless_copies();
    (walk.plan, walk.wrapped)
}

struct Walk<'m> {
    module: &'m Module<'m>,
    roles: Roles<'m>,
    pointees: Vec<Value>,
    numbers: HashMap<(Value, Mode), usize>,
    pending: Vec<(usize, Value, Mode)>,
    plan: Plan<Mode>,
    wrapped: BTreeSet<Perturbed>,
}

impl Walk<'_> {
    /// The number of the variant that a call in `mode` runs, unless all of `function` is spared.
    fn variant_of(&mut self, function: Value, mode: Mode) -> Option<usize> {
        if let Some(&known) = self.numbers.get(&(function, mode)) {
            return Some(known);
        }
        let path = function.path(self.module.context).unwrap_or_default();
        let is_entered = match self.roles.of(function) {
            Role::Code(Owner::Keeper(RUNTIME)) => !SPARED.iter().any(|it| is_in(&path, it)),
            Role::Code(owner) => !matches!(owner, Owner::Keeper(_) | Owner::Printer),
            // Each of these only passes its operands to an operation, with the policy in its name.
            Role::Opaque => is_in(&path, CUDA_INTRINSICS),
            Role::Marker(_) | Role::Whole(_) | Role::Irreplaceable(_) => false,
        };
        is_entered.then(|| {
            let number = self.plan.variants.len();
            self.plan.variants.push(Variant::new(function, mode));
            self.numbers.insert((function, mode), number);
            self.pending.push((number, function, mode));
            number
        })
    }

    fn edit(&mut self, instruction: Value, mode: Mode) -> Option<Edit> {
        if instruction.is_indirect_call() {
            let is_possible = |it: &Value| it.signature() == instruction.signature();
            let pointees = Vec::from_iter(self.pointees.iter().copied().filter(is_possible));
            let variants = pointees.into_iter().filter_map(|it| self.variant_of(it, mode));
            return Some(Edit::CallAny(variants.collect()));
        }
        let callee = instruction.callee().filter(|callee| callee.is_function());
        let operation = match callee {
            Some(callee) => Perturbed::of_call(self.module.context, callee, &self.roles.of(callee)),
            None => Perturbed::of_instruction(instruction),
        };
        match operation {
            Some(operation) if mode == Mode::Nearest => {
                self.wrapped.insert(operation);
                Some(Edit::Wrap(operation.symbol()))
            }
            Some(_) => None,
            None => self.variant_of(callee?, mode).map(Edit::Call),
        }
    }
}
