//! Follows the calls from each annotated function, and reports what breaks its policy or its rules.

use std::collections::{HashSet, VecDeque};

use super::graph::{Action, Graph, Region, Step};
use super::plain::has_floats;
use super::scope::{Policy, Scope};
use crate::Violation;
use crate::llvm::{Context, Frame, Value};
use crate::symbol::{crate_of, is_library};

const MARK: &str = "mark the call as deliberate with `plain!(..)`";

pub struct Search<'a> {
    pub context: &'a Context,
    pub graph: &'a Graph,
    pub target: &'a str,
    /// Each function is searched once under each policy, so one mistake gives one message.
    pub seen: HashSet<(Value, Option<Policy>)>,
    /// Whether the answer depends on where function pointers lead.
    pub has_met_pointer: bool,
}

/// A step, the policy that holds there if one does, and the calls that lead to it.
struct Visit<'a> {
    step: &'a Step,
    policy: Option<Policy>,
    calls: Vec<Value>,
}

impl<'a> Search<'a> {
    pub fn run(&mut self) -> Vec<Violation> {
        let graph = self.graph;
        let has_region = |step: &Step| matches!(step.region, Some(Region::Policy(_)));
        let roots = graph
            .functions
            .iter()
            .filter(|(_, each)| each.scope.is_some() || each.steps.iter().any(has_region));
        let mut roots = Vec::from_iter(roots);
        // The target's own go first, since only they have an attribute to show an error on.
        roots.sort_by_cached_key(|(value, function)| {
            let frames = function.steps.first().map(|step| step.instruction.frames(self.context));
            let place = frames
                .and_then(|frames| frames.into_iter().next())
                .map(|frame| (frame.file, frame.line));
            (!self.is_own(function.scope.as_ref()), place, value.name())
        });
        let mut violations = Vec::new();
        for (&value, function) in roots {
            let scope = function.scope.as_ref();
            let policy = scope.map(|scope| scope.policy);
            if !self.seen.insert((value, policy)) {
                continue;
            }
            for step in &function.steps {
                violations.extend(self.follow(scope.filter(|_| self.is_own(scope)), step, policy));
            }
        }
        violations
    }

    fn is_own(&self, scope: Option<&Scope>) -> bool {
        scope.is_some_and(|scope| scope.is_in(self.target))
    }

    /// The nearest violation that `step` leads to.
    fn follow(
        &mut self,
        own: Option<&Scope>,
        step: &'a Step,
        policy: Option<Policy>,
    ) -> Option<Violation> {
        let denies = |rule| own.is_some_and(|scope| scope.denies(rule));
        let mut queue = VecDeque::from([Visit { step, policy, calls: Vec::new() }]);
        while let Some(Visit { step, policy, mut calls }) = queue.pop_front() {
            let policy = match step.region {
                Some(Region::Policy(inner)) => Some(inner),
                Some(Region::Plain) => None,
                None => policy,
            };
            calls.push(step.instruction);
            let chain = || Vec::from_iter(calls.iter().flat_map(|call| call.frames(self.context)));
            let violation = |problem, remedy| {
                Some(Violation::new(
                    own.map(|scope| scope.attribute.clone()),
                    chain(),
                    problem,
                    remedy,
                ))
            };
            let (callees, strict) =
                (self.graph.callees(step), policy.filter(|policy| !policy.is_native()));
            match (&step.action, strict) {
                (Action::Plain(plain), Some(policy)) if plain.breaks(policy) => {
                    let width = if plain.is_single { "f32" } else { "f64" };
                    let problem =
                        format!("a plain {width} {} escapes `{}`", plain.what, policy.options());
                    return violation(problem, remedy(&chain(), policy));
                }
                (Action::Refused(method), _) => {
                    let problem = format!(
                        "gpu-math has no f64 form of `{method}`, so it would not follow the policy"
                    );
                    return violation(problem, "cast the operand to f32".to_owned());
                }
                (Action::Operation(operation), _) if operation.is_fast() && denies("fast") => {
                    let problem = format!(
                        "this crate's Cargo.toml denies `fast`, and this reaches `{}`",
                        operation.name
                    );
                    return violation(problem, "use the exact function".to_owned());
                }
                (Action::CallThroughPointer, Some(policy)) => {
                    self.has_met_pointer = true;
                    if callees.is_empty() && has_floats(step.instruction.signature()) {
                        let problem = format!(
                            "this calls a function from another crate through a pointer, which may escape `{}`",
                            policy.options()
                        );
                        return violation(
                            problem,
                            format!("take the function as a generic parameter, or {MARK}"),
                        );
                    }
                }
                _ => {}
            }
            for callee in callees {
                let function = &self.graph.functions[&callee];
                let scope = function.scope.as_ref();
                // `Interval` needs both directions whatever the policy around it.
                let inner =
                    scope.filter(|scope| !scope.is_in("gpu_math")).map(|scope| scope.policy);
                if let Some((outer, inner)) =
                    policy.zip(inner).filter(|(a, b)| a != b && denies("mixed-policy"))
                {
                    let problem = format!(
                        "this crate's Cargo.toml denies `mixed-policy`, and this calls `{}` code from `{}`",
                        inner.options(),
                        outer.options()
                    );
                    return violation(
                        problem,
                        "give both one policy, or make the callee generic with `policy = P`"
                            .to_owned(),
                    );
                }
                let policy = scope.map(|scope| scope.policy).or(policy);
                if !self.is_own(scope) && self.seen.insert((callee, policy)) {
                    queue.extend(function.steps.iter().map(|step| Visit {
                        step,
                        policy,
                        calls: calls.clone(),
                    }));
                }
            }
        }
        None
    }
}

fn remedy(chain: &[Frame], policy: Policy) -> String {
    let frames =
        Vec::from_iter(chain.iter().filter(|frame| !is_library(crate_of(&frame.function))));
    match frames[..] {
        [first, .., last] if crate_of(&first.function) != crate_of(&last.function) => format!(
            "`{}` rounds to nearest; write the operation under the policy, or {MARK}",
            crate_of(&last.function)
        ),
        [_, .., last] => {
            format!("put `#[gpu_math({})]` on `{}`, or {MARK}", policy.options(), last.name())
        }
        _ => format!(
            "`#[gpu_math]` cannot see into a macro or the standard library; write the operation out, or {MARK}"
        ),
    }
}
