//! `switch` and `goto`.

use super::declaration::declares_shared;
use super::function::Lowering;
use crate::clang::{Node, NodeId};
use crate::error::{Outcome, refuse};
use crate::rust::syntax::{Expr, LoopHead, Stmt, breaks_to, diverges};

/// The labels in front of a statement of a `switch`, with `None` for `default`, and that statement.
fn cases(mut node: &Node) -> (Vec<Option<&Node>>, &Node) {
    let mut labels = Vec::new();
    while let ("CaseStmt" | "DefaultStmt", [value @ .., inner]) =
        (node.kind.as_str(), &node.inner[..])
    {
        labels.push(value.first());
        node = inner;
    }
    (labels, node)
}

impl<'a> Lowering<'_, 'a> {
    /// A case that falls through gets a copy of the statements that it falls into.
    pub fn switch(&mut self, node: &'a Node, out: &mut Vec<Stmt>) -> Outcome<()> {
        let [preludes @ .., value, body] = &node.inner[..] else {
            refuse!("cannot read this `switch`")
        };
        if body.contains(&|it| it.flag("isGNURange")) {
            refuse!("a range of cases is not supported, since nvcc takes only its first value");
        }
        preludes.iter().try_for_each(|prelude| self.bare_statement(prelude, None, out))?;
        let value = self.value(value)?;
        let statements =
            if body.kind == "CompoundStmt" { &body.inner[..] } else { std::slice::from_ref(body) };
        let statements: Vec<_> = statements.iter().map(cases).collect();
        let is_case = |it: &Node| matches!(it.kind.as_str(), "CaseStmt" | "DefaultStmt");
        fn hides_case(node: &Node, is_case: &impl Fn(&Node) -> bool) -> bool {
            is_case(node)
                || node.kind != "SwitchStmt" && node.inner.iter().any(|it| hides_case(it, is_case))
        }
        if statements.iter().any(|(_, statement)| hides_case(statement, &is_case)) {
            refuse!("a `case` inside another statement is not supported");
        }
        let label = self.label("switch");
        self.break_targets.push(label);
        let (mut arms, mut default) = (Vec::new(), Vec::new());
        for (position, (labels, _)) in
            statements.iter().enumerate().filter(|(_, it)| !it.0.is_empty())
        {
            let mut body = self.scoped(|this, out| {
                let mut has_fallen = false;
                for (step, (labels, statement)) in statements[position..].iter().enumerate() {
                    has_fallen |= step > 0 && !labels.is_empty();
                    if !diverges(out) {
                        if has_fallen && statement.contains(&declares_shared) {
                            refuse!(
                                "falling into a case that declares shared memory is not supported"
                            );
                        }
                        this.statement(statement, None, out)?;
                    }
                }
                Ok(())
            })?;
            if let [Stmt::Block(None, only)] = &mut body[..] {
                body = std::mem::take(only);
            }
            if let Some(last) = body
                .iter()
                .rposition(Stmt::is_code)
                .filter(|last| body[*last] == Stmt::Break(label))
            {
                body.remove(last);
            }
            if let [Stmt::Block(None, only)] = &mut body[..] {
                body = std::mem::take(only);
            }
            match labels.iter().copied().collect::<Option<Vec<_>>>() {
                Some(labels) => {
                    let patterns = labels
                        .into_iter()
                        .map(|it| self.pattern(it, &value))
                        .collect::<Outcome<_>>()?;
                    arms.push((patterns, body));
                }
                None => default = body,
            }
        }
        self.break_targets.pop();
        arms.push((Vec::new(), default));
        let is_left = arms.iter().any(|(_, body)| breaks_to(body, label));
        let statement = Stmt::Match(value.expr.anchored(), arms);
        out.push(if is_left { Stmt::Block(Some(label), vec![statement]) } else { statement });
        Ok(())
    }

    /// A named constant where the case has one of the right type, or else a literal.
    fn pattern(&mut self, case: &'a Node, value: &super::value::Value) -> Outcome<Expr> {
        match (self.value_as(case, &value.ty), crate::types::integer(case)) {
            (Ok(named @ Expr::Item(_)), _) => Ok(named),
            (_, Some(number)) => Ok(super::value::Value::number(number, &value.ty).expr),
            _ => refuse!("cannot tell the value of this case"),
        }
    }

    /// A `goto` to a later one of `statements` leaves a labelled block that ends there.
    pub fn labelled_list(&mut self, statements: &'a [Node], out: &mut Vec<Stmt>) -> Outcome<()> {
        let first_repeated = (0..statements.len()).find(|&at| {
            statements[at..].iter().any(|it| jumps_to(it, &statements[at]))
                && !self.repeated_labels.contains(&statements[at].id)
        });
        // The labels after that one are within its loop, which no `goto` can enter.
        let outside = &statements[..first_repeated.map_or(statements.len(), |at| at + 1)];
        for (at, statement) in outside.iter().enumerate() {
            if outside[..at].iter().any(|it| jumps_to(it, statement)) {
                let label = self.label(&format!("to_{}", statement.name()));
                self.goto_targets.extend(label_of(statement).map(|id| (id, Stmt::Break(label))));
            }
        }
        // Where the output of each statement begins.
        let mut starts: Vec<usize> = Vec::new();
        for (position, statement) in outside.iter().enumerate() {
            if let Some(first) = outside[..position].iter().position(|it| jumps_to(it, statement))
                && let Some(Stmt::Break(label)) =
                    label_of(statement).and_then(|id| self.goto_targets.remove(&id))
            {
                let start = starts[first];
                let skipped = out.split_off(start);
                if outside[first..position].iter().any(|it| it.kind == "DeclStmt") {
                    refuse!("a `goto` that jumps over a declaration is not supported");
                }
                out.push(Stmt::Block(Some(label), skipped));
                starts.iter_mut().for_each(|later| *later = start.min(*later));
            }
            starts.push(out.len());
            match first_repeated {
                Some(at) if at == position => self.repeated_list(&statements[at..], out)?,
                _ => self.statement(statement, None, out)?,
            }
        }
        Ok(())
    }

    /// A `goto` back to the first of `statements` starts another round of a loop around them all.
    fn repeated_list(&mut self, statements: &'a [Node], out: &mut Vec<Stmt>) -> Outcome<()> {
        // The searches for polling loops and for skipped barriers see no loop here.
        if self.uses_volatile() {
            refuse!("a `goto` that jumps back, in code with `volatile` memory, is not supported");
        }
        if self.usage.waits_for_block {
            self.require_unsafe("it has a barrier, and a `goto` that jumps back");
        }
        let (label, target) = (self.label(statements[0].name()), label_of(&statements[0]));
        self.goto_targets.extend(target.map(|id| (id, Stmt::Continue(label))));
        self.repeated_labels.push(statements[0].id);
        let mut body = self.scoped(|this, out| this.labelled_list(statements, out))?;
        self.repeated_labels.pop();
        self.goto_targets.retain(|id, _| Some(*id) != target);
        body.extend((!diverges(&body)).then_some(Stmt::Break(label)));
        out.push(Stmt::Loop(label, LoopHead::Forever, body));
        Ok(())
    }
}

fn label_of(statement: &Node) -> Option<NodeId> {
    statement.id_in("declId").filter(|_| statement.kind == "LabelStmt")
}

fn jumps_to(source: &Node, target: &Node) -> bool {
    label_of(target)
        .is_some_and(|id| source.contains(&|it| it.id_in("targetLabelDeclId") == Some(id)))
}
