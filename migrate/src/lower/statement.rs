//! Statements, with the comments and blank lines between them.

use super::declaration::assigned_value;
use super::function::{Binding, Lowering};
use super::lockstep::leaves;
use super::usage::{Access, THIS};
use super::value::{Value, describe};
use crate::clang::Node;
use crate::error::{Outcome, refuse};
use crate::rust::syntax::{Expr, Stmt};
use crate::source::SourceFile;
use crate::types::{Type, integer};

/// The `i++` and `i--` in an expression that are evaluated whenever it is.
fn unconditional_increments<'n>(node: &'n Node, found: &mut Vec<&'n Node>) {
    let is_sequenced = matches!(node.text("opcode"), "&&" | "||" | ",");
    if node.flag("isPostfix") {
        found.push(node);
    } else if !is_sequenced
        && !matches!(
            node.kind.as_str(),
            "ConditionalOperator" | "LambdaExpr" | "StmtExpr" | "UnaryExprOrTypeTraitExpr"
        )
    {
        node.inner.iter().for_each(|child| unconditional_increments(child, found));
    }
}

impl<'a> Lowering<'_, 'a> {
    /// The file that holds both the function and `node`, and what `node` covers of it.
    fn text_of(&self, node: &Node) -> Option<(&'a SourceFile, std::ops::Range<u32>)> {
        let (file, range) = node
            .extent()
            .filter(|(file, _)| self.scope.extent().is_some_and(|(own, _)| own == *file))?;
        Some((self.index.sources.file(file), range))
    }

    /// Writes the comments that come before `offset`.
    fn comments_until(&mut self, file: &SourceFile, offset: u32, out: &mut Vec<Stmt>) {
        for comment in file.comments_in(self.cursor..offset) {
            let lines = file.lines(comment);
            let follows_code =
                !file.starts_line(comment.start) && out.last().is_some_and(Stmt::is_code);
            match &lines[..] {
                [line] if follows_code => out.push(Stmt::Remark(line.clone())),
                _ => {
                    out.extend(
                        (file.follows_blank_line(comment.start) && !out.is_empty())
                            .then_some(Stmt::Blank),
                    );
                    out.push(Stmt::Comment(lines));
                }
            }
        }
        self.cursor = self.cursor.max(offset);
    }

    /// Lowers what `lower` adds in a scope of its own.
    pub fn scoped(
        &mut self,
        lower: impl FnOnce(&mut Self, &mut Vec<Stmt>) -> Outcome<()>,
    ) -> Outcome<Vec<Stmt>> {
        let (depth, mut statements) = (self.bindings.len(), Vec::new());
        lower(self, &mut statements)?;
        self.bindings.truncate(depth);
        Ok(statements)
    }

    /// The body of a loop or a branch.
    pub fn body(&mut self, node: &'a Node) -> Outcome<Vec<Stmt>> {
        self.scoped(|this, out| match node.kind.as_str() {
            "CompoundStmt" => this.statement_list(node, out),
            _ => this.statement(node, None, out),
        })
    }

    /// Adds statements whose scope has ended, in a block if they would hide a variable otherwise.
    pub fn splice(&self, statements: Vec<Stmt>, out: &mut Vec<Stmt>) {
        let name = |id: &crate::rust::syntax::LocalId| &self.output.locals[id.0].name;
        let is_visible =
            |new| self.bindings.iter().any(|(_, binding)| name(&binding.local()) == name(new));
        if statements.iter().any(|it| matches!(it, Stmt::Let(id, _) if is_visible(id))) {
            out.push(Stmt::Block(None, statements));
        } else {
            out.extend(statements);
        }
    }

    pub fn statement_list(&mut self, block: &'a Node, out: &mut Vec<Stmt>) -> Outcome<()> {
        self.statements_as_written(block, out)?;
        self.roll_up(out);
        Ok(())
    }

    fn statements_as_written(&mut self, block: &'a Node, out: &mut Vec<Stmt>) -> Outcome<()> {
        if block.has("LabelStmt") {
            self.labelled_list(&block.inner, out)?;
        } else {
            block.inner.iter().try_for_each(|child| self.statement(child, Some(block), out))?;
        }
        if let Some((file, range)) = self.text_of(block) {
            self.comments_until(file, range.end, out);
        }
        Ok(())
    }

    /// `block` is given if the statement stands directly in one.
    pub fn statement(
        &mut self,
        node: &'a Node,
        block: Option<&'a Node>,
        out: &mut Vec<Stmt>,
    ) -> Outcome<()> {
        if let Some((file, range)) = self.text_of(node) {
            let is_new = range.start >= self.cursor;
            self.comments_until(file, range.start, out);
            let is_apart = is_new
                && file.follows_blank_line(range.start)
                && out.last().is_some_and(|it| *it != Stmt::Blank);
            out.extend(is_apart.then_some(Stmt::Blank));
            if !node.kind.ends_with("Stmt")
                || matches!(node.kind.as_str(), "DeclStmt" | "ReturnStmt")
            {
                let inside = file.comments_in(self.cursor..range.end).iter();
                out.extend(inside.map(|comment| Stmt::Comment(file.lines(comment))));
                self.cursor = self.cursor.max(range.end);
            }
        }
        let was_safe = self.output.unsafety.is_none();
        self.statement_in_step(node, block, out).map_err(|problem| problem.at(node))?;
        self.output.unsafety =
            self.output.unsafety.take().map(|it| if was_safe { it.at(node) } else { it });
        Ok(())
    }

    pub fn bare_statement(
        &mut self,
        node: &'a Node,
        block: Option<&'a Node>,
        out: &mut Vec<Stmt>,
    ) -> Outcome<()> {
        match (node.kind.as_str(), &node.inner[..]) {
            ("" | "NullStmt", _) => {}
            // Macros wrap their statements in braces, which mean nothing if none is a declaration.
            ("CompoundStmt", _) if !node.has("DeclStmt") && !node.has("LabelStmt") => {
                let statements = self.scoped(|this, out| this.statements_as_written(node, out))?;
                self.splice(statements, out);
            }
            ("CompoundStmt", _) => match self.body(node)? {
                only if matches!(only[..], [Stmt::Expr(_) | Stmt::Return(_) | Stmt::Block(..)]) => {
                    out.extend(only)
                }
                statements => out.push(Stmt::Block(None, statements)),
            },
            ("AttributedStmt" | "LabelStmt", [.., inner]) => self.statement(inner, None, out)?,
            ("DeclStmt", declarations) => {
                for declaration in declarations {
                    let lower =
                        |this: &mut Self, out: &mut _| this.declaration(declaration, block, out);
                    self.with_increments_after(declaration, out, lower)
                        .map_err(|it| it.at(declaration))?;
                }
            }
            ("IfStmt", _) => {
                let statements = self.scoped(|this, out| this.branch(node, out))?;
                self.splice(statements, out);
            }
            ("ForStmt" | "WhileStmt" | "DoStmt" | "CXXForRangeStmt", _) => {
                let statements = self.scoped(|this, out| this.repetition(node, out))?;
                self.splice(statements, out);
            }
            ("GCCAsmStmt", _) => self.assembly(node, out)?,
            ("SwitchStmt", _) => {
                let statements = self.scoped(|this, out| this.switch(node, out))?;
                self.splice(statements, out);
            }
            ("BreakStmt", _) => {
                out.extend(self.break_targets.last().map(|label| Stmt::Break(*label)))
            }
            ("ContinueStmt", _) => {
                out.extend(self.continue_targets.last().map(|label| self.next_iteration(*label)))
            }
            ("GotoStmt", _) => {
                match node.id_in("targetLabelDeclId").and_then(|id| self.goto_targets.get(&id)) {
                    Some(jump) => out.push(jump.clone()),
                    None => refuse!("a `goto` into a block or a loop is not supported"),
                }
            }
            ("CaseStmt" | "DefaultStmt", _) => {
                refuse!("a `case` inside another statement is not supported")
            }
            ("ReturnStmt", value) => self.return_statement(value.first(), out)?,
            (kind, _) if kind.ends_with("Stmt") => refuse!("{} not supported", describe(kind)),
            _ => self.with_increments_after(node, out, |this, out| {
                match this.late_declarations.get(&node.id) {
                    Some(&variable) => {
                        this.define(variable, assigned_value(node, variable.id), 1, out)
                    }
                    None => this.effect(node, out),
                }
            })?,
        }
        Ok(())
    }

    /// Turns `a[i++] = x` into two statements, where `i` is a local that occurs nowhere else in it.
    fn with_increments_after(
        &mut self,
        node: &'a Node,
        out: &mut Vec<Stmt>,
        lower: impl FnOnce(&mut Self, &mut Vec<Stmt>) -> Outcome<()>,
    ) -> Outcome<()> {
        let mut found = Vec::new();
        if !matches!(node.bare().text("opcode"), "++" | "--") {
            unconditional_increments(node, &mut found);
        }
        found.retain(|increment| {
            increment.inner[0].named().is_some_and(|id| {
                let is_local = matches!(self.binding(id), Some(Binding::Direct(..)))
                    && !self.usage.of(id).escapes;
                is_local && self.usage_of(&[node]).of(id).count == 1
            })
        });
        let own = found.iter().map(|increment| increment.id).collect();
        let outer = std::mem::replace(&mut self.deferred, own);
        let result = lower(self, out);
        self.deferred = outer;
        result
            .and_then(|()| found.into_iter().try_for_each(|increment| self.effect(increment, out)))
    }

    /// GNU's `({ statements; value; })`
    pub fn statement_expression(&mut self, block: &'a Node) -> Outcome<Value> {
        let jumps = ["BreakStmt", "ContinueStmt", "GotoStmt", "ReturnStmt"];
        let (Some((last, first)), false) = (block.inner.split_last(), leaves(block, &jumps)) else {
            refuse!(
                "a statement expression that is empty, or that a jump leaves, is not supported"
            );
        };
        let (mut value, outer_locals) = (None, self.output.locals.len());
        let before = self.scoped(|this, out| {
            first.iter().try_for_each(|it| this.statement(it, None, out))?;
            this.value(last).map(|it| value = Some(it))
        })?;
        // Its statements may move out of their block, where they must hide no other variable.
        self.output.locals[outer_locals..].iter_mut().for_each(|it| it.is_generated = true);
        Ok(value.expect("it was lowered").map(|expr| expr.after(before)))
    }

    fn branch(&mut self, node: &'a Node, out: &mut Vec<Stmt>) -> Outcome<()> {
        let preludes = usize::from(node.flag("hasInit")) + usize::from(node.flag("hasVar"));
        let (preludes, [condition, then, otherwise @ ..]) = node.inner.split_at(preludes) else {
            refuse!("cannot read this `if`");
        };
        preludes.iter().try_for_each(|prelude| self.bare_statement(prelude, None, out))?;
        let is_entered = |it: &Node| it.kind == "LabelStmt";
        let truth = match integer(condition).filter(|_| node.flag("isConstexpr")) {
            Some(truth) => Some(truth != 0),
            None => self.known_truth(condition).filter(|_| !node.contains(&is_entered)),
        };
        if let Some(truth) = truth {
            let end = |this: &Self, node| this.text_of(node).map_or(0, |(_, range)| range.end);
            // The comments in a branch go with it.
            self.cursor = self.cursor.max(if truth { 0 } else { end(self, then) });
            let taken = if truth { Some(then) } else { otherwise.first() };
            let statements = taken.map(|it| self.body(it)).transpose()?;
            self.cursor = self.cursor.max(end(self, node));
            self.splice(statements.unwrap_or_default(), out);
            return Ok(());
        }
        let (condition, then) = (self.condition(condition)?, self.body(then)?);
        let otherwise = otherwise.first().map(|it| self.body(it)).transpose()?;
        out.push(Stmt::If(condition, then, otherwise.unwrap_or_default()));
        Ok(())
    }

    fn return_statement(&mut self, value: Option<&'a Node>, out: &mut Vec<Stmt>) -> Outcome<()> {
        let result = match (value, self.result.clone()) {
            (Some(value), Type::Void) => self.effect(value, out).map(|()| None)?,
            (Some(value), Type::Reference(target)) => {
                let place = self.place(value, Access::Return)?;
                Some(self.reference(place, target.is_const)?)
            }
            (Some(value), ty) => Some(self.initial_value(value, &ty)?),
            (None, Type::Void) => None,
            (None, _)
                if self.scope.kind == "CXXConstructorDecl" && self.binding(THIS).is_some() =>
            {
                Some(self.this()?.expr)
            }
            (None, ty) => Some(self.zero(&ty)?),
        };
        match result {
            Some(Expr::Block(before, value)) => {
                out.extend(before.into_iter().chain([Stmt::Return(Some(*value))]))
            }
            result => out.push(Stmt::Return(result)),
        }
        Ok(())
    }
}
