//! Plain float operations, and the policies that each one breaks.

use super::Policy;
use crate::llvm::{Opcode, Type, TypeKind, Value};
use crate::lower::is_platform_math;
use crate::symbol::is_rust;

const MARKER: &str = "gpu_math.plain|";
const COMPARISON: &str = "comparison";

/// Functions whose result needs no rounding, as LLVM and the `Float` trait name them.
const EXACT: [&str; 19] = [
    "floor",
    "ceil",
    "trunc",
    "round",
    "roundeven",
    "rint",
    "nearbyint",
    "minnum",
    "maxnum",
    "minimum",
    "maximum",
    "minimumnum",
    "maximumnum",
    "round_ties_even",
    "abs",
    "clamp",
    "min",
    "max",
    "fract",
];

/// Methods of `Float` that treat a subnormal as they do a zero.
const UNAFFECTED: [&str; 4] = ["is_finite", "is_infinite", "is_nan", "signum"];

#[derive(Clone)]
pub struct Plain {
    /// Such as "`*`" or "cast".
    pub what: String,
    pub is_single: bool,
    rounds: bool,
    may_flush: bool,
}

fn is_float(kind: TypeKind) -> bool {
    matches!(kind, TypeKind::F32 | TypeKind::F64)
}

pub fn has_floats(ty: Type) -> bool {
    ty.holds(is_float)
}

impl Plain {
    fn new(what: &str, types: &[Type], rounds: bool) -> Self {
        let is_single = types.iter().any(|ty| ty.holds(|kind| kind == TypeKind::F32));
        Self { what: what.to_owned(), is_single, rounds, may_flush: is_single }
    }

    pub fn of_function(name: &str, signature: Type) -> Self {
        let plain = Self::new(&format!("`{name}`"), &[signature], !EXACT.contains(&name));
        if UNAFFECTED.contains(&name) {
            Self { rounds: false, may_flush: false, ..plain }
        } else {
            plain
        }
    }

    /// Changing a sign, copying bits and truncating to an integer are the same under every policy.
    pub fn of(instruction: Value) -> Option<Self> {
        let types = || [instruction.ty(), instruction.operands()[0].ty()];
        Some(match instruction.opcode() {
            Opcode::FloatAdd => Self::new("`+`", &types(), true),
            Opcode::FloatSub => Self::new("`-`", &types(), true),
            Opcode::FloatMul => Self::new("`*`", &types(), true),
            Opcode::FloatDiv => Self::new("`/`", &types(), true),
            Opcode::FloatRem => Self::new("`%`", &types(), false),
            Opcode::FloatNarrow => Self::new("cast", &types(), true),
            Opcode::FloatWiden => Self::new("cast", &types(), false),
            Opcode::FloatCompare if !instruction.is_nan_test() => {
                Self::new(COMPARISON, &types(), false)
            }
            Opcode::IntegerToFloat { .. } => {
                let cast = Self::new("cast", &types(), true);
                let precision = if cast.is_single { 24 } else { 53 };
                let rounds = types()[1]
                    .holds(|kind| matches!(kind, TypeKind::Integer(bits) if bits > precision));
                Self { rounds, may_flush: false, ..cast }
            }
            Opcode::Call => return Self::of_call(instruction),
            _ => return None,
        })
    }

    fn of_call(call: Value) -> Option<Self> {
        let (callee, signature) = (call.callee()?, call.signature());
        if !has_floats(signature) {
            return None;
        }
        if callee.as_assembly().is_some() {
            return Some(Self::new("inline assembly", &[signature], true));
        }
        if !callee.is_function() || !callee.is_declaration() || is_rust(callee) {
            return None;
        }
        let symbol = callee.name();
        let Some(intrinsic) = symbol.strip_prefix("llvm.") else {
            let is_ours = ["gpu_math.", "ptx:", "ptx!", "__nv_"]
                .iter()
                .any(|prefix| symbol.starts_with(prefix));
            return (!is_ours).then(|| Self::of_function(&symbol, signature));
        };
        let name = intrinsic.split('.').next()?;
        let is_arithmetic =
            EXACT.contains(&name) || ["sqrt", "fma", "x86", "aarch64"].contains(&name);
        (is_arithmetic || is_platform_math(&symbol)).then(|| Self::of_function(name, signature))
    }

    /// The name of an undefined function that stands for it.
    pub fn marker(&self, signature: Type) -> String {
        let [is_single, rounds, may_flush] =
            [self.is_single, self.rounds, self.may_flush].map(u8::from);
        format!("{MARKER}{}|{is_single}|{rounds}|{may_flush}|{signature}", self.what)
    }

    /// What this call of a marker stands for.
    pub fn of_marker(call: Value) -> Option<Self> {
        let name = call.callee()?.name();
        let mut fields = name.strip_prefix(MARKER)?.split('|');
        let what = fields.next()?.to_owned();
        let [is_single, rounds, may_flush] = [(); 3].map(|()| fields.next() == Some("1"));
        // Zero and a subnormal are on the same side of any normal number, and `x != x` finds a NaN.
        let operands = call.arguments();
        let is_far = |operand: &Value| {
            operand.as_float().is_some_and(|x| x.abs() >= f32::MIN_POSITIVE.into())
        };
        let is_unaffected =
            what == COMPARISON && (operands.iter().any(is_far) || operands[0] == operands[1]);
        Some(Self { what, is_single, rounds, may_flush: may_flush && !is_unaffected })
    }

    pub fn breaks(&self, policy: Policy) -> bool {
        self.rounds && policy.is_directed() || self.may_flush && policy.flushes
    }

    /// As our own operation is named.
    pub fn name(&self) -> &str {
        match self.what.trim_matches('`') {
            "+" => "add",
            "-" => "sub",
            "*" => "mul",
            "/" => "div",
            other => other,
        }
    }

    pub fn is_comparison(&self) -> bool {
        self.what == COMPARISON
    }

    pub fn rounds(&self) -> bool {
        self.rounds
    }
}
