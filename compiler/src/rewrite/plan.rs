//! Walks a kernel's calls with the mode that holds at each, and decides what to change.
//!
//! A function that is reached in several modes is a variant in each. The variant in the default mode
//! is the function itself, as is an annotated function, which does not take its caller's mode.

use std::collections::HashMap;
use std::rc::Rc;

use gpu_math_protocol::build::MathLibrary;
use gpu_math_protocol::paths::RUNTIME;

use super::instance::Instance;
use super::meaning::Meaning;
use super::operation::Operation;
use super::role::{Outline, Owner, Role, Roles};
use crate::Policy;
use crate::audit::{Explanation, Plain, Scope, explain, has_floats};
use crate::llvm::{Module, Value};
use crate::symbol::{demangled, is_in};

/// What unannotated code takes from the annotated code that calls it.
#[derive(Clone, Copy, Default, Eq, Hash, PartialEq)]
pub struct Mode {
    /// It is the default unless `is_deep`.
    policy: Policy,
    library: Option<MathLibrary>,
    is_deep: bool,
    /// Under `deep`, the crate on whose behalf this computes, if that is an [`Owner::Keeper`].
    keeper: Option<&'static str>,
}

impl Mode {
    fn of(scope: &Scope) -> Self {
        let library = scope.origin.library;
        // To nearest, `deep` adds only the fast forms of `/` and `sqrt`.
        let is_deep = scope.origin.is_deep
            && (!scope.policy.is_native() || library == Some(MathLibrary::Fast));
        let policy = if is_deep { scope.policy } else { Policy::default() };
        Self { policy, library, is_deep, keeper: None }
    }

    fn entering(self, owner: Owner) -> Self {
        let keeper = match owner {
            Owner::Keeper(name) => self.is_deep.then_some(name),
            Owner::Caller => self.keeper,
            Owner::Adapter => self.keeper.filter(|&name| name != RUNTIME),
            Owner::Printer => return Self::default(),
            Owner::User => None,
        };
        Self { keeper, ..self }
    }
}

pub enum Edit {
    Replace(Instance),
    /// Keeps the operation, and uses what this function makes of its result, its operands and a zero.
    Wrap(String),
    /// The operation cannot follow the policy. That is an error if it ever runs.
    Refuse(Explanation),
    /// Calls the variant with this number.
    Call(usize),
    /// Calls through a pointer, which may be to the function of any of these variants.
    CallAny(Vec<usize>),
}

pub struct Variant<M = Mode> {
    pub symbol: String,
    pub mode: M,
    /// Each with the position of its instruction in the function.
    pub edits: Vec<(usize, Edit)>,
}

impl<M: Default + PartialEq> Variant<M> {
    pub fn new(function: Value, mode: M) -> Self {
        Self { symbol: function.name(), mode, edits: Vec::new() }
    }

    /// Whether it needs a copy of its function.
    pub fn is_copy(&self) -> bool {
        self.mode != M::default() && !self.edits.is_empty()
    }
}

#[derive(Default)]
pub struct Plan<M = Mode> {
    pub variants: Vec<Variant<M>>,
    /// Upper-case hexadecimal digits, which keep the names of its copies apart from another plan's.
    pub tag: &'static str,
    /// Whether the kernel reaches a `deep` attribute.
    pub has_deep: bool,
    /// Whether `deep` code calls a function of the precompiled `core` that may return.
    pub needs_core: bool,
}

/// The functions whose address the module uses other than to call them.
pub fn address_taken(module: &Module<'_>) -> Vec<Value> {
    let is_taken = |function: &Value| {
        let takes =
            |user: &Value| user.callee() != Some(*function) || user.arguments().contains(function);
        function.users().iter().any(takes)
    };
    module.functions().into_iter().filter(is_taken).collect()
}

/// Whether this is a function of the precompiled `core`, and not one of its panics.
pub fn is_called_in_core(global: Value) -> bool {
    global.is_declaration()
        && !(global.is_function() && global.has_attribute("noreturn"))
        && is_in(&demangled(global), "core")
}

impl Plan {
    pub fn new(module: &Module<'_>, kernel: Value) -> Self {
        let pointees = address_taken(module);
        let mut walk = Walk {
            roles: Roles::new(module.context),
            pointees: pointees.clone(),
            outlines: HashMap::new(),
            numbers: HashMap::new(),
            pending: Vec::new(),
            plan: Self::default(),
        };
        // A pointer always leads to the function itself, so each of those must be complete.
        for function in [kernel].into_iter().chain(pointees) {
            walk.variant_of(function, Mode::default());
        }
        while let Some((number, owner, outline)) = walk.pending.pop() {
            let inherited = walk.plan.variants[number].mode;
            let outer = outline.scope.as_deref().map_or(inherited, Mode::of);
            for (position, instruction, region) in &outline.instructions {
                let mode = region.as_ref().map_or(outer, |region| {
                    region.scope().map_or_else(Mode::default, |scope| Mode::of(scope))
                });
                let edit = walk.edit(*instruction, mode, owner);
                walk.plan.variants[number].edits.extend(edit.map(|edit| (*position, edit)));
            }
        }
        walk.plan.drop_needless_copies();
        walk.plan
    }
}

impl<M: Default + PartialEq> Plan<M> {
    /// A variant that changes nothing, and calls no variant that does, is the function itself.
    pub fn drop_needless_copies(&mut self) {
        let mut is_needed = vec![false; self.variants.len()];
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for (number, variant) in self.variants.iter().enumerate().rev() {
                let matters = |(_, edit): &(_, Edit)| match edit {
                    Edit::Replace(_) | Edit::Wrap(_) | Edit::Refuse(_) => true,
                    Edit::Call(callee) => is_needed[*callee],
                    Edit::CallAny(callees) => callees.iter().any(|callee| is_needed[*callee]),
                };
                if !is_needed[number]
                    && variant.mode != M::default()
                    && variant.edits.iter().any(matters)
                {
                    (is_needed[number], has_grown) = (true, true);
                }
            }
        }
        for variant in &mut self.variants {
            variant.edits.retain_mut(|(_, edit)| match edit {
                Edit::Replace(_) | Edit::Wrap(_) | Edit::Refuse(_) => true,
                Edit::Call(callee) => is_needed[*callee],
                Edit::CallAny(callees) => {
                    callees.retain(|callee| is_needed[*callee]);
                    !callees.is_empty()
                }
            });
        }
    }

    pub fn edits(&self) -> impl Iterator<Item = &Edit> {
        self.variants.iter().flat_map(|variant| &variant.edits).map(|(_, edit)| edit)
    }

    /// Leaves as they are the operations that `is_wanted` does not pick.
    pub fn retain(&mut self, is_wanted: impl Fn(&Instance) -> bool) {
        for variant in &mut self.variants {
            variant.edits.retain(|(_, edit)| match edit {
                Edit::Replace(instance) => is_wanted(instance),
                Edit::Refuse(_) => false,
                Edit::Wrap(_) | Edit::Call(_) | Edit::CallAny(_) => true,
            });
        }
        self.drop_needless_copies();
    }
}

struct Walk<'c> {
    roles: Roles<'c>,
    pointees: Vec<Value>,
    outlines: HashMap<Value, Rc<Outline>>,
    numbers: HashMap<(Value, Mode), usize>,
    pending: Vec<(usize, Owner, Rc<Outline>)>,
    plan: Plan,
}

impl Walk<'_> {
    /// The number of the variant that a call in `mode` runs, if the pass looks inside `function`.
    fn variant_of(&mut self, function: Value, mode: Mode) -> Option<usize> {
        let (owner, mode) = match self.roles.of(function) {
            Role::Code(owner) => (owner, mode),
            Role::Irreplaceable(_) if !function.is_declaration() => (Owner::User, Mode::default()),
            _ => return None,
        };
        let outline = self.outlines.entry(function);
        let outline = outline.or_insert_with(|| Rc::new(self.roles.outline(function))).clone();
        let mode = if outline.scope.is_some() { Mode::default() } else { mode.entering(owner) };
        let number = self.numbers.entry((function, mode)).or_insert_with(|| {
            let number = self.plan.variants.len();
            self.plan.variants.push(Variant::new(function, mode));
            self.plan.has_deep |= outline.has_deep;
            self.pending.push((number, owner, outline));
            number
        });
        Some(*number)
    }

    fn edit(&mut self, instruction: Value, mode: Mode, owner: Owner) -> Option<Edit> {
        if instruction.is_indirect_call() {
            let mut pointees = self.pointees.clone();
            pointees.retain(|function| function.signature() == instruction.signature());
            // Only the host could have made this pointer, and its code is not rewritten.
            let is_unknown = pointees.is_empty() && has_floats(instruction.signature());
            if is_unknown && mode.is_deep && owner == Owner::User {
                return Some(Edit::Refuse(explain::unknown_callee(mode.policy)));
            }
            let variants = pointees.into_iter().filter_map(|it| self.variant_of(it, mode));
            return Some(Edit::CallAny(variants.collect()));
        }
        let callee = instruction.callee().filter(|callee| callee.is_function());
        let meaning = match callee.map(|callee| (callee, self.roles.of(callee))) {
            None => Meaning::of_instruction(instruction),
            Some((_, Role::Whole(meaning))) => Some(meaning),
            Some((_, Role::Marker(_))) => return None,
            Some((callee, Role::Code(_))) => return self.variant_of(callee, mode).map(Edit::Call),
            Some((callee, Role::Irreplaceable(plain))) => {
                return refusal(&plain, mode)
                    .or_else(|| self.variant_of(callee, mode).map(Edit::Call));
            }
            Some((callee, Role::Opaque)) => {
                self.plan.needs_core |= mode.is_deep && is_called_in_core(callee);
                None
            }
        };
        match meaning {
            Some(Meaning::Portable(operation)) => replacement(operation, false, mode, owner),
            Some(Meaning::Unportable(operation)) => replacement(operation, true, mode, owner),
            Some(Meaning::Unaffected) => None,
            None if mode.is_deep => refusal(&Plain::of(instruction)?, mode),
            None => None,
        }
    }
}

fn refusal(plain: &Plain, mode: Mode) -> Option<Edit> {
    // The audit reports fast-math flags.
    let is_refused = mode.is_deep && !plain.is_relaxed && plain.breaks(mode.policy, false);
    is_refused.then(|| Edit::Refuse(explain::irreplaceable(plain, mode.policy)))
}

fn replacement(
    operation: Operation,
    is_unportable: bool,
    mode: Mode,
    owner: Owner,
) -> Option<Edit> {
    let Mode { policy, library, is_deep, keeper } = mode;
    // A change of sign flushes in annotated code, but breaks no policy.
    let is_kept = keeper.is_some() && matches!(operation.kind.name(), "neg" | "fabs");
    let is_changed = operation.is_changed_by(policy) && !is_kept;
    if let Some(name) = keeper.filter(|_| is_changed) {
        return Some(Edit::Refuse(explain::nearest_only(name, policy)));
    }
    let library = library.filter(|&library| {
        let is_reached = is_deep && keeper.is_none() || operation.kind.is_approximated();
        let has_width =
            operation.float == "f32" || operation.float == "f64" && library == MathLibrary::Cuda;
        is_reached && has_width && operation.kind.has_form_in(library)
    });
    let is_replaced =
        owner != Owner::Keeper(RUNTIME) && (is_unportable || is_changed || library.is_some());
    is_replaced.then_some(Edit::Replace(Instance { operation, policy, library }))
}
