//! Loops. One that counts becomes a `for`.

use super::declaration::assigned_value;
use super::function::{Binding, Lowering};
use super::lockstep::leaves;
use super::usage::{THIS, Usage, is_reference};
use super::value::Value;
use crate::clang::Node;
use crate::error::{Outcome, refuse};
use crate::rust::syntax::{Expr, Label, LoopHead, Stmt, breaks_to};
use crate::types::{Int, Type};

/// The label of a block that holds a loop's body, so that `continue` reaches the code after it.
const BODY: &str = "body";

/// `for (counter = start; counter < end; counter += step)`
pub struct Counted<'a> {
    pub counter: &'a Node,
    pub start: &'a Node,
    pub comparison: &'a str,
    pub end: &'a Node,
    /// `None` stands for 1.
    pub step: Option<&'a Node>,
}

/// The array behind the `std::initializer_list` that `range` declares.
fn braced_list(range: &Node) -> Option<&Node> {
    let mut value = range.inner.first()?.initializer()?.bare();
    if value.kind == "MaterializeTemporaryExpr" {
        value = value.inner.first()?.bare();
    }
    value.inner.first().filter(|_| value.kind == "CXXStdInitializerListExpr")
}

/// Whether it subtracts a positive number, and so cannot be the greatest of its signed type.
fn is_predecessor(expr: &Expr) -> bool {
    matches!(expr, Expr::Binary(_, "-", one) if matches!(**one, Expr::Int { value: 1.., .. }))
}

impl<'a> Lowering<'_, 'a> {
    pub fn next_iteration(&self, label: Label) -> Stmt {
        if self.output.labels[label.0] == BODY { Stmt::Break(label) } else { Stmt::Continue(label) }
    }

    pub fn repetition(&mut self, node: &'a Node, out: &mut Vec<Stmt>) -> Outcome<()> {
        let present = |node: &'a Node| Some(node).filter(|it| !it.kind.is_empty());
        match (node.kind.as_str(), &node.inner[..]) {
            ("WhileStmt", [condition, body]) => {
                self.general_loop(Some(condition), &[body], None, out)
            }
            ("WhileStmt", [variable, condition, body]) => {
                let (label, mut statements) = (self.label("outer"), Vec::new());
                self.bare_statement(variable, None, &mut statements)?;
                let is_over = self.condition(condition)?.negated();
                statements.push(Stmt::If(is_over, vec![Stmt::Break(label)], Vec::new()));
                statements.extend(self.loop_body(label, &[body], false)?);
                out.push(Stmt::Loop(label, LoopHead::Forever, statements));
                Ok(())
            }
            ("DoStmt", [body, condition]) => self.do_loop(body, condition, out),
            ("ForStmt", [start, variable, condition, step, body]) if variable.kind.is_empty() => {
                if let Some(counted) = self.counted(start, condition, step, body)
                    && self.has_range(&counted, body)
                {
                    return self.counted_loop(&counted, body, out);
                }
                self.bare_statement(start, None, out)?;
                self.general_loop(present(condition), &[body], present(step), out)
            }
            ("CXXForRangeStmt", [start, range, .., variable, body])
                if let Some(list) = braced_list(range) =>
            {
                self.bare_statement(start, None, out)?;
                self.list_loop(list, &variable.inner[0], body, out)
            }
            ("CXXForRangeStmt", [preludes @ .., condition, step, variable, body]) => {
                preludes.iter().try_for_each(|prelude| self.bare_statement(prelude, None, out))?;
                self.general_loop(Some(condition), &[variable, body], Some(step), out)
            }
            _ => refuse!("a declaration in the condition of a `for` is not supported"),
        }
    }

    /// `for (T variable : {a, b, c})`
    fn list_loop(
        &mut self,
        list: &'a Node,
        variable: &'a Node,
        body: &'a Node,
        out: &mut Vec<Stmt>,
    ) -> Outcome<()> {
        let (ty, list) = (self.type_of(variable)?.without_reference().clone(), self.value(list)?);
        if variable.kind != "VarDecl"
            || !matches!(&list.ty, Type::Array(element, _) if **element == ty)
        {
            refuse!("a `for` over a list of another type than its variable's is not supported");
        }
        let local = self.local(variable.name(), ty, false);
        self.bindings.push((variable.id, Binding::Direct(local, None)));
        let label = self.label(&format!("each_{}", variable.name()));
        let body = self.loop_body(label, &[body], false)?;
        out.push(Stmt::Loop(label, LoopHead::For(local, list.expr.anchored()), body));
        Ok(())
    }

    /// With `has_tail`, code follows the body in each round.
    fn loop_body(
        &mut self,
        label: Label,
        parts: &[&'a Node],
        has_tail: bool,
    ) -> Outcome<Vec<Stmt>> {
        let meets = self.meets_after_round(parts[parts.len() - 1]);
        let has_tail = has_tail || meets;
        let next = if has_tail { self.label(BODY) } else { label };
        self.break_targets.push(label);
        self.continue_targets.push(next);
        let statements = self.scoped(|this, out| {
            let (body, preludes) = parts.split_last().expect("a loop has a body");
            preludes.iter().try_for_each(|prelude| this.bare_statement(prelude, None, out))?;
            this.body(body).map(|body| out.extend(body))
        })?;
        self.break_targets.pop();
        self.continue_targets.pop();
        let mut out = Vec::new();
        match has_tail {
            true if breaks_to(&statements, next) => out.push(Stmt::Block(Some(next), statements)),
            true => self.splice(statements, &mut out),
            false => out = statements,
        }
        if meets {
            self.meet_after(0, &mut out);
        }
        Ok(out)
    }

    fn general_loop(
        &mut self,
        condition: Option<&'a Node>,
        body: &[&'a Node],
        step: Option<&'a Node>,
        out: &mut Vec<Stmt>,
    ) -> Outcome<()> {
        let head = match condition.map(|it| self.condition(it)).transpose()? {
            None | Some(Expr::Bool(true)) => LoopHead::Forever,
            Some(condition) => LoopHead::While(condition),
        };
        let label = self.label("outer");
        let mut statements = self.loop_body(label, body, step.is_some())?;
        step.into_iter().try_for_each(|step| self.effect(step, &mut statements))?;
        out.push(Stmt::Loop(label, head, statements));
        Ok(())
    }

    fn do_loop(&mut self, body: &'a Node, condition: &'a Node, out: &mut Vec<Stmt>) -> Outcome<()> {
        let label = self.label("outer");
        let mut statements = self.loop_body(label, &[body], true)?;
        match self.condition(condition)? {
            Expr::Bool(false) if breaks_to(&statements, label) => {
                out.push(Stmt::Block(Some(label), statements))
            }
            Expr::Bool(false) if body.has("DeclStmt") => out.push(Stmt::Block(None, statements)),
            Expr::Bool(false) => self.splice(statements, out),
            condition => {
                if condition != Expr::Bool(true) {
                    statements.push(Stmt::If(
                        condition.negated(),
                        vec![Stmt::Break(label)],
                        Vec::new(),
                    ));
                }
                out.push(Stmt::Loop(label, LoopHead::Forever, statements));
            }
        }
        Ok(())
    }

    pub fn counted(
        &self,
        start: &'a Node,
        condition: &'a Node,
        step: &'a Node,
        body: &'a Node,
    ) -> Option<Counted<'a>> {
        let (counter, start) = match (self.late_declarations.get(&start.id), &start.inner[..]) {
            (Some(&counter), _) => (counter, assigned_value(start, counter.id)?),
            (None, [counter]) if start.kind == "DeclStmt" => (counter, counter.initializer()?),
            _ => return None,
        };
        let ty = self
            .type_of(counter)
            .ok()
            .filter(|ty| ty.int().is_some_and(|int| matches!(int.bits, 32 | 64)))?;
        let (condition, step) = (condition.bare(), step.bare());
        let ([tested, end], [stepped, amount @ ..]) = (&condition.inner[..], &step.inner[..])
        else {
            return None;
        };
        let is_on_counter = tested.cast_operand("LValueToRValue")?.named() == Some(counter.id)
            && stepped.named() == Some(counter.id);
        let is_signed = ty.int()?.is_signed;
        let is_known_shape = match (condition.text("opcode"), step.text("opcode")) {
            ("<", "++") => true,
            // The range starts at `end + 1`, which must not wrap.
            (">", "--") => {
                is_signed || crate::types::integer(end).is_some_and(|end| end < i32::MAX.into())
            }
            ("<" | "<=", "+=") => {
                (is_signed || condition.text("opcode") == "<")
                    && self.type_of(&amount[0]).is_ok_and(|it| it.int().is_some())
            }
            // An unsigned counter would wrap around and never end where Rust's range does end.
            ("<=", "++") | (">=", "--") => is_signed,
            _ => false,
        };
        let changes = self.usage_of(&[body]);
        let is_steady = changes.of(counter.id).writes == 0 && !self.usage.of(counter.id).escapes;
        let are_invariant =
            [end].into_iter().chain(amount).all(|it| self.is_invariant(it, counter, &changes));
        // Rust evaluates the step even if no round ends.
        let is_safe = !amount.iter().any(|it| self.usage_of(&[it]).may_panic)
            && !super::usage::is_volatile(counter);
        let is_counted = is_on_counter
            && is_known_shape
            && is_steady
            && are_invariant
            && is_safe
            && !self.acts(start);
        is_counted.then(|| Counted {
            counter,
            start,
            comparison: condition.text("opcode"),
            end,
            step: amount.first(),
        })
    }

    /// Whether `node` has the same value in each round of a loop that makes `changes`.
    fn is_invariant(&self, node: &'a Node, counter: &Node, changes: &Usage) -> bool {
        let usage = self.usage_of(&[node]);
        let is_steady = |&id: &u64| {
            let is_shared = id == THIS || self.index.get(id).is_some_and(is_reference);
            id != counter.id
                && changes.of(id).writes == 0
                && !self.usage.of(id).escapes
                && (!is_shared || self.usage.is_pure())
        };
        !usage.reads_memory && !usage.has_effects() && usage.variables.keys().all(is_steady)
    }

    /// Whether the range's bounds, which may be one more than the loop's, cannot overflow.
    fn has_range(&mut self, counted: &Counted<'a>, body: &Node) -> bool {
        let Some(int) = self.type_of(counted.counter).ok().and_then(|ty| ty.int()) else {
            return false;
        };
        let mut has_next = |node| {
            self.aside(node).is_ok_and(|it| it.bounds().1 < int.max() || is_predecessor(&it.expr))
        };
        match counted.comparison {
            "<" => true,
            // Unless something ends the loop early, C++'s counter would overflow too.
            "<=" => {
                !leaves(body, &["BreakStmt", "GotoStmt", "ReturnStmt"]) || has_next(counted.end)
            }
            ">" => !int.is_signed || has_next(counted.start) && has_next(counted.end),
            _ => has_next(counted.start),
        }
    }

    fn counted_loop(
        &mut self,
        counted: &Counted<'a>,
        body: &'a Node,
        out: &mut Vec<Stmt>,
    ) -> Outcome<()> {
        let ty = self.type_of(counted.counter)?;
        let mut converted = |node| self.value(node).and_then(|value| self.convert(value, &ty));
        let (start, end) = (converted(counted.start)?, converted(counted.end)?);
        let step = counted.step.map(&mut converted).transpose()?;
        let is_up = counted.comparison.starts_with('<');
        let (low, high) = if is_up { (start, end) } else { (end, start) };
        let only_climbs = step.as_ref().is_none_or(|it| {
            it.bounds().0 >= 0 && high.bounds().1 + it.bounds().1 <= ty.int().map_or(0, Int::max)
        });
        let bounds = (low.bounds().0, high.bounds().1 - i128::from(counted.comparison == "<"));
        let mut next = |value: Value| match value.expr {
            Expr::Int { value, .. } => Ok(Value::number(value + 1, &ty)),
            Expr::Binary(whole, "-", one) if matches!(*one, Expr::Int { value: 1, .. }) => {
                Ok(Value::new(*whole, ty.clone()))
            }
            _ => self.binary(value, "+", Value::number(1, &ty)),
        };
        let (low, dots, high) = match counted.comparison {
            "<" => (low.expr, "..", high.expr),
            ">" if !ty.int().is_some_and(|int| int.is_signed) => {
                (next(low)?.expr, "..=", high.expr)
            }
            ">" => (next(low)?.expr, "..", next(high)?.expr),
            // `..=` would check a flag in each round.
            _ => (low.expr, "..", next(high)?.expr),
        };
        let range = if high.is_untyped() { low.anchored() } else { low }.binary(dots, high);
        let range = match step.filter(|step| !matches!(step.expr, Expr::Int { value: 1, .. })) {
            Some(step) if self.is_checked => range.method("wrapping_stride", [step.expr]),
            Some(step) => {
                self.require_unsafe("its counter must not overflow");
                range.method("stride", [step.expr])
            }
            None if is_up => range,
            None => range.method("rev", []),
        };
        let local = self.local(counted.counter.name(), ty, false);
        let bounds = Some(bounds).filter(|(least, greatest)| only_climbs && least < greatest);
        self.bindings.push((counted.counter.id, Binding::Direct(local, bounds)));
        let label = self.label(&format!("each_{}", counted.counter.name()));
        out.push(Stmt::Loop(
            label,
            LoopHead::For(local, range),
            self.loop_body(label, &[body], false)?,
        ));
        Ok(())
    }
}
