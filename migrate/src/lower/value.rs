//! Expressions, by kind.

use itertools::Itertools;

use super::function::Lowering;
use super::narrow::converted;
use super::usage::{Access, is_call, is_construction};
use crate::clang::Node;
use crate::error::{Outcome, refuse};
use crate::rust::syntax::{Expr, Stmt};
use crate::types::{Type, integer};

/// The least and the greatest value of an integer.
pub type Range = (i128, i128);

#[derive(Clone, Debug)]
pub struct Value {
    pub expr: Expr,
    pub ty: Type,
    /// Narrower than the type's range, if that is known.
    pub range: Option<Range>,
}

impl Value {
    pub fn new(expr: Expr, ty: Type) -> Self {
        Self { expr, ty, range: None }
    }

    /// A literal of a number type.
    pub fn number(value: i128, ty: &Type) -> Self {
        match *ty {
            Type::Int(int) if int.is_wide() => Self::new(Expr::int(value, int), ty.clone()),
            Type::Int(int) => Self::new(Expr::int(int.wrap(value), int), ty.clone())
                .within(int.wrap(value), int.wrap(value)),
            Type::Float(32) => Self::float((value as f32).into(), 32),
            Type::Float(bits) => Self::float(value as f64, bits),
            _ => Self::new(Expr::Bool(value != 0), Type::Bool).known_as(Some(value != 0)),
        }
    }

    /// Notes the value of a condition, if it always has the same.
    pub fn known_as(self, truth: Option<bool>) -> Self {
        Self { range: truth.map(|truth| (truth.into(), truth.into())), ..self }
    }

    pub fn float(value: f64, bits: u32) -> Self {
        Self::new(Expr::Float { value, bits, has_suffix: false, written: None }, Type::Float(bits))
    }

    pub fn within(self, least: i128, greatest: i128) -> Self {
        Self { range: Some((least, greatest)), ..self }
    }

    pub fn bounds(&self) -> Range {
        self.range.or(self.ty.int().map(|int| (int.min(), int.max()))).unwrap_or((0, 1))
    }

    pub fn constant(&self) -> Option<i128> {
        self.range.filter(|(least, greatest)| least == greatest).map(|(value, _)| value)
    }

    pub fn map(self, change: impl FnOnce(Expr) -> Expr) -> Self {
        Self { expr: change(self.expr), ..self }
    }
}

impl<'a> Lowering<'_, 'a> {
    /// The value of an expression. A place is read.
    pub fn value(&mut self, node: &'a Node) -> Outcome<Value> {
        if let Some(place) = self.settled(node) {
            return self.load(place);
        }
        let mut lower = || match self.formula(node)? {
            Some(call) => Ok(call),
            None => self.named_macro(node)?.map_or_else(|| self.unnamed_value(node), Ok),
        };
        let value = lower().map_err(|problem| problem.at(node))?;
        let conversions = self.family.and_then(|it| it.conversions.as_ref()?.get(&node.id));
        Ok((0..conversions.copied().unwrap_or(0)).fold(value, |it, _| converted(it, &Type::F32)))
    }

    pub fn value_as(&mut self, node: &'a Node, ty: &Type) -> Outcome<Expr> {
        let value = self.value(node)?;
        self.coerce(value, ty).map_err(|problem| problem.at(node))
    }

    pub fn condition(&mut self, node: &'a Node) -> Outcome<Expr> {
        self.value_as(node, &Type::Bool)
    }

    /// The value of a condition that is constant, and so need not be evaluated.
    pub fn known_truth(&mut self, condition: &'a Node) -> Option<bool> {
        let condition = condition.bare();
        if let Some(family) = self.family {
            return family.truths.get(&condition.id).copied();
        }
        let truth = self.evaluated_truth(condition);
        // The statements of a `case` are lowered again where the one before falls into them.
        self.trace.truths.entry(condition.id).or_insert(truth).take_if(|it| Some(*it) != truth);
        truth
    }

    fn evaluated_truth(&mut self, condition: &'a Node) -> Option<bool> {
        match (condition.text("opcode"), &condition.inner[..]) {
            (opcode @ ("&&" | "||"), [first, second]) => {
                let decisive = opcode == "||";
                match self.known_truth(first) {
                    Some(truth) if truth == decisive => Some(truth),
                    Some(_) => self.known_truth(second),
                    None => {
                        self.known_truth(second).filter(|it| *it == decisive && self.is_idle(first))
                    }
                }
            }
            _ if !self.is_idle(condition) => None,
            _ => self.aside(condition).ok()?.constant().map(|value| value != 0),
        }
    }

    /// Whether leaving `node` out changes nothing. Other lanes may be waiting at a call.
    fn is_idle(&self, node: &'a Node) -> bool {
        !node.contains(&|it| is_call(it) || matches!(it.kind.as_str(), "LambdaExpr" | "StmtExpr"))
            && !self.usage_of(&[node]).has_effects()
    }

    pub fn unnamed_value(&mut self, node: &'a Node) -> Outcome<Value> {
        let opcode = node.text("opcode");
        match (node.kind.as_str(), &node.inner[..]) {
            _ if let Some(cursor) = self.dynamic_cursor(node) => Ok(cursor),
            ("IntegerLiteral" | "CharacterLiteral" | "CXXBoolLiteralExpr", _) => {
                self.integer_literal(node)
            }
            ("FloatingLiteral", _) => match (self.type_of(node)?, node.text("value")) {
                (Type::Float(32), digits) => {
                    Ok(Value::float(digits.parse::<f32>().map_or(f64::NAN, f64::from), 32))
                }
                (_, digits) => Ok(Value::float(digits.parse().unwrap_or(f64::NAN), 64)),
            },
            ("CXXNullPtrLiteralExpr", _) => Ok(self.null(&Type::Void.pointer(false))),
            ("GNUNullExpr", _) => Ok(Value::number(0, &Type::I64)),
            ("ConstantExpr", [inner]) => self.value(inner).or_else(|problem| match integer(node) {
                Some(value) => Ok(Value::number(value, &self.type_of(node)?)),
                None => Err(problem),
            }),
            (
                "ParenExpr"
                | "ExprWithCleanups"
                | "CXXBindTemporaryExpr"
                | "MaterializeTemporaryExpr"
                | "CXXRewrittenBinaryOperator"
                | "CXXDefaultArgExpr"
                | "CXXDefaultInitExpr"
                | "CompoundLiteralExpr",
                [inner],
            ) => self.value(inner),
            ("SubstNonTypeTemplateParmExpr", [.., argument]) => {
                let value = self.unnamed_value(argument)?;
                let name = node.children("NonTypeTemplateParmDecl").next().map_or("", Node::name);
                Ok(self.template_constant(node, name, value))
            }
            ("UnaryExprOrTypeTraitExpr", _) => self.size_or_alignment(node),
            ("SizeOfPackExpr", _) => match self.types.pack_length(node.name(), self.scope) {
                Some(length) => Ok(Value::number(length as i128, &Type::U64)),
                None => refuse!("cannot tell the length of the pack `{}`", node.name()),
            },
            ("CXXThisExpr", _) => {
                let object = self.pointee(node, Access::Escape)?;
                self.kept_address(object)
            }
            ("UnaryOperator", [place]) if opcode == "&" => {
                let place = self.place(place, Access::Escape)?;
                self.kept_address(place)
            }
            ("UnaryOperator", [place]) if matches!(opcode, "++" | "--") => {
                self.increment_value(node, place)
            }
            ("UnaryOperator", [operand]) if opcode != "*" => {
                let operand = self.value(operand)?;
                self.unary(opcode, operand)
            }
            ("BinaryOperator", [first, second]) if opcode == "," => {
                let mut before = Vec::new();
                self.effect(first, &mut before)?;
                Ok(self.value(second)?.map(|expr| expr.after(before)))
            }
            ("BinaryOperator" | "CompoundAssignOperator", [_, _]) if node.is_place() => {
                let mut before = Vec::new();
                let place = self.assignment(node, true, &mut before)?;
                Ok(self.load(place)?.map(|expr| expr.after(before)))
            }
            ("BinaryOperator", [left, right])
                if matches!(opcode, "&&" | "||")
                    && let Some(truth) = self.known_truth(left) =>
            {
                if truth == (opcode == "||") {
                    Ok(Value::number(truth.into(), &Type::Bool))
                } else {
                    self.value(right)
                }
            }
            ("BinaryOperator", [left, right]) => {
                let (left, right) = (self.value(left)?, self.value(right)?);
                self.binary(left, opcode, right)
            }
            ("ConditionalOperator", [condition, then, otherwise])
                if let Some(truth) = self.known_truth(condition) =>
            {
                self.value(if truth { then } else { otherwise })
            }
            ("ConditionalOperator", [condition, then, otherwise]) => {
                let (condition, then, otherwise) =
                    (self.condition(condition)?, self.value(then)?, self.value(otherwise)?);
                self.choice(condition, then, otherwise)
            }
            (
                "InitListExpr"
                | "ImplicitValueInitExpr"
                | "CXXScalarValueInitExpr"
                | "CXXParenListInitExpr",
                _,
            ) => {
                let ty = self.type_of(node)?;
                Ok(Value::new(self.initial_value(node, &ty)?, ty))
            }
            // A copy of an array, element by element.
            ("ArrayInitLoopExpr", [source, element])
                if let [array] = &source.inner[..]
                    && !self.calls_constructor(element) =>
            {
                self.value(array)
            }
            ("LambdaExpr", _) => self.closure(node),
            ("StmtExpr", [block]) => self.statement_expression(block),
            ("MemberExpr", [base]) if let Some(value) = self.thread_index(base, node.name()) => {
                Ok(value)
            }
            (_, [.., operand]) if node.attribute("castKind").is_some() => self.cast(node, operand),
            _ if is_construction(node) => {
                let ty = self.type_of(node)?;
                Ok(Value::new(self.construction(node, &ty)?, ty))
            }
            _ if is_call(node) => self.call_value(node),
            ("DeclRefExpr" | "MemberExpr" | "ArraySubscriptExpr" | "UnaryOperator", _) => {
                let place = self.place(node, Access::Read)?;
                self.load(place)
            }
            (kind, _) => refuse!("{} not supported", describe(kind)),
        }
    }

    fn calls_constructor(&self, node: &'a Node) -> bool {
        let (analysis, mut found) = (&self.unit.analysis, false);
        node.walk(&mut |it| {
            found |= is_construction(it)
                && analysis
                    .call(it, self.scope)
                    .is_none_or(|call| !analysis.is_trivial(call.callee))
        });
        found
    }

    fn integer_literal(&mut self, node: &Node) -> Outcome<Value> {
        let Some(number) = integer(node) else { refuse!("cannot read this literal") };
        let mut value = Value::number(number, &self.type_of(node)?);
        if let (Expr::Int { is_hex, .. }, Some(location)) = (&mut value.expr, node.begin) {
            *is_hex = self.index.sources.token(location.spelled).to_lowercase().starts_with("0x");
        }
        Ok(value)
    }

    /// A value parameter of a template, or a constant that depends on one, becomes a constant at
    /// the top of the function.
    pub fn template_constant(&mut self, node: &Node, name: &str, value: Value) -> Value {
        if name.is_empty()
            || !self.scope.is_function()
            || !value.expr.is_const()
            || value.ty.is_pointer()
        {
            return value;
        }
        let all =
            self.family.and_then(|it| it.constants.get(&node.id)).cloned().unwrap_or_default();
        let range = all.iter().copied().minmax().into_option().or(value.range);
        let known = self.template_constants.iter().find(|(id, expr, values)| {
            self.output.locals[id.0].name == name && *expr == value.expr && *values == all
        });
        let local = known.map(|it| it.0).unwrap_or_else(|| {
            let local = self.local(name, value.ty.clone(), true);
            self.template_constants.push((local, value.expr, all));
            local
        });
        Value { expr: Expr::Local(local), ty: value.ty, range }
    }

    fn size_or_alignment(&mut self, node: &'a Node) -> Outcome<Value> {
        let ty = match (node.type_in("argType"), node.inner.last()) {
            (Some(name), _) => self.types.resolve(&name, self.scope)?.ty,
            (None, Some(operand)) => self.type_of(operand)?,
            (None, None) => refuse!("cannot read this `{}`", node.name()),
        };
        let ty = ty.without_reference();
        let (size, alignment) = self.types.layout(ty)?;
        match node.name() {
            "sizeof" => {
                let call = Expr::Call("size_of::<{}>".to_owned(), Some(ty.clone()), Vec::new());
                Ok(Value::new(call.cast(&Type::Void, "u64"), Type::U64)
                    .within(size.into(), size.into()))
            }
            "alignof" | "__alignof" => {
                let asked = self.types.alignment_of(node.type_in("argType").as_ref(), ty)?;
                Ok(Value::number(alignment.max(asked).into(), &Type::U64))
            }
            other => refuse!("`{other}` is not supported"),
        }
    }

    pub fn choice(&mut self, condition: Expr, then: Value, otherwise: Value) -> Outcome<Value> {
        let (then, otherwise) = self.unified(then, otherwise)?;
        let range = then.range.zip(otherwise.range).map(|(a, b)| (a.0.min(b.0), a.1.max(b.1)));
        Ok(Value {
            expr: Expr::If(Box::new([condition, then.expr, otherwise.expr])),
            ty: then.ty,
            range,
        })
    }

    /// Evaluates an expression for what it does.
    pub fn effect(&mut self, node: &'a Node, out: &mut Vec<Stmt>) -> Outcome<()> {
        let (whole, node) = (node, node.bare());
        let mut lower = || {
            let branch = |this: &mut Self, node| {
                let mut statements = Vec::new();
                this.effect(node, &mut statements).map(|()| statements)
            };
            match (node.kind.as_str(), node.text("opcode"), &node.inner[..]) {
                _ if self.frees_local(node) || self.deferred.contains(&node.id) => {}
                ("StmtExpr", _, [block]) => self.bare_statement(block, None, out)?,
                ("UnaryOperator", "__extension__", [operand]) => self.effect(operand, out)?,
                ("BinaryOperator", ",", both) => {
                    both.iter().try_for_each(|part| self.effect(part, out))?
                }
                ("BinaryOperator", opcode @ ("&&" | "||"), [first, second]) => {
                    let condition = self.condition(first)?;
                    let condition = if opcode == "&&" { condition } else { condition.negated() };
                    out.push(Stmt::If(condition, branch(self, second)?, Vec::new()));
                }
                ("BinaryOperator" | "CompoundAssignOperator", ..) if node.is_place() => {
                    drop(self.assignment(node, false, out)?)
                }
                ("UnaryOperator", "++" | "--", _) => drop(self.assignment(node, false, out)?),
                ("ConditionalOperator", _, [condition, then, otherwise]) => {
                    out.push(Stmt::If(
                        self.condition(condition)?,
                        branch(self, then)?,
                        branch(self, otherwise)?,
                    ));
                }
                (_, _, [.., operand]) if node.text("castKind") == "ToVoid" => {
                    self.effect(operand, out)?
                }
                _ if self.is_plain_assignment(node) => drop(self.assignment(node, false, out)?),
                _ if is_call(node) => match self.value(node)? {
                    Value { expr: Expr::Block(statements, last), ty: Type::Void, .. } => {
                        out.extend(statements);
                        out.push(Stmt::Expr(*last));
                    }
                    Value { expr, ty, .. }
                        if ty == Type::Void || self.usage_of(&[node]).has_effects() =>
                    {
                        out.push(Stmt::Expr(expr))
                    }
                    Value { expr, .. } => out.push(Stmt::Discard(expr)),
                },
                _ if self.usage_of(&[node]).has_effects() => {
                    out.push(Stmt::Discard(self.value(node)?.expr.anchored()))
                }
                _ => {}
            }
            Ok(())
        };
        lower().map_err(|problem: crate::error::Problem| problem.at(whole))
    }
}

pub fn describe(kind: &str) -> String {
    let known = match kind {
        "CXXNewExpr" | "CXXDeleteExpr" => {
            "`new` and `delete`, other than for one local pointer, are"
        }
        "CUDAKernelCallExpr" => "launching a kernel from a kernel is",
        "StringLiteral" | "PredefinedExpr" => "a string as an array is",
        "CXXStdInitializerListExpr" => "a `std::initializer_list`, other than in a `for`, is",
        _ => return format!("this construct (clang's `{kind}`) is"),
    };
    known.to_owned()
}
