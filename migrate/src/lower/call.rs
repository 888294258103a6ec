//! Calls of functions that have a body.

use super::declaration::declares_shared;
use super::function::Lowering;
use super::operands::Operands;
use super::place::Place;
use super::signature::{Bound, Specialization, passed};
use super::usage::{Access, Call};
use super::value::{Value, describe};
use crate::clang::Node;
use crate::error::{Outcome, Problem, refuse};
use crate::rust::syntax::Expr;
use crate::types::Type;

fn is_mutable_address(value: &Value) -> bool {
    matches!(value.expr, Expr::Unary("&raw mut ", _))
}

impl<'a> Lowering<'_, 'a> {
    pub fn call_value(&mut self, node: &'a Node) -> Outcome<Value> {
        if self.is_plain_assignment(node) {
            let mut before = Vec::new();
            let place = self.assignment(node, true, &mut before)?;
            return Ok(self.load(place)?.map(|expr| expr.after(before)));
        }
        let call = self.call(node);
        let Some(call) = call.filter(|call| !call.callee.name().starts_with("__builtin_")) else {
            return self.clang_builtin(node);
        };
        if call.callee.body().is_none() && self.index.is_builtin(call.callee) {
            return self.builtin(node, &call);
        }
        let place = self.call_place(node, Access::Read)?;
        self.load_result(place)
    }

    /// The function that an expression always stands for in this translation of the current one.
    fn known_function(&self, node: &'a Node) -> Option<&'a Node> {
        let mut name = node.bare();
        while let ("ImplicitCastExpr" | "UnaryOperator", [inner]) =
            (name.kind.as_str(), &name.inner[..])
        {
            name = inner.bare();
        }
        let function = match self.bound.iter().find(|it| Some(it.0) == name.named()) {
            Some((_, function)) => self.index.get(*function),
            None => self.unit.analysis.callee(node).filter(|it| it.1.is_none()).map(|it| it.0),
        };
        function.filter(|it| !super::usage::has_this(it)).map(|it| self.index.definition(it))
    }

    fn call(&self, node: &'a Node) -> Option<Call<'a>> {
        self.unit.analysis.call(node, self.scope).or_else(|| {
            let (callee, arguments) = node.inner.split_first()?;
            Some(Call { callee: self.known_function(callee)?, object: None, arguments })
        })
    }

    /// The parameters that are given a function by name, and keep it.
    fn bound_parameters(&self, call: &Call<'a>) -> Bound {
        // A second copy of the callee would have shared memory of its own.
        let usage = self.unit.analysis.function(call.callee);
        let Some(usage) = usage.filter(|_| !call.callee.contains(&declares_shared)) else {
            return Bound::new();
        };
        let bind = |(parameter, argument): (&Node, &'a Node)| {
            let (ty, it) = (self.types.of(parameter, call.callee).ok()?.ty, usage.of(parameter.id));
            let is_kept = !ty.is_pointer() || it.writes == 0 && !it.escapes;
            let takes_function = ty.pointee()?.ty == Type::Function;
            Some((
                parameter.id,
                self.known_function(argument).filter(|_| is_kept && takes_function)?.id,
            ))
        };
        call.callee.children("ParmVarDecl").zip(call.arguments).filter_map(bind).collect()
    }

    fn load_result(&mut self, place: Place) -> Outcome<Value> {
        if place.ty == Type::Void {
            Ok(Value::new(place.expr, Type::Void))
        } else {
            self.load(place)
        }
    }

    pub fn call_place(&mut self, node: &'a Node, access: Access) -> Outcome<Place> {
        let Some(call) = self.call(node) else {
            refuse!("calls through function pointers are not supported");
        };
        if call.callee.has("CUDAGlobalAttr") {
            refuse!("{} not supported", describe("CUDAKernelCallExpr"));
        }
        if let ("move" | "forward", true, [operand]) =
            (call.callee.name(), self.index.is_builtin(call.callee), call.arguments)
        {
            return self.place(operand, access);
        }
        let wants_place = access != Access::Read || super::usage::is_volatile(node);
        let result = self.invoke_in_order(node, &call, wants_place)?;
        match result.ty {
            Type::Reference(target) => {
                let place = self.dereference(Value::new(result.expr, Type::Pointer(target)))?;
                Ok(Place { is_volatile: super::usage::is_volatile(node), ..place })
            }
            _ => Ok(Place::temporary(result)),
        }
    }

    /// The expression for the argument at `position`, which may be the parameter's default.
    pub fn argument(&self, call: &Call<'a>, position: usize) -> Outcome<&'a Node> {
        let argument = &call.arguments[position];
        if argument.kind != "CXXDefaultArgExpr" || !argument.inner.is_empty() {
            return Ok(argument);
        }
        let declarations = [call.callee].into_iter().chain(self.index.redeclarations(call.callee));
        let mut defaults =
            declarations.filter_map(|it| it.children("ParmVarDecl").nth(position)?.initializer());
        defaults
            .next()
            .ok_or_else(|| Problem::new("cannot find the default value of this argument"))
    }

    /// The result is a reference if the callee returns a pointer for one.
    pub fn invoke(&mut self, call: &Call<'a>, wants_place: bool) -> Outcome<Value> {
        let bound = self.bound_parameters(call);
        // The search for barriers does not follow such a function.
        if bound
            .iter()
            .filter_map(|it| self.unit.analysis.function(self.index.get(it.1)?))
            .any(|it| it.waits_for_block)
        {
            self.require_unsafe("it passes on a function that has a barrier");
        }
        let mut specialization =
            Specialization { returns_place: wants_place, bound, ..Default::default() };
        // The arguments decide what stands for each pointer in this signature.
        let signature = self.unit.signature(call.callee, &specialization)?;
        if call.arguments.len() != signature.parameters.len() + signature.bound.len() {
            refuse!("functions with a variable number of arguments are not supported");
        }
        let mut operands = Operands::default();
        match (signature.this, call.object) {
            (Some(this), Some(object)) => {
                self.pass_object(call, &signature, this, object, &mut operands)?
            }
            (None, Some((object, _))) => operands.before = self.effects_of_finding(object)?,
            _ => {}
        }
        let first = operands.values.len();
        let declarations = passed(call.callee, &signature.bound);
        for (ty, declaration) in signature.parameters.iter().zip(declarations) {
            self.pass_argument(call, &signature, ty, declaration, &mut operands)?;
        }
        let Operands { mut before, values, nodes, pointers, loans, borrows_object } = operands;
        // Rust would not let an argument use what the call has borrowed already.
        let needs_object = |(&argument, value): (&&'a Node, &Value)| {
            let (object, usage) = (self.usage_of(&nodes[..first]), self.usage_of(&[argument]));
            let is_shared =
                |id| usage.of(id).escapes || usage.of(id).count > 0 && is_mutable_address(value);
            self.acts(argument) || object.variables.keys().copied().any(is_shared)
        };
        let is_early = self.check_loans(&loans, &nodes)?
            || borrows_object && nodes.iter().zip(&values).skip(first).any(needs_object);
        let mut arguments = Vec::new();
        for (number, value) in values.into_iter().enumerate() {
            let is_borrowed = number < first
                || matches!(value.ty, Type::Reference(_) | Type::Borrow { .. })
                    && !is_mutable_address(&value);
            let value = if is_early && !is_borrowed {
                self.hold("argument", value, &mut before)
            } else {
                value
            };
            let is_operand = matches!(signature.operator, Some("+" | "-" | "*" | "/"));
            arguments.push(if is_operand { value.expr.anchored() } else { value.expr });
        }
        (specialization.is_checked, specialization.pointers) = (self.is_checked, pointers);
        let (id, signature) = self.unit.function(call.callee, specialization)?;
        self.uses.push(id);
        Ok(Value::new(Expr::Invoke(id, arguments).after(before), signature.result.clone()))
    }
}
