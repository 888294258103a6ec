//! The locals that stand for a function's parameters, and which of a kernel's pointers are slices.

use std::collections::HashSet;

use super::function::{Binding, Lowering};
use super::signature::{Signature, Specialization, This, passed};
use super::usage::{THIS, is_reference};
use super::{Unit, signs};
use crate::clang::Node;
use crate::error::{Outcome, Problem};
use crate::rust::is_plain;
use crate::rust::syntax::{Form, LocalId, Receiver, Stmt};
use crate::types::Type;

impl<'a> Unit<'a> {
    /// Notes the parameters that may get a negative index, and gives one place where that is so.
    /// A parameter has one form in all the instances of a template.
    pub(super) fn find_halos(&mut self, kernels: &[&'a Node]) -> Option<Problem> {
        let wanted = kernels.iter().filter(|it| it.is_function() && !self.options.no_halos);
        let found: Vec<_> =
            wanted.flat_map(|it| signs::negatively_indexed(&self.analysis, it)).collect();
        let names: HashSet<_> =
            found.iter().filter_map(|it| self.index.get(it.0)).map(Node::name).collect();
        let parameters = kernels.iter().flat_map(|it| it.children("ParmVarDecl"));
        self.halos.extend(parameters.filter(|it| names.contains(it.name())).map(|it| it.id));
        let position =
            found.iter().map(|it| it.1).min_by_key(|it| it.map(|it| (it.file, it.offset)))?;
        let reason =
            "an index may be negative, and C++ cannot say where its buffer starts".to_owned();
        Some(Problem { position, reason })
    }

    /// Whether a pointer may alias another depends on their types.
    pub(super) fn find_unsliced(&mut self, kernels: &[&'a Node]) {
        let mut names = HashSet::new();
        for &kernel in kernels.iter().filter(|it| kernels.len() > 1 && it.is_function()) {
            let Ok(signature) = self.signature(kernel, &Specialization::default()) else {
                continue;
            };
            let mut lowering = Lowering::new(self, kernel);
            lowering.usage =
                lowering.unit.analysis.function(kernel).expect("no analysis is under way");
            let parameters = kernel.children("ParmVarDecl").zip(&signature.parameters);
            let others = parameters.filter(|(it, ty)| {
                lowering.usage.of(it.id).count > 0 && !lowering.is_slice(it, ty, &signature)
            });
            names.extend(others.map(|it| it.0.name()));
        }
        let parameters = kernels.iter().flat_map(|it| it.children("ParmVarDecl"));
        self.unsliced.extend(parameters.filter(|it| names.contains(it.name())).map(|it| it.id));
    }
}

impl Lowering<'_, '_> {
    pub fn declare_parameters(
        &mut self,
        signature: &Signature,
        out: &mut Vec<Stmt>,
    ) -> Outcome<()> {
        if let (Some(this), Some(owner)) = (signature.this, signature.owner) {
            let (ty, bind): (_, fn(LocalId) -> Binding) = match this {
                This::Pointer { is_const } => {
                    (Type::Record(owner).pointer(is_const), Binding::Pointer)
                }
                This::Cursor => (Type::Cursor(Type::Record(owner).into()), Binding::Pointer),
                This::Receiver(Receiver::Value) => {
                    (Type::Record(owner), |id| Binding::Direct(id, None))
                }
                This::Receiver(_) => (Type::Record(owner), Binding::Borrowed),
            };
            let local = self.local("this", ty, false);
            self.output.parameters.push(local);
            self.output.receiver =
                if let This::Receiver(receiver) = this { Some(receiver) } else { None };
            self.bindings.push((THIS, bind(local)));
        }
        let declarations: Vec<_> =
            passed(self.scope, &self.bound).into_iter().map(|it| it.1).collect();
        for (declaration, ty) in declarations.iter().zip(&signature.parameters) {
            let is_repeated =
                declarations.iter().filter(|it| it.name() == declaration.name()).count() > 1;
            let name = if declaration.name().is_empty() { "_unused" } else { declaration.name() };
            let is_generated = is_repeated || declaration.name().is_empty();
            let (local, binding) = match ty {
                Type::Reference(target) => {
                    let local = self.local(name, Type::Pointer(target.clone()), is_generated);
                    (local, Binding::Pointer(local))
                }
                _ if is_reference(declaration) && ty.is_checked_pointer() => {
                    let local = self.local(name, ty.clone(), is_generated);
                    (local, Binding::Pointer(local))
                }
                _ => {
                    let local = self.local(name, ty.clone(), is_generated);
                    (local, Binding::Direct(local, None))
                }
            };
            self.output.parameters.push(local);
            self.bindings.push((declaration.id, binding));
            let has_halo = self.unit.halos.contains(&declaration.id);
            let may_be_slice = !has_halo && !self.unit.unsliced.contains(&declaration.id);
            let is_slice =
                self.output.is_kernel && may_be_slice && self.is_slice(declaration, ty, signature);
            if is_slice {
                self.output.locals[local.0].form = Form::Slice;
            } else if self.output.is_kernel && self.is_checked {
                self.checked_parameter(declaration, local, has_halo, out)
                    .map_err(|it| it.at(declaration))?;
            }
        }
        Ok(())
    }

    /// A slice promises that nothing writes to it while the kernel runs. That holds if the pointer
    /// is `__restrict__`, or if no pointer that could be written to has a number type in common.
    fn is_slice(&self, parameter: &Node, ty: &Type, signature: &Signature) -> bool {
        let it = self.usage.of(parameter.id);
        let Some(element) = ty.pointee().map(|target| &target.ty) else { return false };
        if it.count == 0 && !self.is_checked
            || it.count != it.indexed_reads
            || !is_plain(self.types, element)
        {
            return false;
        }
        let overlaps = |a: &Type, b: &Type| match (a, b) {
            (Type::Int(int), _) | (_, Type::Int(int)) if int.bits == 8 => true,
            (Type::Int(a), Type::Int(b)) => a.bits == b.bits,
            _ => a == b,
        };
        let may_alias = |(other, ty): (&Node, &Type)| {
            let other = self.usage.of(other.id);
            let shares_number = |target: &Type| {
                !is_plain(self.types, target)
                    || self.types.holds(target, &|a| {
                        a.is_scalar() && self.types.holds(element, &|b| overlaps(a, b))
                    })
            };
            let leads_on = ty.pointee().is_some_and(|target| self.types.holds_pointer(&target.ty));
            (other.count != other.indexed_reads || other.count > 0 && leads_on)
                && self.types.holds(ty, &|part| {
                    part.pointee().is_some_and(|target| shares_number(&target.ty))
                })
        };
        let parameters = || self.scope.children("ParmVarDecl").zip(&signature.parameters);
        let is_disguised = || {
            self.scope
                .contains(&|node| matches!(node.text("castKind"), "BitCast" | "IntegralToPointer"))
        };
        let is_idle = it.count == 0;
        !parameter.type_text().contains("volatile")
            && (!is_idle || ty.pointee().is_some_and(|target| target.is_const))
            && (is_idle
                || self.is_restrict(parameter)
                || !parameters().any(may_alias)
                    && !self.usage.has_global_pointer
                    && !is_disguised())
    }

    pub fn is_restrict(&self, parameter: &Node) -> bool {
        let text = parameter.type_text();
        (self.unit.options.restrict || text.ends_with("restrict")) && !text.contains("volatile")
    }
}
