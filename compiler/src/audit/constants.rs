//! Audits what rustc evaluates at compile time, which leaves no instruction in the bitcode.
//!
//! That is a constant, the `const fn`s that it calls, and any operation whose operands are all
//! constants. Const code cannot call a trait's method, so its MIR shows every operation and callee.

use std::collections::{HashSet, VecDeque};
use std::rc::Rc;

use gpu_math_protocol::markers::{MODULE, Marker, VERDICT};

use super::outline::{Effect, Event, Outline, frame_of};
use super::plain::Plain;
use super::regions::Region;
use super::scope::{Policy, Scope};
use crate::llvm::Frame;
use crate::mir::{Body, Found, Kind, Program, text};
use crate::symbol::{crate_of, is_library};

/// Something that a body reaches at compile time.
pub struct Reached {
    /// The innermost region on the way there.
    pub region: Option<Region>,
    pub chain: Vec<Frame>,
    /// Whether it is in the first body's own text, or in the macros that it calls.
    pub is_written: bool,
    pub what: Target,
}

pub enum Target {
    Plain(Plain),
    /// A function or a closure that becomes part of the constant's value, by its path in MIR.
    Function(Vec<String>),
}

impl Reached {
    /// The policy that holds there, given that of the first body. `None` inside `plain!`.
    pub fn policy(&self, outer: Option<Policy>) -> Option<Policy> {
        self.region.as_ref().map_or(outer, Region::policy)
    }
}

fn is_annotated(body: &Body<'_>) -> bool {
    body.mentions(&format!("{MODULE}{}::<", Marker::Scope.name()))
}

/// Whether there is such a function, and it has a policy of its own. `None` if there is none.
pub fn are_annotated(found: &[Found<'_, '_>]) -> Option<bool> {
    (!found.is_empty()).then(|| found.iter().all(|(_, body)| is_annotated(body)))
}

/// All that the target's annotated constants and `const fn`s reach under a policy, each with the
/// kind of its first body and the scope that it is in.
pub fn in_target(program: &Program<'_>) -> Vec<(Kind, Rc<Scope>, Reached)> {
    let target = program.target();
    let is_root = |body: &&Body<'_>| body.kind != Kind::Function && body.mentions(MODULE);
    let mut roots = Vec::from_iter(target.bodies().filter(is_root));
    roots.sort_by_key(|body| &body.path);
    let mut found = Vec::new();
    for body in roots {
        let outline = Outline::new((target, body));
        let outer = outline.scope.clone();
        let is_strict = outer.iter().any(|it| !it.policy.is_native()) || outline.has_regions();
        for each in reached(program, (target, body), outline, is_strict) {
            let scope = each.region.as_ref().map_or(outer.as_ref(), Region::scope).cloned();
            found.extend(
                scope.filter(|it| it.origin.has_audit).map(|scope| (body.kind, scope, each)),
            );
        }
    }
    found
}

/// The operations of a function that are done at compile time.
pub fn in_function(program: &Program<'_>, path: &str, file: &str, line: u32) -> Vec<Reached> {
    let bodies = program.defined_at(path, file, line).into_iter();
    bodies.flat_map(|found| reached(program, found, Outline::new(found), true)).collect()
}

/// Without `follows_calls`, only what the body has in its own text.
fn reached<'p, 't>(
    program: &'p Program<'t>,
    first: Found<'p, 't>,
    outline: Outline<'t>,
    follows_calls: bool,
) -> Vec<Reached> {
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    let mut queue = VecDeque::from([(first, Some(outline), None, Vec::<Frame>::new(), true)]);
    while let Some(((home, body), outline, outer, calls, is_written)) = queue.pop_front() {
        let mut outline = outline.unwrap_or_else(|| Outline::new((home, body)));
        // A plain function's `const` blocks are values, as its named constants are.
        let has_blocks =
            body.kind != Kind::Function || outline.scope.is_some() || outline.has_regions();
        let constants = home.constants_in(body).filter(|inner| !is_annotated(inner));
        let constants = Vec::from_iter(constants.filter(|it| has_blocks || it.is_promoted()));
        // An array's length is used by a type, and by no statement.
        for inner in &constants {
            let is_use = |it: &Event<'t>| matches!(&it.effect, Effect::Constant(used) if used.last() == inner.path.last());
            if !outline.events.iter().any(is_use) {
                let (frame, effect) =
                    (frame_of((home, body)), Effect::Constant(inner.path.clone()));
                outline.events.push(Event { region: None, frame, effect });
            }
        }
        let has_policy = outline.scope.is_some();
        for Event { region, frame, effect } in outline.events {
            let (region, mut chain) = (region.or(outer.clone()), calls.clone());
            if !is_written || chain.is_empty() {
                chain.push(frame);
            }
            let mut follow = |next: Found<'p, 't>, is_written| {
                if seen.insert((std::ptr::from_ref(next.1), region.as_ref().map(Region::policy))) {
                    queue.push_back((next, None, region.clone(), chain.clone(), is_written));
                }
            };
            let is_evaluated = body.kind != Kind::Function;
            let what = match effect {
                Effect::Plain { plain, is_folded } => {
                    // An exact result may still be one that ftz would flush.
                    let matters =
                        plain.rounds() || matches!(plain.name(), "add" | "sub" | "mul" | "div");
                    (is_evaluated || is_folded && matters).then_some(Target::Plain(plain))
                }
                Effect::Constant(path) => {
                    let unnamed =
                        constants.iter().copied().filter(|it| it.path.last() == path.last());
                    // Only a macro can declare a constant in annotated code and leave it plain.
                    let named =
                        home.constant_in(body, &path).filter(|it| has_policy && !is_annotated(it));
                    unnamed.chain(named).for_each(|inner| follow((home, inner), is_written));
                    None
                }
                Effect::Call(call) if is_evaluated => {
                    let path = text::segments(call.callee);
                    let mut plain = Plain::of_const_call(crate_of(call.callee), &path);
                    // MIR leaves out a crate's own name, so a module of that crate may look like a library.
                    let is_users = !is_library(crate_of(call.callee)) || home.defines(&path);
                    if plain.is_none() && follows_calls && is_users {
                        for next in program.callee(home, &call) {
                            plain = plain.or(Plain::of_const_call(next.0.name, &path));
                            if !is_annotated(next.1) {
                                follow(next, false);
                            }
                        }
                    }
                    plain.map(Target::Plain)
                }
                Effect::Function(name) if is_evaluated => {
                    let path = match name.starts_with('{') {
                        // The macro asks for a receiver's type with a closure that never runs.
                        true => home
                            .closure(body, name)
                            .filter(|it| !it.mentions(VERDICT))
                            .map(|closure| closure.path.clone()),
                        false => Some(text::segments(name)),
                    };
                    path.map(|path| Target::Function(path.into_iter().map(str::to_owned).collect()))
                }
                Effect::Call(_) | Effect::Function(_) => None,
            };
            found.extend(what.map(|what| Reached { region, chain, is_written, what }));
        }
    }
    found
}
