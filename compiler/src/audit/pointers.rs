//! Where a call through a function pointer or a trait object may lead.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::values::NAMES;
use crate::link::HELD;
use crate::llvm::{Module, Opcode, Type, Value};
use crate::symbol::{crate_of, demangled, is_standard};

/// A vtable starts with the function that drops its type.
const DROP_SLOT: u64 = 0;

/// How a call gets the address of its callee.
#[derive(Clone, Copy, PartialEq)]
pub enum Route {
    /// From a vtable, at this offset.
    Slot(u64),
    Pointer,
    /// In one of several ways, which the optimiser has merged.
    Unknown,
}

impl Route {
    pub fn of(call: Value) -> Self {
        let Some(callee) = call.callee() else { return Self::Unknown };
        match callee.opcode() {
            Opcode::Load if callee.is_invariant_load() => {
                let address = callee.operands()[0];
                match (address.opcode(), &address.operands()[..]) {
                    (Opcode::Offset, [_, offset]) => {
                        offset.as_integer().map_or(Self::Unknown, Self::Slot)
                    }
                    _ => Self::Slot(0),
                }
            }
            Opcode::Choice => Self::Unknown,
            _ => Self::Pointer,
        }
    }

    pub fn is_drop(self) -> bool {
        self == Self::Slot(DROP_SLOT)
    }
}

/// Whether this is what rustc makes for `catch_unwind`. It calls what it is given, and keeps nothing.
pub fn is_catcher(function: Value) -> bool {
    // Each crate has a copy, and linking gives all but one a suffix.
    function.name().starts_with("__rust_try")
}

/// How the program takes a function's address.
#[derive(Default)]
struct Uses {
    /// Its offset in each constant that holds it, with the symbols of all the functions there.
    slots: Vec<(u64, Rc<str>)>,
    is_pointer: bool,
}

/// The functions whose address is taken, by symbol, which outlasts the optimiser.
pub struct AddressTaken(HashMap<String, Uses>);

impl AddressTaken {
    pub fn new(module: &Module<'_>) -> Self {
        let mut taken = HashMap::<_, Uses>::new();
        let mut vtables = HashSet::new();
        for variable in module.variables().into_iter().filter(|it| it.is_read_only()) {
            let Some(value) = variable.initializer() else { continue };
            let fields = value.as_struct().unwrap_or_default().into_iter().zip(0..);
            let functions = Vec::from_iter(fields.filter(|(field, _)| field.is_function()));
            let symbols = Rc::<str>::from(String::from_iter(
                functions.iter().map(|it| demangled(it.0) + "\n"),
            ));
            for (function, index) in functions {
                let slot = (module.offset_of(value.ty(), index), symbols.clone());
                taken.entry(function.name()).or_default().slots.push(slot);
            }
            // A vtable that a constant refers to has no such name, and counts as both kinds.
            if variable.name().starts_with("vtable") {
                vtables.insert(value);
            }
        }
        let is_holder = |user: &Value| user.is_variable() && user.name().starts_with(HELD);
        for function in module.functions() {
            let is_pointer = |user: &Value| match user.callee() {
                Some(callee) if callee.name().starts_with(NAMES) || is_catcher(callee) => false,
                Some(_) => user.arguments().contains(&function),
                None => !vtables.contains(user) && !user.users().iter().any(is_holder),
            };
            if function.users().iter().any(is_pointer) {
                taken.entry(function.name()).or_default().is_pointer = true;
            }
        }
        Self(taken)
    }

    pub fn functions(&self, module: &Module<'_>) -> Vec<Value> {
        module.functions().into_iter().filter(|it| self.0.contains_key(&it.name())).collect()
    }
}

/// The same functions in a folded module, by signature.
pub struct Pointees(HashMap<Type, Vec<(Value, Uses)>>);

impl Pointees {
    pub fn new(module: &Module<'_>, AddressTaken(mut taken): AddressTaken) -> Self {
        let mut pointees = HashMap::<_, Vec<_>>::new();
        for function in module.functions() {
            let uses = taken.remove(&function.name()).map(|uses| (function, uses));
            pointees.entry(function.signature()).or_default().extend(uses);
        }
        Self(pointees)
    }

    /// The functions that `call` may reach.
    pub fn of(&self, call: Value) -> Vec<Value> {
        let route = Route::of(call);
        let traits =
            if route.is_drop() { self.traits_dropped_by(call.function()) } else { Vec::new() };
        let is_of_trait =
            |symbols: &str| traits.is_empty() || traits.iter().any(|it| symbols.contains(it));
        let fits = |uses: &Uses| match route {
            Route::Slot(slot) => uses.slots.iter().any(|(at, all)| *at == slot && is_of_trait(all)),
            Route::Pointer => uses.is_pointer,
            Route::Unknown => true,
        };
        let candidates = self.0.get(&call.signature()).into_iter().flatten();
        candidates.filter(|(_, uses)| fits(uses)).map(|(function, _)| *function).collect()
    }

    /// The traits of the objects in a function's type arguments, as their methods' symbols name them.
    /// It is empty if a trait has no methods, by which its vtables could be told from others.
    fn traits_dropped_by(&self, function: Value) -> Vec<String> {
        let symbol = demangled(function);
        let named = |rest: &str| {
            let path = rest.split([' ', '<', '>', ',', ')', ';']).next()?;
            // `FnMut` and `FnOnce` share this start, and each such vtable has `call_once`.
            let path = if path.starts_with("core::ops::function::") {
                "core::ops::function::Fn"
            } else {
                path
            };
            let mut vtables = self.0.values().flatten().flat_map(|(_, uses)| &uses.slots);
            let name = format!(" as {path}");
            let has_methods = match is_standard(crate_of(path)) {
                true => !["::marker::", "::panic::"].iter().any(|module| path.contains(module)),
                false => vtables.any(|(_, symbols)| symbols.contains(&name)),
            };
            has_methods.then_some(name)
        };
        symbol.split("dyn ").skip(1).map(named).collect::<Option<_>>().unwrap_or_default()
    }
}

/// Whether the callee of `call` can come from a parameter of a function that `is_exported`.
pub fn comes_from_caller(call: Value, is_exported: impl Fn(Value) -> bool) -> bool {
    let (mut pending, mut seen) = (Vec::from_iter(call.callee()), HashSet::new());
    while let Some(value) = pending.pop() {
        if !seen.insert(value) {
            continue;
        }
        if let Some(function) = value.as_parameter_of() {
            if is_exported(function) {
                return true;
            }
            let position = function.parameters().iter().position(|it| *it == value);
            let passed = |call: Value| call.arguments().get(position?).copied();
            pending.extend(function.calls().into_iter().filter_map(passed));
        }
        match value.opcode() {
            Opcode::Load | Opcode::Offset => pending.push(value.operands()[0]),
            Opcode::Choice => pending.extend(value.operands()),
            _ => {}
        }
    }
    false
}
