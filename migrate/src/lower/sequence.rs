//! Keeps C++17's order of evaluation where Rust has another, or would evaluate something twice.
//!
//! C++ finds the object of `a[i].add(i++)` before it evaluates the argument, but Rust cannot change
//! `i` while the object is borrowed. So the parts that depend on each other are *settled*: evaluated
//! into locals, in C++'s order, which then stand for them.

use super::function::{Binding, Lowering};
use super::place::{Place, Storage};
use super::usage::{Access, Call, THIS, Usage, is_call, is_reference};
use super::value::Value;
use crate::clang::{Node, NodeId};
use crate::error::{Outcome, refuse};
use crate::rust::syntax::Stmt;
use crate::types::{KEPT_ADDRESS, Type};

/// What is evaluated to find a place or an address, such as `p` and `i + 1` in `&p->a[i + 1]`.
/// Any other expression is its own only step.
pub fn steps(node: &Node) -> Vec<&Node> {
    let bare = node.bare();
    let cast = bare.text("castKind");
    let only_selects = match bare.kind.as_str() {
        "DeclRefExpr" | "CXXThisExpr" | "StringLiteral" => return Vec::new(),
        "MemberExpr" | "ArraySubscriptExpr" => true,
        "UnaryOperator" => matches!(bare.text("opcode"), "*" | "&"),
        _ => {
            matches!(cast, "ArrayToPointerDecay" | "LValueBitCast")
                || cast.ends_with("DerivedToBase")
        }
    };
    if only_selects { bare.inner.iter().flat_map(steps).collect() } else { vec![node] }
}

/// Whether it is `a = b`, `a += b` or their kin, with an overloaded operator.
fn is_assignment(node: &Node, call: &Call) -> bool {
    let operator = call.callee.name().trim_start_matches("operator");
    node.kind == "CXXOperatorCallExpr"
        && operator.ends_with('=')
        && !["==", "!=", "<=", ">="].contains(&operator)
}

impl<'a> Lowering<'_, 'a> {
    /// Whether evaluating `node` changes anything before the statement ends.
    pub fn acts(&self, node: &'a Node) -> bool {
        let usage = self.usage_of(&[node]);
        let mut deferred = 0;
        node.walk(&mut |part| deferred += usize::from(self.deferred.contains(&part.id)));
        usage.writes_memory
            || usage.variables.values().map(|it| it.writes).sum::<usize>() > deferred
    }

    /// Whether `writer` may change something that `reader` uses.
    fn affects(&self, writer: &Usage, reader: &Usage) -> bool {
        let has_aliases = |id: NodeId| {
            id == THIS || self.usage.of(id).escapes || self.index.get(id).is_some_and(is_reference)
        };
        let mut written = writer.variables.iter().filter(|it| it.1.writes > 0).map(|it| *it.0);
        let reads_aliases =
            reader.reads_memory || reader.variables.keys().copied().any(has_aliases);
        writer.writes_memory && reads_aliases
            || written.any(|id| reader.of(id).count > 0 || has_aliases(id) && reads_aliases)
    }

    /// Whether it matters which of these is evaluated first.
    pub fn interfere(&self, first: &[&'a Node], second: &[&'a Node]) -> bool {
        let (first, second) = (self.usage_of(first), self.usage_of(second));
        self.affects(&first, &second) || self.affects(&second, &first)
    }

    /// The local that stands for `node`, if it has been settled.
    pub fn settled(&self, node: &Node) -> Option<Place> {
        self.settled.iter().rfind(|it| it.0 == node.bare().id).map(|it| it.1.clone())
    }

    /// Runs `lower` after settling those of `steps` that have effects, or that `whole` may change.
    pub fn with_settled<T>(
        &mut self,
        steps: &[&'a Node],
        whole: &[&'a Node],
        out: &mut Vec<Stmt>,
        lower: impl FnOnce(&mut Self, &mut Vec<Stmt>) -> Outcome<T>,
    ) -> Outcome<T> {
        let (depth, changes) = (self.settled.len(), self.usage_of(whole));
        let mut settle = |step: &'a Node| {
            if self.acts(step) || self.affects(&changes, &self.usage_of(&[step])) {
                let place = self.settle(step, out)?;
                self.settled.push((step.bare().id, place));
            }
            Ok(())
        };
        let result =
            steps.iter().copied().try_for_each(&mut settle).and_then(|()| lower(self, out));
        self.settled.truncate(depth);
        result
    }

    fn settle(&mut self, step: &'a Node, out: &mut Vec<Stmt>) -> Outcome<Place> {
        let bare = step.bare();
        let is_temporary = bare.kind == "MaterializeTemporaryExpr";
        self.check_outlives_statement(if is_temporary { &bare.inner[0] } else { step })?;
        if !step.is_place() {
            let value = self.value(step)?;
            return self.keep("operand", value, out).map(Place::temporary);
        }
        if !matches!(bare.text("opcode"), "" | ",") || self.is_plain_assignment(bare) {
            return self.assignment(bare, true, out);
        }
        let place = self.place(step, Access::Escape)?;
        if place.storage == Storage::Temporary {
            let local = self.local("temporary", place.ty.clone(), true);
            out.push(Stmt::Let(local, place.expr));
            return self.bound_place(Binding::Direct(local, None));
        }
        let (is_volatile, pointer) = (place.is_volatile, self.address(place)?);
        let pointer = self.keep("place", pointer, out)?;
        Ok(Place { is_volatile, ..self.dereference(pointer)? })
    }

    fn keep(&mut self, name: &str, value: Value, out: &mut Vec<Stmt>) -> Outcome<Value> {
        if let Type::Borrow { .. } = value.ty {
            refuse!("{KEPT_ADDRESS}");
        }
        Ok(self.hold(name, value, out))
    }

    /// A temporary lives until C++'s statement ends, but only until the end of Rust's `let` or block.
    fn check_outlives_statement(&self, node: &'a Node) -> Outcome<()> {
        if self.leads_into_temporary(node) {
            refuse!(
                "a reference into a temporary, beside side effects that it depends on, is not supported"
            );
        }
        Ok(())
    }

    fn leads_into_temporary(&self, node: &'a Node) -> bool {
        let analysis = &self.unit.analysis;
        let is_passed_on = |step: &'a Node| {
            let call = analysis.call(step, self.scope).filter(|_| is_call(step))?;
            let usage = analysis.function(call.callee)?;
            let parameters = call.callee.children("ParmVarDecl").map(|it| it.id);
            let mut operands = call
                .object
                .map(|it| (THIS, it.0))
                .into_iter()
                .chain(parameters.zip(call.arguments));
            Some(operands.any(|(id, operand)| {
                let is_returned = usage.of(id).is_returned && step.is_place();
                (is_returned || usage.of(id).escapes) && self.leads_into_temporary(operand)
            }))
        };
        let may_point = |step: &&Node| {
            step.is_place() || self.type_of(step).is_ok_and(|ty| self.types.holds_pointer(&ty))
        };
        steps(node).into_iter().map(Node::bare).filter(may_point).any(|step| match &*step.kind {
            "MaterializeTemporaryExpr" => true,
            "ConditionalOperator" => step.inner[1..].iter().any(|it| self.leads_into_temporary(it)),
            _ => is_passed_on(step) == Some(true),
        })
    }

    /// Makes the call `node`, with its operands in C++'s order.
    pub fn invoke_in_order(
        &mut self,
        node: &'a Node,
        call: &Call<'a>,
        wants_place: bool,
    ) -> Outcome<Value> {
        let object = call.object.map(|it| it.0);
        let mut operands: Vec<_> = object.into_iter().chain(call.arguments).collect();
        let is_reversed = is_assignment(node, call) && self.unit.options.assigns_from_the_right();
        if is_reversed {
            operands.reverse();
        }
        // Values are evaluated from left to right anyway. A place may be found, or copied, at another time.
        let is_entangled = |(at, &operand): (usize, &&'a Node)| {
            let own = steps(operand);
            let is_value = !operand.is_place() && own.first().is_some_and(|it| it.id == operand.id);
            let later: Vec<_> = operands[at + 1..].iter().flat_map(|it| steps(it)).collect();
            let changes_it = || self.affects(&self.usage_of(&later), &self.usage_of(&[operand]));
            (!is_value || is_reversed || at == 0 && object.is_some())
                && (self.interfere(&own, &later) || operand.is_place() && changes_it())
        };
        if !operands.iter().enumerate().any(is_entangled) {
            return self.invoke(call, wants_place);
        }
        let (all, mut before) = (Vec::from_iter(operands.into_iter().flat_map(steps)), Vec::new());
        let result =
            self.with_settled(&all, &all, &mut before, |this, _| this.invoke(call, wants_place))?;
        if !node.is_place() || matches!(result.ty, Type::Reference(_)) {
            self.check_outlives_statement(node)?;
        }
        Ok(result.map(|expr| expr.after(before)))
    }

    /// What finding the place `node` does, where the place itself is not needed.
    pub fn effects_of_finding(&mut self, node: &'a Node) -> Outcome<Vec<Stmt>> {
        let mut out = Vec::new();
        for step in steps(node) {
            if self.acts(step) {
                self.effect(step, &mut out)?;
            }
        }
        Ok(out)
    }
}
