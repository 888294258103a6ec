//! Lists the float operations that a kernel reaches.

use std::collections::{BTreeMap, HashSet, VecDeque};

use gpu_math_protocol::paths::{ATOMIC, FAST, FLUSHING_INTRINSICS, FTZ, INTRINSICS, POLICY};
use gpu_math_protocol::{Rounding, symbol};

use super::graph::{Action, Graph};
use super::plain::ALGEBRAIC;
use super::scope::Policy;
use crate::llvm::{Context, Type, TypeKind, Value};
use crate::narrow;
use crate::rewrite::Rewrite;
use crate::symbol::{is_in, last_name};

/// What a kernel computes with.
#[derive(Clone, Debug, Default)]
pub struct Inventory {
    /// That of the kernel's own function.
    pub policy: Policy,
    /// Each operation, with the number of places that use it.
    pub operations: BTreeMap<Operation, usize>,
    /// Whether a result may depend on the order in which threads arrive.
    pub has_atomics: bool,
    /// The plain operations that became ours, each with the number of places that had it.
    pub rewritten: BTreeMap<Rewrite, usize>,
}

/// A float operation that may round.
#[derive(Clone, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub struct Operation {
    /// How it rounds, or `None` if it is an approximation, whose bits differ on the CPU.
    pub policy: Option<Policy>,
    /// As in `add`, `sin`, `fast_sinf` or `__nv_sinf`.
    pub name: String,
    /// Its narrow float if it has one, such as `bf16`. Otherwise `f64` if it takes or gives one, or `f32`.
    pub float: &'static str,
}

impl Operation {
    /// `name` is a path and a symbol, as `fold` writes them, or a function of libdevice.
    pub(super) fn of(name: &str, signature: Type) -> Option<Self> {
        let is_double = signature.holds(|kind| kind == TypeKind::F64);
        let float = narrow::float_in(name).unwrap_or(if is_double { "f64" } else { "f32" });
        if name.starts_with(symbol!(pure)) && name.contains("tex.") {
            return Some(Self { policy: None, name: "texture".to_owned(), float });
        }
        if let Some(start) = name.find(symbol!(libdevice)) {
            return Some(Self { policy: None, name: name[start..].to_owned(), float });
        }
        let (path, symbol) = name.split_once(' ').filter(|(path, _)| is_in(path, INTRINSICS))?;
        let last = last_name(path);
        if is_in(path, FAST) || last.starts_with("fast_") {
            return Some(Self {
                policy: None,
                name: format!("fast_{}", last.trim_start_matches("fast_")),
                float,
            });
        }
        let mode = Rounding::ALL.into_iter().find(|mode| {
            symbol.contains(&format!("{POLICY}::{}", mode.type_name()))
                || last.ends_with(&format!("_{}", mode.name()))
        });
        let flushes = symbol.contains(&format!("{FTZ}<")) || is_in(path, FLUSHING_INTRINSICS);
        // These name a policy, but round nothing.
        let is_exact = ["flush", "fabs", "compare", "widen"].contains(&last);
        let policy = Some(Policy::new(mode.filter(|_| !is_exact)?, flushes));
        Some(Self { policy, name: last.replace("to_float", "cast"), float })
    }

    pub(super) fn is_fast(&self) -> bool {
        self.name.starts_with("fast_")
    }
}

impl Inventory {
    pub(super) fn new(context: &Context, graph: &Graph, entry: Value) -> Self {
        let (mut inventory, mut policy) = (Self::default(), None);
        let (mut seen, mut queue) = (HashSet::from([entry]), VecDeque::from([entry]));
        while let Some(value) = queue.pop_front() {
            let function = &graph.functions[&value];
            policy = policy.or(function.scope.as_ref().map(|scope| scope.policy));
            inventory.has_atomics |= value.path(context).is_some_and(|path| is_in(&path, ATOMIC));
            for step in &function.steps {
                let operation = match &step.action {
                    Action::Operation(operation) => Some(operation.clone()),
                    Action::Plain(plain) if plain.is_relaxed => Some(Operation {
                        policy: None,
                        name: format!("{ALGEBRAIC}{}", plain.name()),
                        float: plain.float,
                    }),
                    Action::Plain(plain) if plain.rounds() => Some(Operation {
                        policy: Some(Policy::default()),
                        name: plain.name().to_owned(),
                        float: plain.float,
                    }),
                    _ => None,
                };
                operation.inspect(|operation| {
                    *inventory.operations.entry(operation.clone()).or_default() += 1
                });
                queue.extend(graph.callees(step).into_iter().filter(|&callee| seen.insert(callee)));
            }
        }
        Self { policy: policy.unwrap_or_default(), ..inventory }
    }
}
