//! What each function of a folded module does that the audit cares about.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use gpu_math_protocol::symbol;
use gpu_math_protocol::symbols::is_reserved;

use super::fold::OPERATION;
use super::inventory::Operation;
use super::plain::Plain;
use super::pointers::{Pointees, is_catcher};
use super::regions::{self, Boundary, Region, Regions};
use super::scope::Scope;
use super::values::UNSEEN;
use crate::llvm::{Block, Context, Module, TypeKind, Value};
use crate::rewrite;
use crate::symbol::{crate_of, is_library, is_rust, is_standard};

pub struct Graph {
    pub functions: HashMap<Value, Function>,
    pub pointees: Pointees,
}

#[derive(Default)]
pub struct Function {
    pub scope: Option<Rc<Scope>>,
    /// Every `round!` and inner attribute in it.
    pub inner_scopes: Vec<Rc<Scope>>,
    pub steps: Vec<Step>,
}

pub struct Step {
    pub instruction: Value,
    /// The innermost `round!`, nested attribute or `plain!` around it.
    pub region: Option<Region>,
    pub action: Action,
}

pub enum Action {
    Plain(Plain),
    Operation(Operation),
    /// Calls it, or takes its address, which a precompiled function may then call.
    Call(Value),
    CallThroughPointer,
    /// Lends memory to this foreign function, or to inline assembly.
    Foreign(String),
    /// Hands out this function, of which the crate has no code.
    Unseen(String),
    /// A method of `cuda_std::FloatExt`, on a receiver that the dispatch does not see as a float.
    Refused(String),
}

impl Graph {
    pub fn new(module: &Module<'_>, pointees: Pointees) -> Self {
        let defined = module.functions().into_iter().filter(|function| !function.is_declaration());
        let functions = defined.map(|function| (function, Function::new(module.context, function)));
        Self { functions: functions.collect(), pointees }
    }

    /// The functions with bodies that a step may call.
    pub fn callees(&self, step: &Step) -> Vec<Value> {
        let mut callees = match step.action {
            Action::Call(function) => vec![function],
            Action::CallThroughPointer => self.pointees.of(step.instruction),
            _ => Vec::new(),
        };
        callees.retain(|callee| !callee.is_declaration());
        callees
    }

    /// Whether `rewrite` may change something that `kernel` reaches. The way to a function that is
    /// called through a pointer passes the place that takes its address.
    pub fn may_be_rewritten(&self, context: &Context, kernel: Value) -> bool {
        let (mut seen, mut pending) = (HashSet::from([kernel]), vec![kernel]);
        while let Some(value) = pending.pop() {
            let function = &self.functions[&value];
            for step in &function.steps {
                match &step.action {
                    Action::Plain(plain) if plain.is_rewritten => return true,
                    Action::Call(callee) => pending.extend(seen.insert(*callee).then_some(*callee)),
                    _ => {}
                }
            }
            if function.deep_scope().is_some() || rewrite::may_replace(context, value) {
                return true;
            }
        }
        false
    }
}

/// What a function with no body here does to floats, if that is known.
pub fn plain_declaration(function: Value) -> Option<Plain> {
    let rust = || Plain::of_rust_function(function, "").filter(|_| function.is_declaration());
    Plain::of_foreign(function).or_else(rust)
}

impl Function {
    /// Its own scope or an inner one, if that has `deep`.
    pub fn deep_scope(&self) -> Option<&Rc<Scope>> {
        self.scope.iter().chain(&self.inner_scopes).find(|scope| scope.origin.is_deep)
    }

    fn new(context: &Context, function: Value) -> Self {
        let successors = |block: Block| block.successors().collect();
        let boundaries = |block: Block| block.instructions().filter_map(Boundary::of).collect();
        let mut summary = Self::default();
        for (block, mut regions) in regions::of_blocks(function.blocks()[0], successors, boundaries)
        {
            block.instructions().for_each(|each| summary.add(context, each, &mut regions));
        }
        summary
    }

    fn add(&mut self, context: &Context, instruction: Value, regions: &mut Regions) {
        if let Some(boundary) = Boundary::of(instruction) {
            self.inner_scopes.extend(boundary.scope().cloned());
            return regions.cross(boundary);
        }
        let mut step =
            |action| self.steps.push(Step { instruction, region: regions.innermost(), action });
        let (callee, mut referenced) = (instruction.callee(), Vec::new());
        functions_in(instruction, &mut HashSet::new(), &mut referenced);
        for function in referenced {
            if !function.is_declaration() {
                step(Action::Call(function));
            } else if Some(function) != callee {
                plain_declaration(function).map(Action::Plain).map(&mut step);
            }
        }

        let Some(callee) = callee else { return };
        if instruction.is_indirect_call() {
            if !runs_a_given_job(context, instruction) {
                step(Action::CallThroughPointer);
            }
            return;
        }
        let name = callee.name();
        if name == symbol!(scope) {
            self.scope = self.scope.take().or_else(|| Scope::of(instruction));
        } else if name == symbol!(refused) {
            let method = instruction.arguments()[0].as_bytes().unwrap_or_default();
            step(Action::Refused(String::from_utf8_lossy(&method).into_owned()));
        } else if let Some(path) = name.strip_prefix(UNSEEN) {
            step(Action::Unseen(path.to_owned()));
        } else if let Some(plain) = Plain::of_marker(instruction) {
            step(Action::Plain(plain));
        } else if lends_memory_to_foreign_code(context, instruction, callee) {
            let name =
                if callee.is_function() { format!("`{name}`") } else { "inline assembly".into() };
            step(Action::Foreign(name));
        } else if callee.is_function() && callee.is_declaration() {
            let name = name.strip_prefix(OPERATION).unwrap_or(&name);
            Operation::of(name, callee.signature()).map(Action::Operation).map(step);
        }
    }
}

/// Whether this is `catch_unwind`, `rayon` or its garbage collector calling what it was given. That
/// function is followed from where its address is taken, and other callers' jobs do not matter here.
fn runs_a_given_job(context: &Context, call: Value) -> bool {
    let frames = call.frames(context);
    let innermost =
        frames.iter().rev().map(|it| crate_of(&it.function)).find(|it| !is_standard(it));
    is_catcher(call.function()) || matches!(innermost, Some("rayon_core" | "crossbeam_epoch"))
}

/// Whether code that the audit cannot read gets a pointer, behind which there may be floats.
fn lends_memory_to_foreign_code(context: &Context, call: Value, callee: Value) -> bool {
    let is_foreign = match callee.as_assembly() {
        Some(template) => !is_without_arithmetic(&template),
        None => {
            let symbol = callee.name();
            let is_known =
                || symbol.starts_with("llvm.") || is_reserved(&symbol) || is_in_c_library(&symbol);
            callee.is_declaration() && !is_rust(callee) && !is_known()
        }
    };
    is_foreign
        && call.signature().holds(|kind| kind == TypeKind::Pointer)
        && !call.frames(context).last().is_some_and(|it| is_library(crate_of(&it.function)))
}

/// Whether assembly is only a system call, or only a comment, which crates use to stop the optimiser.
fn is_without_arithmetic(template: &str) -> bool {
    let is_comment = |text: &str| text.starts_with("/*") && text.find("*/") == Some(text.len() - 2);
    template
        .lines()
        .map(str::trim)
        .all(|line| is_comment(line) || matches!(line, "" | "syscall" | "svc 0"))
}

/// The system's C library, which this program has too, computes with floats only by value.
#[cfg(unix)]
fn is_in_c_library(symbol: &str) -> bool {
    // SAFETY: the address is never used.
    unsafe { libloading::os::unix::Library::this().get::<*const ()>(symbol) }.is_ok()
}

#[cfg(not(unix))]
fn is_in_c_library(symbol: &str) -> bool {
    ["memcmp", "memcpy", "memmove", "memset", "strlen"].contains(&symbol)
}

/// The functions among the operands of `user`, and in the constants that they point to.
pub fn functions_in(user: Value, seen: &mut HashSet<Value>, found: &mut Vec<Value>) {
    for operand in user.operands() {
        if !operand.is_constant() || !seen.insert(operand) {
            continue;
        }
        if operand.is_function() {
            found.push(operand);
        } else {
            functions_in(operand, seen, found);
        }
    }
}
