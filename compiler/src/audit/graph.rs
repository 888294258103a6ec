//! What each function of a folded module does that the audit cares about.

use std::collections::{HashMap, HashSet};

use super::fold::OPERATION;
use super::inventory::Operation;
use super::plain::Plain;
use super::scope::{ENTER, LEAVE, Policy, REFUSED, SCOPE, Scope};
use crate::llvm::{Context, Module, Type, Value};

pub struct Graph {
    pub functions: HashMap<Value, Function>,
    /// The functions whose address is taken, by signature.
    pointees: HashMap<Type, Vec<Value>>,
}

#[derive(Default)]
pub struct Function {
    pub scope: Option<Scope>,
    pub steps: Vec<Step>,
}

pub struct Step {
    pub instruction: Value,
    /// The innermost `round!`, nested attribute or `plain!` around it.
    pub region: Option<Region>,
    pub action: Action,
}

#[derive(Clone, Copy)]
pub enum Region {
    Policy(Policy),
    Plain,
}

pub enum Action {
    Plain(Plain),
    Operation(Operation),
    /// Calls it, or takes its address, which a precompiled function may then call.
    Call(Value),
    CallThroughPointer,
    /// A method that has no form for this type.
    Refused(String),
}

/// The functions that are used other than by a call.
pub fn address_taken(module: &Module<'_>) -> Vec<Value> {
    let is_taken = |function: &Value| function.users().len() > function.calls().len();
    module.functions().into_iter().filter(is_taken).collect()
}

impl Graph {
    pub fn new(module: &Module<'_>, address_taken: &[Value]) -> Self {
        let defined = module.functions().into_iter().filter(|function| !function.is_declaration());
        let functions: HashMap<_, _> =
            defined.map(|function| (function, Function::new(module.context, function))).collect();
        let mut pointees = HashMap::<_, Vec<_>>::new();
        for &function in address_taken.iter().filter(|function| functions.contains_key(function)) {
            pointees.entry(function.signature()).or_default().push(function);
        }
        Self { functions, pointees }
    }

    /// The functions that a step may call.
    pub fn callees(&self, step: &Step) -> Vec<Value> {
        match step.action {
            Action::Call(function) => vec![function],
            Action::CallThroughPointer => {
                self.pointees.get(&step.instruction.signature()).cloned().unwrap_or_default()
            }
            _ => Vec::new(),
        }
    }
}

impl Function {
    fn new(context: &Context, function: Value) -> Self {
        let (mut summary, mut seen) = (Self::default(), HashSet::new());
        let mut pending = vec![(function.blocks()[0], Vec::new())];
        while let Some((block, mut regions)) = pending.pop() {
            if seen.insert(block) {
                block
                    .instructions()
                    .for_each(|instruction| summary.add(context, instruction, &mut regions));
                pending.extend(block.successors().map(|next| (next, regions.clone())));
            }
        }
        summary
    }

    fn add(&mut self, context: &Context, instruction: Value, regions: &mut Vec<Region>) {
        let region = regions.last().copied();
        let mut step = |action| self.steps.push(Step { instruction, region, action });
        let mut referenced = Vec::new();
        functions_in(instruction, &mut HashSet::new(), &mut referenced);
        referenced.into_iter().for_each(|function| step(Action::Call(function)));

        let Some(callee) = instruction.callee().filter(|callee| callee.as_assembly().is_none())
        else {
            return;
        };
        if !callee.is_function() {
            // Dropping a trait object reaches only `Drop` code, and matches any `fn(&mut self)`.
            if !is_drop(context, instruction) {
                step(Action::CallThroughPointer);
            }
            return;
        }
        match callee.name().as_str() {
            SCOPE => self.scope = self.scope.take().or_else(|| Scope::of(instruction)),
            ENTER => regions.push(Policy::of(instruction).map_or(Region::Plain, Region::Policy)),
            LEAVE => drop(regions.pop()),
            REFUSED => {
                let method = instruction.arguments()[0].as_bytes().unwrap_or_default();
                step(Action::Refused(String::from_utf8_lossy(&method).into_owned()));
            }
            name => {
                let operation =
                    Operation::of(name.strip_prefix(OPERATION).unwrap_or(name), callee.signature());
                let plain = Plain::of_marker(instruction).map(Action::Plain);
                plain
                    .or(operation.filter(|_| callee.is_declaration()).map(Action::Operation))
                    .map(step);
            }
        }
    }
}

/// Whether this call through a pointer is of the first slot of a vtable.
fn is_drop(context: &Context, call: Value) -> bool {
    call.frames(context).last().is_some_and(|frame| frame.function == "core::ptr::drop_in_place")
}

/// The defined functions among the operands of `user`, and in the constants that they point to.
fn functions_in(user: Value, seen: &mut HashSet<Value>, found: &mut Vec<Value>) {
    for operand in user.operands() {
        if !operand.is_constant() || !seen.insert(operand) {
            continue;
        }
        if !operand.is_function() {
            functions_in(operand, seen, found);
        } else if !operand.is_declaration() {
            found.push(operand);
        }
    }
}
