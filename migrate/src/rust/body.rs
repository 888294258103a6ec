//! Writes the statements of one function.

use gpu_math_protocol::Rounding;
use itertools::Itertools;

use super::module::Module;
use super::names::{Names, identifier};
use super::syntax::{Expr, Function, Label, LocalId, LoopHead, Stmt};
use crate::types::Type;

pub struct Body<'m, 'a> {
    pub module: &'m mut Module<'a>,
    function: &'m Function,
    pub locals: Vec<String>,
    /// The functions that it calls by a bare name, which a local would hide.
    pub called: Names,
    pub mode: Rounding,
    pub contract: bool,
    pub is_in_intrinsic: bool,
    pub struct_literals: usize,
    /// Whether to write [`Instance::typed`](super::generics::Instance::typed).
    pub is_typed: bool,
    targets: Vec<Target>,
}

/// A loop or a labelled block around the statement being written.
struct Target {
    label: Label,
    is_loop: bool,
    is_named: bool,
}

pub fn comment(marker: &str, lines: &[String]) -> String {
    lines.iter().map(|line| format!("{}\n", format!("{marker} {line}").trim_end())).collect()
}

impl<'m, 'a> Body<'m, 'a> {
    /// No local gets a name in `taken`. With `has_self`, the first parameter is `self`.
    pub fn new(
        module: &'m mut Module<'a>,
        function: &'m Function,
        taken: &Names,
        has_self: bool,
    ) -> Self {
        let mut names = Names::default();
        let sources = function.locals.iter().filter(|local| !local.is_generated);
        let sources: Vec<_> = sources.map(|local| identifier(&local.name)).collect();
        names.reserve(sources.iter().map(String::as_str));
        let name = |(index, local): (usize, &super::syntax::Local)| {
            let name = identifier(&local.name);
            let is_free = !taken.contains(&name) && !module.values.contains(&name);
            match () {
                _ if has_self && function.parameters[0] == LocalId(index) => "self".to_owned(),
                // `in` becomes `in_`, which the source may use too.
                _ if !local.is_generated && is_free && name == local.name => name,
                _ if !local.is_generated
                    && is_free
                    && !function.locals.iter().any(|it| it.name == name) =>
                {
                    name
                }
                _ => loop {
                    let name = names.unique_beside(&name, taken);
                    if !module.values.contains(&name) {
                        break name;
                    }
                },
            }
        };
        let locals = function.locals.iter().enumerate().map(name).collect();
        Self {
            module,
            function,
            locals,
            called: Names::default(),
            mode: function.rounding.unwrap_or(Rounding::Nearest),
            contract: function.contract,
            is_in_intrinsic: false,
            struct_literals: 0,
            is_typed: false,
            targets: Vec::new(),
        }
    }

    pub fn is_reference(&self, id: LocalId) -> bool {
        self.locals[id.0] == "self" || matches!(self.function.locals[id.0].ty, Type::Borrow { .. })
    }

    /// `mut name`
    pub fn pattern(&self, id: LocalId) -> String {
        let keyword = if self.function.locals[id.0].is_mutable { "mut " } else { "" };
        format!("{keyword}{}", self.locals[id.0])
    }

    /// `name: type`
    pub fn typed_pattern(&mut self, id: LocalId) -> String {
        format!("{}: {}", self.pattern(id), self.module.type_name(&self.function.locals[id.0].ty))
    }

    pub fn statements(&mut self, statements: &[Stmt]) -> String {
        self.block(statements, false)
    }

    /// With `is_tail`, the function ends where these statements do, so `return` can be left out.
    pub fn block(&mut self, statements: &[Stmt], is_tail: bool) -> String {
        let last = statements.iter().rposition(Stmt::is_code).filter(|_| is_tail);
        let mut text = String::new();
        for (index, statement) in statements.iter().enumerate() {
            if matches!(statement, Stmt::Remark(_)) && index > 0 && statements[index - 1].is_code()
            {
                text.pop();
            }
            text += &self.statement(statement, Some(index) == last);
        }
        text
    }

    fn statement(&mut self, statement: &Stmt, is_tail: bool) -> String {
        let text = match statement {
            Stmt::Comment(lines) => return comment("//", lines),
            Stmt::Remark(line) => format!(" // {line}"),
            Stmt::Blank => String::new(),
            Stmt::Let(id, value) => {
                let ty = &self.function.locals[id.0].ty;
                let is_inferred = matches!(value, Expr::Method(_, "cast", None, _))
                    || value.is_untyped()
                    || matches!(ty, Type::Array(..)) && ty.innermost().is_pointer()
                    || ty.is_pointer() && !matches!(value, Expr::Call(_, Some(_), _));
                let annotation = is_inferred.then(|| format!(": {}", self.module.type_name(ty)));
                format!(
                    "let {}{} = {};",
                    self.pattern(*id),
                    annotation.unwrap_or_default(),
                    self.expression(value)
                )
            }
            Stmt::Const(id, value) => {
                let ty = self.module.type_name(&self.function.locals[id.0].ty);
                let value = self.expression(value);
                format!("const {}: {ty} = {value};", self.locals[id.0])
            }
            Stmt::Expr(expr) => format!("{};", self.expression(expr)),
            Stmt::Discard(expr) => format!("_ = {};", self.expression(expr)),
            Stmt::If(condition, then, otherwise) => {
                let is_tail = is_tail && !otherwise.is_empty();
                let text =
                    format!("if {} {{\n{}}}", self.head(condition), self.block(then, is_tail));
                match &otherwise[..] {
                    [] => text,
                    [chained @ Stmt::If(..)] => {
                        return format!("{text} else {}", self.statement(chained, is_tail));
                    }
                    _ => format!("{text} else {{\n{}}}", self.block(otherwise, is_tail)),
                }
            }
            Stmt::Loop(label, head, body) => {
                let head = match head {
                    LoopHead::Forever => "loop".to_owned(),
                    LoopHead::While(condition) => format!("while {}", self.head(condition)),
                    LoopHead::For(id, range) => {
                        format!("for {} in {}", self.pattern(*id), self.head(range))
                    }
                };
                self.target(*label, true, &head, body)
            }
            Stmt::Block(Some(label), body) => self.target(*label, false, "", body),
            Stmt::Block(None, body) => format!("{{\n{}}}", self.block(body, is_tail)),
            Stmt::Match(value, arms) => {
                let mut text = format!("match {} {{\n", self.head(value));
                for (patterns, body) in arms {
                    let patterns =
                        patterns.iter().map(|pattern| self.expression(pattern)).join(" | ");
                    let patterns = if patterns.is_empty() { "_" } else { &patterns };
                    text += &format!("{patterns} => {{\n{}}}\n", self.block(body, is_tail));
                }
                text + "}"
            }
            Stmt::Break(label) => self.jump("break", *label),
            Stmt::Continue(label) => self.jump("continue", *label),
            Stmt::Return(Some(value)) if is_tail => self.expression(value),
            Stmt::Return(Some(value)) => format!("return {};", self.expression(value)),
            Stmt::Return(None) if is_tail => String::new(),
            Stmt::Return(None) => "return;".to_owned(),
        };
        text + "\n"
    }

    fn label(&self, label: Label) -> String {
        let name = &self.function.labels[label.0];
        let namesakes = self.targets.iter().take_while(|target| target.label != label);
        match namesakes.filter(|target| self.function.labels[target.label.0] == *name).count() {
            0 => format!("'{}", identifier(name)),
            count => format!("'{}_{}", identifier(name), count + 1),
        }
    }

    fn target(&mut self, label: Label, is_loop: bool, head: &str, body: &[Stmt]) -> String {
        self.targets.push(Target { label, is_loop, is_named: false });
        let body = self.statements(body);
        let is_named = self.targets.pop().is_some_and(|target| target.is_named);
        let label = if is_named { format!("{}: ", self.label(label)) } else { String::new() };
        format!("{label}{head} {{\n{body}}}")
    }

    fn jump(&mut self, keyword: &str, label: Label) -> String {
        if self.targets.last().is_some_and(|target| target.label == label && target.is_loop) {
            return format!("{keyword};");
        }
        self.targets.iter_mut().for_each(|target| target.is_named |= target.label == label);
        format!("{keyword} {};", self.label(label))
    }
}
