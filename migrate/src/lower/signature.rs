//! How a function takes its parameters in Rust, and what it is called.
//!
//! A C++ reference may alias anything, which a Rust reference may not. So it becomes a raw pointer,
//! unless nothing can change during the call, and a copy means the same.

use itertools::Itertools;

use super::Unit;
use super::cursor::checked_type;
use super::declaration::declares_shared;
use super::usage::{THIS, Use, has_this};
use crate::clang::{Node, NodeId};
use crate::error::{Outcome, refuse};
use crate::rust::syntax::Receiver;
use crate::rust::{argument_names, brief_name};
use crate::types::{Type, split_signature};

/// The largest value that is copied to stand for a reference.
const MAX_COPY_BYTES: u64 = 256;

const OPERATORS: [(&str, &str); 22] = [
    ("+", "add"),
    ("-", "sub"),
    ("*", "mul"),
    ("/", "div"),
    ("%", "rem"),
    ("&", "bitand"),
    ("|", "bitor"),
    ("^", "bitxor"),
    ("<<", "shl"),
    (">>", "shr"),
    ("==", "eq"),
    ("!=", "ne"),
    ("<", "lt"),
    ("<=", "le"),
    (">", "gt"),
    (">=", "ge"),
    ("!", "not"),
    ("=", "assign"),
    ("[]", "index"),
    ("()", "call"),
    ("++", "increment"),
    ("--", "decrement"),
];

pub type Bound = Vec<(NodeId, NodeId)>;

/// What sets apart the Rust functions that one C++ function becomes.
#[derive(Clone, Default, Eq, Hash, PartialEq)]
pub struct Specialization {
    /// One that returns a reference is translated to return the value, or a pointer, or both.
    pub returns_place: bool,
    /// One that is passed functions is translated for each choice of them.
    pub bound: Bound,
    /// One that has pointers is translated for safe kernels, and for the others.
    pub is_checked: bool,
    /// In a safe kernel, the cursor or the reference that stands for each pointer, reference and `this`.
    pub pointers: Vec<(NodeId, Type)>,
}

pub struct Signature {
    /// The record that it is a member of.
    pub owner: Option<NodeId>,
    pub this: Option<This>,
    /// The parameters that always hold one function, each with that. Rust's signature lacks them.
    pub bound: Bound,
    /// Whether it is for a safe kernel, and differs from what it is for the others.
    pub is_checked: bool,
    /// A reference that is left is passed as a pointer.
    pub parameters: Vec<Type>,
    pub result: Type,
    pub returns_place: bool,
    pub name: String,
    pub detail: String,
    pub operator: Option<&'static str>,
}

/// The parameters that Rust's signature has, each with its position in C++.
pub fn passed<'n>(definition: &'n Node, bound: &Bound) -> Vec<(usize, &'n Node)> {
    let all = definition.children("ParmVarDecl").enumerate();
    all.filter(|(_, parameter)| bound.iter().all(|it| it.0 != parameter.id)).collect()
}

#[derive(Clone, Copy)]
pub enum This {
    Receiver(Receiver),
    Pointer { is_const: bool },
    Cursor,
}

impl<'a> Unit<'a> {
    pub(super) fn signature(
        &self,
        definition: &'a Node,
        specialization: &Specialization,
    ) -> Outcome<Signature> {
        let Specialization { returns_place, bound, is_checked, pointers } = specialization.clone();
        let given = |id| pointers.iter().find(|it| it.0 == id).map(|it| &it.1);
        self.index.check(definition)?;
        if definition.body().is_none() {
            refuse!("`{}` is declared, but none of the given files defines it", definition.name());
        }
        let usage = self.analysis.function(definition).expect("no analysis is under way");
        let owner = self.index.scope(definition).filter(|scope| scope.is_record()).map(|it| it.id);
        let owner = owner.filter(|_| definition.is_member_function());
        let (_, is_const) = split_signature(definition.type_text());
        let result = match owner {
            Some(owner) if definition.kind == "CXXConstructorDecl" => Type::Record(owner),
            _ => self.types.result(definition)?.ty,
        };
        let is_small = |ty: &Type| {
            !matches!(ty, Type::Array(..))
                && self.types.layout(ty).is_ok_and(|(size, _)| size <= MAX_COPY_BYTES)
        };
        // A second copy of the function would have shared memory of its own.
        let returns_place = returns_place || definition.contains(&declares_shared);
        let returns_place =
            matches!(&result, Type::Reference(it) if returns_place || !is_small(&it.ty));
        let stays_inside = |it: Use| !(it.escapes || it.is_returned && returns_place);

        let is_kernel = definition.has("CUDAGlobalAttr");
        let mut declared = Vec::new();
        let mut parameters = Vec::new();
        for (_, parameter) in passed(definition, &bound) {
            let ty = self.types.of(parameter, definition)?.ty;
            let is_copy = usage.is_pure()
                && !is_kernel
                && stays_inside(usage.of(parameter.id))
                && is_small(ty.without_reference());
            parameters.push(match &ty {
                _ if let Some(pointer) = given(parameter.id) => pointer.clone(),
                _ if is_copy => ty.without_reference().clone(),
                _ => ty.clone(),
            });
            self.types.layout(&ty).map_err(|problem| problem.at(parameter))?;
            declared.push(brief_name(self.types, &ty));
        }

        let symbol = definition.name().strip_prefix("operator").map(str::trim);
        let operator = OPERATORS.iter().find(|(known, _)| Some(*known) == symbol);
        let this = owner
            .filter(|_| has_this(definition) && definition.kind != "CXXConstructorDecl")
            .map(|owner| {
                let it = usage.of(THIS);
                let is_alone = !usage.reads_memory
                    && !parameters.iter().any(|ty| matches!(ty, Type::Reference(_)));
                match given(THIS) {
                    Some(Type::Borrow { target, .. }) if target.is_const => {
                        This::Receiver(Receiver::Shared)
                    }
                    Some(Type::Borrow { .. }) => This::Receiver(Receiver::Exclusive),
                    Some(_) => This::Cursor,
                    _ if !stays_inside(it) => This::Pointer { is_const },
                    _ if usage.is_pure()
                        && operator.is_some()
                        && is_small(&Type::Record(owner)) =>
                    {
                        This::Receiver(Receiver::Value)
                    }
                    // Threads may each write their own element of one object.
                    _ if it.count > 0
                        && self
                            .types
                            .holds(&Type::Record(owner), &|ty| matches!(ty, Type::Array(..))) =>
                    {
                        This::Pointer { is_const }
                    }
                    _ if usage.is_pure() || it.count == 0 => This::Receiver(Receiver::Shared),
                    _ if is_alone && !usage.writes_memory && !is_const => {
                        This::Receiver(Receiver::Exclusive)
                    }
                    _ => This::Pointer { is_const },
                }
            });
        if let Some(owner) = owner {
            self.types.record(owner)?;
        }

        let assigning = symbol.and_then(|symbol| {
            OPERATORS.iter().find(|(it, _)| symbol.strip_suffix('=') == Some(it))
        });
        let is_unary = parameters.len() + usize::from(this.is_some()) == 1;
        let name = match (definition.kind.as_str(), operator, assigning) {
            ("CXXConstructorDecl", ..) => "new".to_owned(),
            ("CXXConversionDecl", ..) => format!("to_{}", brief_name(self.types, &result)),
            (_, Some(("-", _)), _) if is_unary => "neg".to_owned(),
            (_, Some(("+", _)), _) if is_unary => "plus".to_owned(),
            (_, Some(("*", _)), _) if is_unary => "deref".to_owned(),
            (_, Some((_, name)), _) => (*name).to_owned(),
            (_, _, Some((_, name))) => format!("{name}_assign"),
            _ if self.index.is_builtin(definition) => {
                definition.name().trim_start_matches('_').to_owned()
            }
            _ => definition.name().to_owned(),
        };
        // Rust would find a trait's method of these names first.
        let is_taken =
            this.is_some() && ["min", "max", "clone", "into", "clamp"].contains(&name.as_str());
        let suffix = if returns_place {
            "_ptr"
        } else if is_taken {
            "_"
        } else {
            ""
        };
        let arguments = argument_names(self.types, definition.id);
        let detail = match arguments.is_empty() || symbol.is_some() {
            true => declared.join("_"),
            false => {
                arguments.into_iter().map(|(_, brief)| brief).filter(|it| !it.is_empty()).join("_")
            }
        };
        let functions = bound.iter().filter_map(|it| self.index.get(it.1)).map(Node::name);
        let detail = [&*detail].into_iter().chain(functions).filter(|it| !it.is_empty()).join("_");
        let result = if is_checked { checked_type(self.types, result) } else { result };
        Ok(Signature {
            bound,
            is_checked,
            owner,
            this,
            parameters,
            result: if returns_place { result } else { result.without_reference().clone() },
            returns_place,
            name: name + suffix,
            detail,
            operator: operator.map(|(symbol, _)| *symbol),
        })
    }
}
