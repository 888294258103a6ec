//! Runs a `constexpr` function that chooses another function by its integer arguments. clang's tree
//! has no value for such a call.

use super::usage::{Analysis, is_call};
use crate::clang::{Node, NodeId};
use crate::types::{Type, integer};

/// How many calls and constants deep a value is followed.
const MAX_DEPTH: usize = 32;

#[derive(Clone, Copy)]
enum Known<'a> {
    Integer(i128),
    Function(&'a Node),
}

/// How a statement ends.
enum Flow<'a> {
    Next,
    Break,
    Return(Known<'a>),
}

/// One call. Each method gives `None` for code that it cannot follow.
struct Frame<'f, 'a> {
    analysis: &'f Analysis<'a>,
    function: &'a Node,
    arguments: Vec<(NodeId, Known<'a>)>,
    depth: usize,
}

impl<'a> Analysis<'a> {
    /// The function that `value`, which initialises `variable`, evaluates to.
    pub fn chosen_function(&self, value: &'a Node, variable: &'a Node) -> Option<&'a Node> {
        let frame = Frame { analysis: self, function: variable, arguments: Vec::new(), depth: 0 };
        if let Known::Function(function) = frame.value(value)? { Some(function) } else { None }
    }
}

impl<'a> Frame<'_, 'a> {
    fn enter(&self, function: &'a Node, arguments: Vec<(NodeId, Known<'a>)>) -> Option<Self> {
        (self.depth < MAX_DEPTH).then_some(Self {
            function,
            arguments,
            depth: self.depth + 1,
            ..*self
        })
    }

    fn number(&self, node: &'a Node) -> Option<i128> {
        if let Known::Integer(value) = self.value(node)? { Some(value) } else { None }
    }

    fn value(&self, node: &'a Node) -> Option<Known<'a>> {
        let number = match (node.kind.as_str(), node.text("opcode"), &node.inner[..]) {
            ("ConstantExpr" | "IntegerLiteral" | "CXXBoolLiteralExpr", ..)
                if let Some(value) = integer(node) =>
            {
                value
            }
            ("DeclRefExpr", ..) => return self.named(node.named()?),
            ("ConditionalOperator", _, [condition, then, otherwise]) => {
                return self.value(if self.number(condition)? != 0 { then } else { otherwise });
            }
            ("UnaryOperator", "!", [operand]) => (self.number(operand)? == 0).into(),
            ("BinaryOperator", opcode, [left, right]) => {
                let (a, b) = (self.number(left)?, self.number(right)?);
                let truths = [
                    ("==", a == b),
                    ("!=", a != b),
                    ("<", a < b),
                    ("<=", a <= b),
                    (">", a > b),
                    (">=", a >= b),
                ];
                let logic = [("&&", a != 0 && b != 0), ("||", a != 0 || b != 0)];
                truths.into_iter().chain(logic).find(|it| it.0 == opcode)?.1.into()
            }
            (_, _, [.., operand]) if node.text("castKind").starts_with("Integral") => {
                match self.analysis.types.of(node, self.function).ok()?.ty {
                    Type::Int(int) => int.wrap(self.number(operand)?),
                    Type::Bool => (self.number(operand)? != 0).into(),
                    _ => return None,
                }
            }
            (
                "ImplicitCastExpr" | "ParenExpr" | "ConstantExpr" | "SubstNonTypeTemplateParmExpr",
                _,
                [.., inner],
            )
            | ("UnaryOperator", "&", [inner]) => return self.value(inner),
            _ if is_call(node) => return self.call(node),
            _ => return None,
        };
        Some(Known::Integer(number))
    }

    fn named(&self, id: NodeId) -> Option<Known<'a>> {
        if let Some((_, value)) = self.arguments.iter().find(|it| it.0 == id) {
            return Some(*value);
        }
        let types = self.analysis.types;
        match types.index.get(id)? {
            function if function.is_function() => Some(Known::Function(function)),
            it if it.kind == "EnumConstantDecl" => types.enumerator(it).map(Known::Integer),
            it if it.is_variable() && types.of(it, it).ok()?.is_const => {
                self.enter(it, self.arguments.clone())?.value(it.initializer()?)
            }
            _ => None,
        }
    }

    fn call(&self, node: &'a Node) -> Option<Known<'a>> {
        let [callee, arguments @ ..] = &node.inner[..] else { return None };
        let Known::Function(callee) = self.value(callee)? else { return None };
        let callee = self.analysis.types.index.definition(callee);
        let pairs = callee.children("ParmVarDecl").zip(arguments);
        let arguments = pairs.map(|(it, argument)| Some((it.id, self.value(argument)?)));
        match self.enter(callee, arguments.collect::<Option<_>>()?)?.run(callee.body()?)? {
            Flow::Return(value) => Some(value),
            _ => None,
        }
    }

    fn run_all(&self, statements: &'a [Node]) -> Option<Flow<'a>> {
        let mut flows = statements.iter().map(|it| self.run(it));
        flows.find(|it| !matches!(it, Some(Flow::Next))).unwrap_or(Some(Flow::Next))
    }

    fn run(&self, statement: &'a Node) -> Option<Flow<'a>> {
        if statement.flag("hasInit") || statement.flag("hasVar") {
            return None;
        }
        match (statement.kind.as_str(), &statement.inner[..]) {
            ("NullStmt", _) => Some(Flow::Next),
            ("BreakStmt", _) => Some(Flow::Break),
            ("ReturnStmt", [value]) => self.value(value).map(Flow::Return),
            ("CompoundStmt", statements) => self.run_all(statements),
            ("CaseStmt" | "DefaultStmt", [.., labelled]) => self.run(labelled),
            ("IfStmt", [condition, then, otherwise @ ..]) => match self.number(condition)? {
                0 => self.run_all(otherwise),
                _ => self.run(then),
            },
            ("SwitchStmt", [value, body]) => {
                let value = self.number(value)?;
                let is_label = |it: &&Node| matches!(it.kind.as_str(), "CaseStmt" | "DefaultStmt");
                let start = |is_wanted: &dyn Fn(&Node) -> bool| {
                    body.inner.iter().position(|it| {
                        std::iter::successors(Some(it), |it| it.inner.last())
                            .take_while(is_label)
                            .any(is_wanted)
                    })
                };
                if body.contains(&|it| it.flag("isGNURange")) {
                    return None;
                }
                let case =
                    start(&|it| it.kind == "CaseStmt" && integer(&it.inner[0]) == Some(value));
                let start = case.or_else(|| start(&|it| it.kind == "DefaultStmt"));
                match self.run_all(&body.inner[start.unwrap_or(body.inner.len())..])? {
                    Flow::Break => Some(Flow::Next),
                    flow => Some(flow),
                }
            }
            _ => None,
        }
    }
}
