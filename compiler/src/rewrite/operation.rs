//! The operations of ours that can stand for plain ones. They are the rows of the tables that drive
//! the macro, with the casts and the flush of a comparison's operands.

use gpu_math_intrinsics::dispatch::{METHODS, MethodInfo, Origin, Treatment};
use gpu_math_intrinsics::math::{FunctionInfo, Guarantee};
use gpu_math_protocol::build::MathLibrary;

use crate::Policy;
use crate::llvm::{Type, TypeKind};

#[derive(Clone, Copy, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub enum Kind {
    /// A function of `math::generic`.
    Function(&'static str),
    /// A method or an operator that is no such function.
    Method(&'static str),
    /// A cast from this type.
    Cast(&'static str),
    /// What ftz does to each operand of a comparison.
    Flush,
}

#[derive(Clone, Copy, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct Operation {
    pub kind: Kind,
    /// The name of its type, such as `f32` or `bf16`. That of a cast is its result.
    pub float: &'static str,
}

/// The functions that LLVM or the `libm` crate names otherwise than C does.
const ALIASES: [(&str, &str); 7] = [
    ("roundeven", "rint"),
    ("minnum", "fmin"),
    ("maxnum", "fmax"),
    ("minimumnum", "fmin"),
    ("maximumnum", "fmax"),
    ("fminimum_num", "fmin"),
    ("fmaximum_num", "fmax"),
];

pub fn method(name: &str) -> Option<&'static MethodInfo> {
    METHODS.iter().find(|info| info.name == name && info.origin != Origin::FloatExt)
}

/// The function that C, LLVM or `libm` calls so, in either width.
pub fn function(name: &str) -> Option<&'static FunctionInfo> {
    let is_meant = |(alias, _): &&(&str, &str)| matches!(name.strip_prefix(alias), Some("" | "f"));
    FunctionInfo::named(ALIASES.iter().find(is_meant).map_or(name, |(_, ours)| ours))
}

impl Kind {
    pub fn of_method(info: &'static MethodInfo) -> Self {
        info.function.map_or(Self::Method(info.name), Self::Function)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Function(name) | Self::Method(name) => name,
            Self::Cast(_) => "cast",
            Self::Flush => "flush",
        }
    }

    /// Its name as a method, where that is not C's.
    pub fn method_name(self) -> &'static str {
        self.as_method().map_or(self.name(), |info| info.name)
    }

    fn as_function(self) -> Option<&'static FunctionInfo> {
        if let Self::Function(name) = self { function(name) } else { None }
    }

    fn as_method(self) -> Option<&'static MethodInfo> {
        METHODS.iter().find(|info| Self::of_method(info) == self)
    }

    /// The types of its operands and of its result, with `F` for the float.
    pub fn signature(self) -> (Vec<&'static str>, &'static str) {
        match (self, self.as_function(), self.as_method()) {
            (_, Some(info), _) => (info.parameters.to_vec(), info.result),
            (_, _, Some(info)) => (info.operands.to_vec(), info.result),
            (Self::Cast(source), ..) => (vec![source], "F"),
            _ => (vec!["F"], "F"),
        }
    }

    /// Whether math libraries differ in its result, even to nearest.
    pub fn is_approximated(self) -> bool {
        self.as_function().is_some_and(|info| info.in_single.differs_between_libraries())
    }

    /// Whether the macro replaces it under every policy, since Rust's own result is not portable.
    pub fn is_always_replaced(self) -> bool {
        self.is_approximated()
            || self.as_method().is_some_and(|info| info.treatment == Treatment::Library)
    }

    /// Whether no rounding mode changes its result.
    pub fn is_exact(self) -> bool {
        match (self.as_function(), self.as_method()) {
            (Some(info), _) => info.in_single == Guarantee::Exact,
            (_, Some(info)) => matches!(info.treatment, Treatment::Exact | Treatment::Untouched),
            _ => matches!(self, Self::Cast("f32") | Self::Flush),
        }
    }

    pub fn has_form_in(self, library: MathLibrary) -> bool {
        match (library, self.as_function()) {
            (MathLibrary::Fast, Some(info)) => info.fast.is_some(),
            (MathLibrary::Fast, None) => self.as_method().is_some_and(|info| info.has_fast_form),
            (MathLibrary::Cuda, info) => info.is_some_and(FunctionInfo::has_cuda_form),
        }
    }
}

impl Operation {
    /// `kind` in the width for which it has this signature, lane by lane. An operand may be lent.
    pub fn with_signature(kind: Kind, signature: Type) -> Option<Self> {
        let (operands, result) = kind.signature();
        let parts = signature.parts();
        let fits = |operation: &Self| {
            let is_operand = |(name, ty): (&&str, &Type)| {
                operation.is_type(name, ty.lane()) || *name == "F" && ty.kind() == TypeKind::Pointer
            };
            operands.len() + 1 == parts.len()
                && operation.is_type(result, parts[0].lane())
                && operands.iter().zip(&parts[1..]).all(is_operand)
        };
        ["f32", "f64"].map(|float| Self { kind, float }).into_iter().find(fits)
    }

    fn is_type(self, name: &str, ty: Type) -> bool {
        if let Some(fields) = name.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
            let (names, parts) = (Vec::from_iter(fields.split(", ")), ty.parts());
            return names.len() == parts.len()
                && names.iter().zip(parts).all(|(name, part)| self.is_type(name, part));
        }
        let name = if name == "F" { self.float } else { name };
        match ty.kind() {
            TypeKind::F32 => name == "f32",
            TypeKind::F64 => name == "f64",
            TypeKind::Integer(1) => name == "bool",
            TypeKind::Integer(bits) => name.strip_prefix(['i', 'u']) == Some(&bits.to_string()),
            _ => false,
        }
    }

    pub fn is_narrow(self) -> bool {
        !matches!(self.float, "f32" | "f64")
    }

    /// Whether its result under `policy` may differ from plain Rust's.
    pub fn is_changed_by(self, policy: Policy) -> bool {
        // Only a narrow operation that rounds is plain, and none flushes.
        if self.is_narrow() {
            return policy.is_directed();
        }
        let may_flush = match self.kind {
            Kind::Cast(source) => source.starts_with('f'),
            _ => self.float == "f32",
        };
        // `fract` is exact, but std subtracts, which gives a zero the sign of the mode.
        let is_rounded = |info: &MethodInfo| info.treatment == Treatment::Rounded;
        let rounds = !self.kind.is_exact() || self.kind.as_method().is_some_and(is_rounded);
        rounds && policy.is_directed() || may_flush && policy.flushes
    }
}
