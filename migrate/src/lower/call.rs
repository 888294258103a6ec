//! Calls of functions that have a body.

use super::declaration::declares_shared;
use super::function::Lowering;
use super::place::{Place, Storage};
use super::signature::{Bound, This, passed};
use super::usage::{Access, Call, THIS, Use};
use super::value::{Value, describe};
use crate::clang::Node;
use crate::error::{Outcome, Problem, refuse};
use crate::rust::syntax::{Expr, Receiver};
use crate::types::Type;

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
        let result = self.invoke(&call, wants_place)?;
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
        let (id, signature) =
            self.unit.function(call.callee, wants_place, bound, self.is_checked)?;
        let usage = self.unit.analysis.function(call.callee).expect("no analysis is under way");
        self.uses.push(id);
        if call.arguments.len() != signature.parameters.len() + signature.bound.len() {
            refuse!("functions with a variable number of arguments are not supported");
        }
        let access = |it: Use| match () {
            _ if it.escapes || it.is_returned && signature.returns_place => Access::Escape,
            _ if it.writes > 0 => Access::Write,
            // The pointer must still be to the object itself, which the callee may change by another name.
            _ => Access::Return,
        };
        let (mut before, mut arguments) = (Vec::new(), Vec::new());
        let mut borrows = false;
        match (signature.this, call.object) {
            (Some(this), Some((object, is_pointer))) => {
                let access = match this {
                    This::Receiver(Receiver::Value | Receiver::Shared) => Access::Read,
                    _ => access(usage.of(THIS)),
                };
                let object = if is_pointer {
                    self.pointee(object, access)?
                } else {
                    self.place(object, access)?
                };
                arguments.push(match this {
                    This::Pointer { is_const } => self.reference(object, is_const)?,
                    This::Receiver(receiver) => {
                        borrows =
                            receiver != Receiver::Value || object.storage != Storage::Temporary;
                        if receiver == Receiver::Exclusive {
                            self.mark_mutable(&object);
                        }
                        object.expr
                    }
                });
            }
            (_, Some((object, _))) if self.acts(object) => self.effect(object, &mut before)?,
            _ => {}
        }
        // Rust would not let an argument change the receiver that the call has borrowed already.
        let is_early = borrows && call.arguments.iter().any(|argument| self.acts(argument));
        let declarations = passed(call.callee, &signature.bound);
        for (ty, (position, declaration)) in signature.parameters.iter().zip(declarations) {
            let argument = self.argument(call, position)?;
            // A copy that stands for a reference must not be taken before a later argument changes it.
            let is_copy =
                super::usage::is_reference(declaration) && !matches!(ty, Type::Reference(_));
            let is_temporary = argument.bare().kind == "MaterializeTemporaryExpr";
            let is_stale = is_copy
                && !is_temporary
                && call.arguments[position + 1..].iter().any(|later| {
                    let (read, later) = (self.usage_of(&[argument]), self.usage_of(&[later]));
                    later.writes_memory && read.reads_memory
                        || read.variables.keys().any(|it| later.of(*it).writes > 0)
                });
            if is_stale {
                refuse!(
                    "an argument that changes an earlier one, passed by reference, is not supported"
                );
            }
            let expr = match ty {
                Type::Reference(target) => {
                    let place = self.place(argument, access(usage.of(declaration.id)))?;
                    if place.ty != target.ty && !(place.ty.is_pointer() && target.ty.is_pointer()) {
                        self.types.layout(&target.ty)?;
                        refuse!("cannot tell the type of this argument");
                    }
                    self.reference(place, target.is_const)?
                }
                _ => self.value_as(argument, ty)?,
            };
            let is_held = is_early && !matches!(ty, Type::Reference(_));
            let expr = if is_held {
                self.hold("argument", Value::new(expr, ty.clone()), &mut before).expr
            } else {
                expr
            };
            arguments.push(if matches!(signature.operator, Some("+" | "-" | "*" | "/")) {
                expr.anchored()
            } else {
                expr
            });
        }
        Ok(Value::new(Expr::Invoke(id, arguments).after(before), signature.result.clone()))
    }

    /// The pointer that stands for a reference to `place`.
    pub fn reference(&mut self, place: Place, is_const: bool) -> Outcome<Expr> {
        let ty = place.ty.clone().pointer(is_const);
        let is_const = place.is_const || is_const && place.storage != Storage::Pointee;
        let pointer = self.address(Place { is_const, ..place })?;
        self.coerce(pointer, &ty)
    }
}
