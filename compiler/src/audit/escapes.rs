//! Follows the calls from each annotated function, and reports what breaks its policy or its rules.

use std::collections::{HashSet, VecDeque};
use std::rc::Rc;

use gpu_math_protocol::build::{Rule, TARGET};
use gpu_math_protocol::paths::RUNTIME;

use super::callers::Root;
use super::constants::{self, Reached, Target};
use super::explain::{self, Explanation};
use super::graph::{Action, Function, Graph, Step, plain_declaration};
use super::plain::{Plain, has_floats};
use super::pointers::{Route, comes_from_caller};
use super::regions::Region;
use super::scope::{Policy, Scope};
use super::state::State;
use super::values::hands_out;
use super::{Subject, violation};
use crate::Violation;
use crate::llvm::{Context, Frame, Value};
use crate::symbol::{crate_of, is_in, is_library, is_standard};

/// The standard library calls through pointers here to format, to wake a task and the like.
const PLUMBING: [&str; 8] = [
    "core::any",
    "core::error",
    "core::fmt",
    "core::task",
    "std::io",
    "std::sync",
    "std::sys",
    "std::thread",
];

pub struct Search<'a, 'm> {
    context: &'a Context,
    graph: &'a Graph,
    subject: &'a Subject<'m>,
    /// The paths of the annotated functions.
    annotated: HashSet<String>,
    /// A function that complies is searched once in each state.
    seen: HashSet<(Value, State)>,
    /// Those that the search from the current step has entered.
    entered: Vec<(Value, State)>,
    /// Those whose search ended in a violation. Their next caller searches them again, so that
    /// every line that needs a change gets its error in one build.
    unfinished: HashSet<(Value, State)>,
    /// Whether the answer depends on where function pointers lead.
    pub has_met_pointer: bool,
    /// The annotated function from which the current search started.
    root: Root,
}

/// A place on the way to a violation.
#[derive(Clone)]
enum Link {
    Instruction(Value),
    Frames(Vec<Frame>),
}

/// What to look at next, and the calls that lead to it.
struct Visit<'a> {
    subject: Visited<'a>,
    state: State,
    calls: Vec<Link>,
}

enum Visited<'a> {
    Step(&'a Step),
    Function(Value),
}

fn first_scope(function: &Function) -> Option<&Rc<Scope>> {
    function.scope.as_ref().or(function.inner_scopes.first())
}

impl<'a, 'm> Search<'a, 'm> {
    pub fn new(context: &'a Context, graph: &'a Graph, subject: &'a Subject<'m>) -> Self {
        let annotated = graph.functions.iter().filter(|(_, function)| function.scope.is_some());
        let annotated = annotated.filter_map(|(value, _)| value.path(context)).collect();
        let (seen, entered, unfinished) = Default::default();
        Self {
            context,
            graph,
            subject,
            annotated,
            seen,
            entered,
            unfinished,
            has_met_pointer: false,
            root: Root::default(),
        }
    }

    pub fn run(&mut self) -> Vec<Violation> {
        let functions = self.graph.functions.iter();
        let mut roots = Vec::from_iter(functions.filter(|(_, it)| first_scope(it).is_some()));
        // The target's own go first, since only they have an attribute to show an error on.
        roots.sort_by_cached_key(|(value, function)| {
            let place = value.definition(self.context).map(|frame| (frame.file, frame.line));
            (self.own(first_scope(function)).is_none(), place, value.name())
        });
        let mut violations = Vec::new();
        for (&value, function) in roots {
            if self.own(first_scope(function)).is_some_and(|scope| !scope.origin.has_audit) {
                continue;
            }
            let state = State { is_foreign: !self.subject.defines(value), ..State::default() };
            let state = state.under(function.scope.as_ref());
            self.root = Root::new(value);
            if let Some(scope) = function.deep_scope() {
                let chain = self.root.reach(self.subject).from_main.clone();
                let own = self.own(Some(scope)).map(Rc::as_ref);
                violations
                    .extend(chain.map(|chain| violation(own, chain, explain::deep_on_host())));
            }
            if !self.seen.insert((value, state)) {
                continue;
            }
            let owner = |search: &Self, region: Option<&Region>| {
                search.own(region.and_then(Region::scope).or(function.scope.as_ref())).cloned()
            };
            let known = violations.len();
            for step in &function.steps {
                let visit = Visit { subject: Visited::Step(step), state, calls: Vec::new() };
                violations.extend(self.follow(owner(self, step.region.as_ref()), visit));
            }
            for (region, chain, explanation) in self.at_compile_time(value, state, &[]) {
                violations.push(violation(
                    owner(self, region.as_ref()).as_deref(),
                    chain,
                    explanation,
                ));
            }
            violations[known..].iter_mut().for_each(|it| it.root = Some(value.name()));
        }
        violations
    }

    /// The violation, if any, of a function that a constant of `scope` holds.
    pub fn follow_value(
        &mut self,
        scope: &Rc<Scope>,
        value: &Reached,
        function: Value,
    ) -> Option<Violation> {
        let outer =
            State { policy: Some(scope.policy), is_written: value.is_written, ..State::default() };
        self.root = Root::default();
        let state = self.entering(function, outer)?;
        let calls = vec![Link::Frames(value.chain.clone())];
        self.follow(
            Some(scope.clone()),
            Visit { subject: Visited::Function(function), state, calls },
        )
    }

    fn own<'s>(&self, scope: Option<&'s Rc<Scope>>) -> Option<&'s Rc<Scope>> {
        scope.filter(|scope| scope.origin.is_in(TARGET))
    }

    fn chain(&self, calls: &[Link]) -> Vec<Frame> {
        let frames = |link: &Link| match link {
            Link::Instruction(instruction) => instruction.frames(self.context),
            Link::Frames(frames) => frames.clone(),
        };
        calls.iter().flat_map(frames).collect()
    }

    /// The nearest violation that `first` leads to.
    fn follow(&mut self, own: Option<Rc<Scope>>, first: Visit<'a>) -> Option<Violation> {
        let found = self.breadth_first(own, first);
        // What complies only in a kernel must be searched again for the host.
        let is_unfinished = self.root.was_asked.take() || found.is_some();
        self.unfinished.extend(self.entered.drain(..).filter(|_| is_unfinished));
        found
    }

    fn breadth_first(&mut self, own: Option<Rc<Scope>>, first: Visit<'a>) -> Option<Violation> {
        let (own, mut queue) = (own.as_deref(), VecDeque::from([first]));
        while let Some(Visit { subject, state, mut calls }) = queue.pop_front() {
            let step = match subject {
                Visited::Step(step) => step,
                Visited::Function(function) => {
                    let mut folded = self.at_compile_time(function, state, &calls).into_iter();
                    if let Some((_, chain, explanation)) = folded.next() {
                        return Some(violation(own, chain, explanation));
                    }
                    let steps = self.graph.functions[&function].steps.iter().map(Visited::Step);
                    queue.extend(steps.map(|subject| Visit {
                        subject,
                        state,
                        calls: calls.clone(),
                    }));
                    continue;
                }
            };
            let mut state = state.within(step.region.as_ref());
            state.is_deep &= !hands_out(step.instruction);
            calls.push(Link::Instruction(step.instruction));
            if let Action::CallThroughPointer = step.action {
                self.has_met_pointer |= state.strict_policy().is_some()
                    || state.policy.is_some() && self.subject.names_algebraic;
            }
            if let Some(explanation) =
                self.problem(own, step, state, &calls).filter(|_| !state.is_foreign)
            {
                return Some(violation(own, self.chain(&calls), explanation));
            }
            if let Action::CallThroughPointer = step.action {
                (state.is_foreign, state.is_written) = (false, false);
            }
            for callee in self.graph.callees(step) {
                let Some(state) = self.entering(callee, state) else { continue };
                queue.push_back(Visit {
                    subject: Visited::Function(callee),
                    state,
                    calls: calls.clone(),
                });
            }
        }
        None
    }

    /// The state inside `callee`, unless that is searched elsewhere or has been already.
    fn entering(&mut self, callee: Value, outer: State) -> Option<State> {
        let state = match &self.graph.functions.get(&callee)?.scope {
            scope @ Some(_) if self.own(scope.as_ref()).is_some() => return None,
            scope @ Some(_) => outer.under(scope.as_ref()),
            None => {
                State { is_written: outer.is_written && self.is_written_by_caller(callee), ..outer }
            }
        };
        let is_due = self.seen.insert((callee, state)) || self.unfinished.remove(&(callee, state));
        is_due.then(|| {
            self.entered.push((callee, state));
            state
        })
    }

    /// Whether this is the standard library, or a closure that a macro wrote into annotated code.
    fn is_written_by_caller(&self, function: Value) -> bool {
        let path = function.path(self.context).unwrap_or_default();
        let mut parents = path.match_indices("::{").map(|(end, _)| &path[..end]);
        is_standard(crate_of(&path))
            || path.ends_with('}') && parents.any(|it| self.annotated.contains(it))
    }

    fn problem(
        &self,
        own: Option<&Scope>,
        step: &Step,
        state: State,
        calls: &[Link],
    ) -> Option<Explanation> {
        let denies = |rule| own.is_some_and(|scope| scope.origin.denied.contains(&rule));
        match &step.action {
            Action::Plain(plain)
                if state.is_fast && denies(Rule::Fast) && plain.has_fast_form(state.is_deep) =>
            {
                Some(explain::denied_fast(&format!("fast_{}", plain.name())))
            }
            Action::Plain(plain) => self.escape(plain, state, calls, !denies(Rule::Deep)),
            Action::Refused(method) => Some(explain::unreached_float(method)),
            Action::Operation(operation) => (operation.is_fast() && denies(Rule::Fast))
                .then(|| explain::denied_fast(&operation.name)),
            Action::Foreign(name) => Some(explain::foreign(name, state.strict_policy()?)),
            Action::Unseen(path) => Some(explain::unseen(path, state.strict_policy()?)),
            Action::Call(callee)
                if denies(Rule::Deep) && self.graph.functions[callee].deep_scope().is_some() =>
            {
                Some(explain::denied_deep())
            }
            Action::Call(_) => {
                self.mixing(step, state.policy.filter(|_| denies(Rule::MixedPolicy))?)
            }
            Action::CallThroughPointer => {
                let mixing = state.policy.filter(|_| denies(Rule::MixedPolicy));
                let unknown = || self.unknown_callee(step.instruction, state, calls);
                mixing.and_then(|policy| self.mixing(step, policy)).or_else(unknown)
            }
        }
    }

    fn escape(
        &self,
        plain: &Plain,
        state: State,
        calls: &[Link],
        allows_deep: bool,
    ) -> Option<Explanation> {
        let policy = state.policy.filter(|&policy| plain.breaks(policy, state.is_written))?;
        let is_in_kernel = || self.root.is_only_in_kernels(self.subject);
        let can_follow = !plain.is_relaxed && !plain.is_conversion();
        // Under `deep`, `rewrite` itself refuses whatever else it cannot replace.
        let is_mended = state.is_deep || plain.is_mended_in_kernels(policy) && is_in_kernel();
        if is_mended && can_follow {
            return None;
        }
        let explanation = explain::escape(plain, policy, &self.chain(calls));
        let is_handed_out = |link: &Link| matches!(link, Link::Instruction(it) if hands_out(*it));
        let would_follow = can_follow && !calls.iter().any(is_handed_out);
        Some(match allows_deep && would_follow && is_in_kernel() {
            true => explain::offering_deep(explanation, policy),
            false => explanation,
        })
    }

    fn mixing(&self, step: &Step, outer: Policy) -> Option<Explanation> {
        let callees = self.graph.callees(step).into_iter();
        let scopes = callees.filter_map(|callee| self.graph.functions[&callee].scope.as_ref());
        // `Interval` needs both directions whatever the policy around it.
        let mut others =
            scopes.filter(|scope| !scope.origin.is_in(RUNTIME) && scope.policy != outer);
        others.next().map(|inner| explain::denied_mixing(outer, inner.policy))
    }

    /// The problem with a call through a pointer that may lead to code which the audit cannot read.
    fn unknown_callee(&self, call: Value, state: State, calls: &[Link]) -> Option<Explanation> {
        let policy = state.strict_policy()?;
        let (route, pointees, chain) =
            (Route::of(call), self.graph.pointees.of(call), self.chain(calls));
        let mut declared = pointees.iter().filter_map(|&function| plain_declaration(function));
        if let Some(plain) =
            declared.find(|it| it.breaks(policy, false) && !(state.is_deep && it.is_rewritten))
        {
            return Some(explain::escape(&plain, policy, &chain));
        }
        let mut in_std = chain.iter().rev().take_while(|it| is_standard(crate_of(&it.function)));
        if route.is_drop()
            || in_std.any(|it| PLUMBING.iter().any(|module| is_in(&it.function, module)))
        {
            return None;
        }
        // A dependency calls hooks of its own, such as a logger, whose results are not the caller's.
        let is_ours = |frame: &Frame| {
            let home = crate_of(&frame.function);
            is_library(home) || home == self.subject.crate_name
        };
        let matters = has_floats(call.signature()) || chain.iter().all(is_ours);
        // A program holds every vtable, but it may get a function pointer from a C library.
        let may_be_elsewhere = self.subject.is_library || !matches!(route, Route::Slot(_));
        let is_unknown = pointees.is_empty() && matters && may_be_elsewhere
            || comes_from_caller(call, |function| self.subject.exports(function));
        is_unknown.then(|| explain::unknown_callee(policy))
    }

    /// The escapes among the operations that rustc folded out of `function`, each with its region.
    fn at_compile_time(
        &self,
        function: Value,
        state: State,
        calls: &[Link],
    ) -> Vec<(Option<Region>, Vec<Frame>, Explanation)> {
        let summary = &self.graph.functions[&function];
        let may_escape = state.strict_policy().is_some() || !summary.inner_scopes.is_empty();
        let definition =
            function.definition(self.context).filter(|_| may_escape && !state.is_foreign);
        let Some(definition) = definition else { return Vec::new() };
        let Frame { function: path, file, line, .. } = &definition;
        let escape = |mut reached: Reached| {
            let Target::Plain(plain) = &reached.what else { return None };
            let is_written = reached.is_written && state.within(reached.region.as_ref()).is_written;
            let policy = reached.policy(state.policy).filter(|&it| plain.breaks(it, is_written))?;
            let Frame { line, column, .. } = reached.chain[0];
            reached.chain[0] = match line {
                0 => definition.clone(),
                _ => Frame { line, column, ..definition.clone() },
            };
            let chain = [self.chain(calls), reached.chain].concat();
            let explanation = match state.within(reached.region.as_ref()).is_deep {
                true => explain::folded(plain, policy),
                false => explain::escape(plain, policy, &chain),
            };
            Some((reached.region, chain, explanation))
        };
        constants::in_function(self.subject.program, path, file, *line)
            .into_iter()
            .filter_map(escape)
            .collect()
    }
}
