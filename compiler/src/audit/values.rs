//! Functions that annotated code names as values, and that other code may call later.
//!
//! A function item or a closure has no size, so `iter.map(helper)` leaves no reference to `helper`
//! in the bitcode. Only the symbol of `map` names it, as a type argument. This adds the reference.

use std::collections::{HashMap, HashSet};

use gpu_math_protocol::markers::Marker;
use gpu_math_protocol::paths::{INTRINSICS, MARKERS};
use gpu_math_protocol::symbol;

use super::constants::are_annotated;
use super::scope::annotated;
use crate::llvm::{Builder, Module, Value};
use crate::mir::{self, Program, text};
use crate::symbol::{crate_of, demangled, is_in, is_library, rust_name, within};

/// Takes the function that the next call names.
pub const NAMES: &str = concat!(symbol!(ours), "names");

/// The same, if a function or a region gives it to other code, which may call it under any policy.
const GIVES: &str = concat!(symbol!(ours), "names and gives");

/// Starts the name of a marker for a function that this crate never compiles. Its path follows.
pub const UNSEEN: &str = concat!(symbol!(ours), "unseen ");

/// The functions of a target's own module, by the way that a symbol names their types.
pub struct Functions(HashMap<String, Value>);

/// A function's own symbol has `f::<T>` where its type has `f<T>`.
fn as_type(function: Value) -> String {
    name_as_type(&demangled(function))
}

fn name_as_type(name: &str) -> String {
    name.replace("::<", "<")
}

impl Functions {
    pub fn new(module: &Module<'_>) -> Self {
        let functions = module.functions().into_iter();
        Self(functions.filter_map(|it| Some((name_as_type(&rust_name(it)?), it))).collect())
    }

    /// `function`, and the closures and futures in it, which it may return.
    fn with_closures(&self, function: &str) -> Vec<Value> {
        let is_part = |name: &str| {
            name.strip_prefix(function).is_some_and(|it| it.is_empty() || it.starts_with("::{"))
        };
        self.0.iter().filter(|(name, _)| is_part(name)).map(|(_, value)| *value).collect()
    }

    /// The method that runs an iterator or a future of the type `ty`, unless std wrote it.
    fn driver_of(&self, ty: &str) -> Option<Value> {
        let methods = ["iter::traits::iterator::Iterator>::next", "future::future::Future>::poll"];
        let mut methods = methods.iter().filter(|_| !is_library(crate_of(ty)));
        methods.find_map(|method| self.0.get(&format!("<{ty} as core::{method}")).copied())
    }

    /// Those that could have this path in MIR.
    pub fn named_in_mir(&self, path: &[&str]) -> Vec<Value> {
        let last = path.iter().rfind(|name| !name.starts_with('{')).unwrap_or(&"");
        let near = self.0.keys().filter(|name| name.contains(last));
        let scored = near.map(|name| (name, mir::agreement(path, &text::segments(name))));
        let least = path.iter().rev().take_while(|name| name.starts_with('{')).count() + 1;
        let best = mir::best(scored.filter(|(_, score)| *score >= least), |(_, score)| *score);
        best.into_iter().flat_map(|(name, _)| self.with_closures(name)).collect()
    }
}

/// Whether a type may be a function or a closure. Other types have a capital letter.
fn may_be_function(ty: &str) -> bool {
    let last = text::segments(ty).last().and_then(|name| name.chars().next());
    !ty.starts_with(['&', '(', '[']) && last.is_some_and(|start| !start.is_uppercase())
}

/// Whether this marker, with its type arguments, shows a function's result.
fn marks_result(name: &str) -> bool {
    let marker = name.split('<').next().and_then(Marker::from_name);
    matches!(marker, Some(Marker::Returns | Marker::ReturnsIterator | Marker::ReturnsFuture))
}

/// Marks the calls in each annotated function that name another function as a type.
pub fn mark(module: &Module<'_>, functions: &Functions, program: &Program<'_>) {
    let (context, annotated) = (module.context, annotated(module));
    let has_policy = HashSet::<&Value>::from_iter(&annotated);
    let function_types = |symbol: &str| {
        let types = text::types_in(symbol).into_iter();
        Vec::from_iter(
            types
                .filter(|ty| may_be_function(ty) || functions.driver_of(ty).is_some())
                .map(str::to_owned),
        )
    };
    let mut types_by_callee = HashMap::new();
    for function in &annotated {
        let mut mentions = Vec::new();
        for call in function.instructions() {
            let Some(callee) = call.callee().filter(|callee| callee.is_function()) else {
                continue;
            };
            let (marker, types) = types_by_callee.entry(callee).or_insert_with(|| {
                let symbol = as_type(callee);
                let marker = within(&symbol, MARKERS).map(marks_result);
                let is_operation = marker.is_none() && is_in(&symbol, INTRINSICS);
                (marker, if is_operation { Vec::new() } else { function_types(&symbol) })
            });
            mentions.extend(types.iter().map(|ty| (ty.clone(), call, *marker)));
        }
        // The marker of the function's result comes first in its code, and stands for its end.
        mentions.sort_by_key(|(.., marker)| *marker == Some(true));
        // What the caller passed in is named there.
        let (passed_in, mut seen) = (function_types(&as_type(*function)), HashSet::new());
        for (ty, call, _) in &mentions {
            // What a region gives keeps that region's policy at its later uses.
            let is_given =
                mentions.iter().any(|(other, _, marker)| other == ty && marker.is_some());
            if passed_in.contains(ty) || is_given && !seen.insert(ty) {
                continue;
            }
            let builder = Builder::before(context, *call);
            let names = |function| {
                let signature = context.void().function(&[context.pointer()]);
                let marker = module.declare(if is_given { GIVES } else { NAMES }, signature);
                builder.call(marker, &[function]);
            };
            match (functions.0.get(ty), functions.driver_of(ty)) {
                (Some(named), _) if has_policy.contains(named) => {}
                (Some(_), _) => functions.with_closures(ty).into_iter().for_each(names),
                // Behind `impl Trait`, nothing tells the caller that it runs plain code.
                (None, Some(driver))
                    if mentions.iter().any(|it| it.0 == *ty && it.2 == Some(true)) =>
                {
                    names(driver);
                }
                (None, None) if is_given => {
                    let found = program.named(ty, |name| ty.contains(&format!("{name}::")));
                    if are_annotated(&found) == Some(false) {
                        let name = format!("{UNSEEN}{ty}");
                        builder.call(module.declare(&name, context.void().function(&[])), &[]);
                    }
                }
                (None, _) => {}
            }
        }
    }
}

/// Whether this is the mark of a function that other code may call, where `deep` does not reach.
pub fn hands_out(instruction: Value) -> bool {
    instruction.callee().is_some_and(|callee| callee.name() == GIVES)
}

pub fn remove_marks(module: &Module<'_>) {
    let is_marker = |it: &Value| it.name().starts_with(NAMES) || it.name().starts_with(UNSEEN);
    module.functions().into_iter().filter(is_marker).flat_map(Value::calls).for_each(Value::erase);
}
