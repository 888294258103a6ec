//! Integer formulas that macros repeat, such as the index of a cell in a grid. Each becomes a closure at
//! the top of its function. It captures the parameters that never change, and is passed all else.

use std::collections::HashMap;
use std::rc::Rc;

use itertools::Itertools;

use super::family::span;
use super::function::{Binding, Lowering};
use super::usage::{is_call, is_volatile};
use super::value::Value;
use crate::clang::{Location, Node, NodeId};
use crate::error::Outcome;
use crate::rust::syntax::{Expr, LocalId, Stmt};
use crate::source::Macro;
use crate::types::Type;

const LEAST_OPERATORS: usize = 4;
const LEAST_USES: usize = 3;
/// Each always evaluates its operands, as a call does its arguments.
const OPERATORS: [&str; 11] = ["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "~"];

/// One use of a formula.
#[derive(Default)]
struct Formula<'a> {
    /// What all its uses have in common.
    key: String,
    operators: usize,
    /// For each argument, the places where the formula has it.
    arguments: Vec<Vec<&'a Node>>,
}

/// The formulas of one function.
#[derive(Default)]
pub struct Formulas<'a> {
    uses: HashMap<NodeId, Rc<Formula<'a>>>,
    closures: HashMap<String, LocalId>,
    /// The parameter that stands for each argument, while a closure is being written.
    parameters: HashMap<NodeId, LocalId>,
    pub definitions: Vec<Stmt>,
}

/// The place that `node` itself reads, without its parentheses.
fn read_place(node: &Node) -> Option<&Node> {
    node.inner.first().filter(|_| node.text("castKind") == "LValueToRValue").map(Node::bare)
}

impl<'a> Lowering<'_, 'a> {
    fn macro_around(&self, location: Option<Location>) -> Option<Macro> {
        let Location { spelled, .. } = location.filter(|it| it.used != it.spelled)?;
        let file = Some(self.index.sources.file(spelled.file)).filter(|it| !it.is_builtin)?;
        file.macro_at(spelled.offset)
    }

    fn is_from_macro(&self, node: &Node) -> bool {
        self.macro_around(node.begin).or_else(|| self.macro_around(node.end)).is_some()
    }

    /// The parameters must have their bindings.
    pub fn find_formulas(&mut self) {
        let (mut found, mut pending) = (Vec::new(), Vec::from_iter(self.scope.body()));
        while let Some(node) = pending.pop() {
            let mut formula = Formula::default();
            let is_candidate =
                matches!(&*node.kind, "ParenExpr" | "BinaryOperator") && self.is_from_macro(node);
            if is_candidate && self.read_formula(node, &mut formula).is_some() {
                found.extend((formula.operators >= LEAST_OPERATORS).then_some((node.id, formula)));
            } else if node.kind != "LambdaExpr" {
                pending.extend(&node.inner);
            }
        }
        let counts = found.iter().map(|it| it.1.key.clone()).counts();
        let repeated = found.into_iter().filter(|it| counts[&it.1.key] >= LEAST_USES);
        self.formulas.uses = repeated.map(|(id, formula)| (id, formula.into())).collect();
    }

    fn read_formula(&self, node: &'a Node, formula: &mut Formula<'a>) -> Option<()> {
        let int = self.type_of(node).ok()?.int().filter(|_| !node.is_place())?;
        if node.kind == "ParenExpr" {
            return self.read_formula(node.inner.first()?, formula);
        }
        let (opcode, cast) = (node.text("opcode"), node.text("castKind"));
        let place = read_place(node);
        formula.key += &format!("{}(", int.name());
        match (&*node.kind, place) {
            _ if !self.is_from_macro(place.unwrap_or(node)) => self.add_argument(node, formula)?,
            (_, Some(place)) if self.is_fixed(place) => {
                formula.key +=
                    &format!("{:?}{}", place.inner.first().unwrap_or(place).named(), place.name())
            }
            (_, Some(place)) if place.kind == "DeclRefExpr" => self.add_argument(node, formula)?,
            ("IntegerLiteral", _) => formula.key += node.text("value"),
            ("DeclRefExpr", _) => formula.key += &format!("{:?}", node.named()),
            _ if OPERATORS.contains(&opcode) || matches!(cast, "IntegralCast" | "NoOp") => {
                formula.key += opcode;
                formula.operators += usize::from(!opcode.is_empty());
                node.inner.iter().try_for_each(|it| self.read_formula(it, formula))?
            }
            _ => self.add_argument(node, formula)?,
        }
        formula.key.push(')');
        Some(())
    }

    /// Whether `place` has one value throughout the function.
    fn is_fixed(&self, place: &Node) -> bool {
        let is_parameter = |id| {
            let it = self.usage.of(id);
            matches!(self.binding(id), Some(Binding::Direct(..))) && it.writes == 0 && !it.escapes
        };
        let is_constant = |id| {
            let variable = self
                .index
                .get(id)
                .filter(|it| !self.index.scope(it).is_some_and(Node::is_function));
            variable.is_some_and(|it| {
                it.flag("constexpr") || self.types.of(it, it).is_ok_and(|it| it.is_const)
            })
        };
        !is_volatile(place)
            && match &place.inner[..] {
                [base] => self.thread_index(base, place.name()).is_some(),
                _ => place.named().is_some_and(|id| is_parameter(id) || is_constant(id)),
            }
    }

    fn add_argument(&self, node: &'a Node, formula: &mut Formula<'a>) -> Option<()> {
        let usage = self.usage_of(&[node]);
        if usage.has_effects() || usage.is_volatile || node.contains(&is_call) {
            return None;
        }
        // A variable that the macro names is one argument, and so is the text that it is given.
        let identity = |node: &Node| {
            let (node, mut parts) = (read_place(node).unwrap_or(node), Vec::new());
            let is_named = node.kind == "DeclRefExpr" && self.is_from_macro(node);
            node.walk(&mut |it| {
                let words = [it.text("opcode"), it.text("value"), it.name(), it.type_text()];
                parts.push(((!is_named).then(|| span(it)), words.map(str::to_owned), it.named()))
            });
            // Two `sizeof(T)` look alike even if a macro gives each another `T`.
            (!node.contains(&|it| it.kind == "UnaryExprOrTypeTraitExpr")).then_some(parts)
        };
        let own = identity(node);
        let is_same = |other: &Node| {
            own.is_some() && other.type_text() == node.type_text() && identity(other) == own
        };
        let number = formula.arguments.iter().position(|it| is_same(it[0])).unwrap_or_else(|| {
            formula.arguments.push(Vec::new());
            formula.arguments.len() - 1
        });
        formula.arguments[number].push(node);
        formula.key += &format!("#{number}");
        Some(())
    }

    /// A call of a closure, if `node` is a use of a formula. Within that closure, a parameter for an argument.
    pub fn formula(&mut self, node: &'a Node) -> Outcome<Option<Value>> {
        if let Some(&parameter) = self.formulas.parameters.get(&node.id) {
            return Ok(Some(Value::new(Expr::Local(parameter), self.type_of(node)?)));
        }
        let Some(formula) = self.formulas.uses.get(&node.id).cloned() else { return Ok(None) };
        let whole = self.aside(node)?;
        if whole.constant().is_some() {
            return Ok(None);
        }
        let closure = match self.formulas.closures.get(&formula.key) {
            Some(known) => *known,
            None => self.define_formula(node, &formula)?,
        };
        let arguments = formula.arguments.iter().map(|it| Ok(self.value(it[0])?.expr));
        Ok(Some(Value { expr: Expr::Apply(closure, arguments.collect::<Outcome<_>>()?), ..whole }))
    }

    fn define_formula(&mut self, node: &'a Node, formula: &Formula<'a>) -> Outcome<LocalId> {
        let mut parameters = Vec::new();
        for (places, letter) in formula.arguments.iter().zip(('a'..='z').cycle()) {
            let variable = read_place(places[0]).and_then(|it| it.link("referencedDecl"));
            let name = variable.map_or(letter.into(), |it| it.name().to_owned());
            let parameter = self.local(&name, self.type_of(places[0])?, true);
            self.formulas.parameters.extend(places.iter().map(|it| (it.id, parameter)));
            parameters.push(parameter);
        }
        let body = self.unnamed_value(node);
        self.formulas.parameters.clear();
        let name = self.formula_name(node);
        let closure = self.local(&name, Type::Function, true);
        self.formulas
            .definitions
            .push(Stmt::Let(closure, Expr::Closure(parameters, body?.expr.anchored().into())));
        self.formulas.closures.insert(formula.key.clone(), closure);
        Ok(closure)
    }

    /// The name of the macro that `node` is the whole of. A part of a macro is mostly an index.
    fn formula_name(&self, node: &Node) -> String {
        let ends = [node.begin, node.end].into_iter().filter_map(|it| self.macro_around(it));
        let around = ends.max_by_key(|it| it.has_parameters).expect("it is from a macro");
        let is_whole = node.begin.zip(node.end).is_some_and(|(begin, end)| {
            around.body == (begin.spelled.offset..end.spelled.offset + end.spelled.length)
        });
        around.name.to_lowercase() + if is_whole { "" } else { "_index" }
    }
}
