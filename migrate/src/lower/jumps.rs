//! `switch` and `goto`.

use super::declaration::declares_shared;
use super::function::Lowering;
use crate::clang::Node;
use crate::error::{Outcome, refuse};
use crate::rust::syntax::{Expr, Stmt, breaks_to, diverges};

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
        let [value, body] = &node.inner[..] else {
            refuse!("a declaration in a `switch` is not supported")
        };
        if body.contains(&|it| it.flag("isGNURange")) {
            refuse!("ranges of cases are not supported");
        }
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

    /// A `goto` to a later statement of the block leaves a labelled block that ends there.
    pub fn labelled_list(&mut self, block: &'a Node, out: &mut Vec<Stmt>) -> Outcome<()> {
        for statement in block.children("LabelStmt") {
            let label = self.label(&format!("to_{}", statement.name()));
            self.goto_targets.extend(statement.id_in("declId").map(|id| (id, label)));
        }
        // Where the output of each statement begins.
        let mut starts: Vec<usize> = Vec::new();
        for (position, statement) in block.inner.iter().enumerate() {
            let target = statement.id_in("declId").filter(|_| statement.kind == "LabelStmt");
            let label = target.and_then(|id| self.goto_targets.remove(&id));
            let jumps = |it: &Node| {
                it.contains(&|part| {
                    part.kind == "GotoStmt" && part.id_in("targetLabelDeclId") == target
                })
            };
            if let (Some(label), Some(first)) =
                (label, block.inner[..position].iter().position(jumps))
            {
                let start = starts[first];
                let skipped = out.split_off(start);
                if block.inner[first..position].iter().any(|it| it.kind == "DeclStmt") {
                    refuse!("a `goto` that jumps over a declaration is not supported");
                }
                out.push(Stmt::Block(Some(label), skipped));
                starts.iter_mut().for_each(|later| *later = start.min(*later));
            }
            starts.push(out.len());
            self.statement(statement, None, out)?;
        }
        Ok(())
    }
}
