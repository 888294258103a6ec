//! The definitions of the replacements: a generated crate with only the instances that a kernel needs.

use std::collections::BTreeSet;
use std::fmt::Write;

use gpu_math_protocol::build::MathLibrary;
use gpu_math_protocol::paths::DISPATCH;
use gpu_math_protocol::symbol;

use super::operation::{Kind, Operation};
use crate::Policy;
use crate::symbol::last_name;

/// An operation under a policy.
#[derive(Clone, Copy, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct Instance {
    pub operation: Operation,
    pub policy: Policy,
    /// Where it comes from, unless that is our exact library.
    pub library: Option<MathLibrary>,
}

impl Instance {
    pub fn symbol(&self) -> String {
        let Self { operation, policy, library } = self;
        let (operands, _) = operation.kind.signature();
        let (name, float) = (operation.kind.name(), operation.float);
        let library = library.map_or("exact", MathLibrary::name);
        format!("{}{name}.{}.{float}.{policy}.{library}", symbol!(instance), operands[0])
            .replace(", ", ".")
    }

    /// What the macro would expand the operation to, on the operands `x0`, `x1` and so on.
    pub fn expression(&self, operands: &[&str]) -> String {
        let listed = |each: &dyn Fn(usize) -> String| {
            Vec::from_iter((0..operands.len()).map(each)).join(", ")
        };
        match self.operation.kind {
            kind if self.operation.is_narrow() => {
                let source = if let Kind::Cast(_) = kind { ", _" } else { "" };
                let (name, operands) = (kind.method_name(), listed(&|index| format!("x{index}")));
                format!("dispatch::narrow::{name}::<P, _{source}>({operands})")
            }
            Kind::Function(name) => {
                let module = match self.library {
                    None => "math::generic",
                    Some(MathLibrary::Fast) => "dispatch::fast",
                    Some(MathLibrary::Cuda) => "dispatch::libdevice::generic",
                };
                format!("{module}::{name}::<P, F>({})", listed(&|index| format!("x{index}")))
            }
            Kind::Method(name) => {
                let method = match self.library {
                    Some(MathLibrary::Fast) => format!("method::Fast<method::{name}>"),
                    _ => format!("method::{name}"),
                };
                let (count, operands) = (operands.len(), listed(&|it| format!("operand(&x{it})")));
                format!("dispatch::try_method::<P, {method}, _, {count}>([{operands}]).unwrap()")
            }
            Kind::Cast(_) => "dispatch::try_cast::<P, _, F>(&x0).unwrap()".to_owned(),
            Kind::Flush => "ops::flush::<P, F>(x0)".to_owned(),
        }
    }
}

/// A crate that exports each instance under its symbol. It is compiled under the name of our own
/// crate, which it calls `ours`, so that every other stage takes its functions for the dispatch.
pub fn source(instances: &BTreeSet<Instance>) -> String {
    let mut text = format!(
        "#![no_std]\nmod {} {{\n\
         use ours::{{dispatch::{{self, method, operand}}, math, narrow::*, ops, policy::*}};\n",
        last_name(DISPATCH)
    );
    for (number, instance) in instances.iter().enumerate() {
        let (operands, result) = instance.operation.kind.signature();
        let parameters = operands.iter().zip(0..).map(|(ty, index)| format!("x{index}: {ty}"));
        let (parameters, body) =
            (Vec::from_iter(parameters).join(", "), instance.expression(&operands));
        let (policy, float) = (instance.policy.type_name(), instance.operation.float);
        let symbol = instance.symbol();
        let _ = writeln!(
            text,
            "mod instance{number} {{ use super::*; type P = {policy}; type F = {float};\n\
             #[unsafe(export_name = {symbol:?})] pub fn run({parameters}) -> {result} {{ {body} }} }}"
        );
    }
    text + "}\n"
}
