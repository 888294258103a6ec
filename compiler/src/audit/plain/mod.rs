//! Plain float operations, and the policies that each one breaks.

mod functions;
mod instructions;
mod mir;

use gpu_math_protocol::symbol;

pub use instructions::is_relaxed;

use super::Policy;
use crate::llvm::{Type, TypeKind, Value};

const MARKER: &str = concat!(symbol!(ours), "plain|");
const COMPARISON: &str = "comparison";

/// Starts the names of std's methods that carry fast-math flags.
pub const ALGEBRAIC: &str = "algebraic_";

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

/// Functions that treat a subnormal as they do a zero.
const UNAFFECTED: [&str; 8] = [
    "is_finite",
    "is_infinite",
    "is_nan",
    "signum",
    "trunc",
    "round",
    "roundeven",
    "round_ties_even",
];

#[derive(Clone)]
pub struct Plain {
    /// Such as "`*`" or "cast".
    pub what: String,
    pub is_single: bool,
    rounds: bool,
    may_flush: bool,
    replaced: Replaced,
    /// Whether each compiler may reorder, fuse or approximate it in its own way.
    pub is_relaxed: bool,
}

/// When `#[gpu_math]` would have replaced an operation that a plain function may still use. A macro
/// or a `Deref` in annotated code must not hide one, or the same text would give two results.
#[derive(Clone, Copy, PartialEq)]
enum Replaced {
    Never,
    /// A change of sign, which flushes in annotated code.
    UnderFtz,
    /// A function of our library, where std's own has other bits.
    Always,
}

fn is_float(kind: TypeKind) -> bool {
    matches!(kind, TypeKind::F32 | TypeKind::F64)
}

pub fn has_floats(ty: Type) -> bool {
    ty.holds(is_float)
}

/// Whether `x` is too large for ftz to change. Zero and a subnormal are on the same side of it.
fn is_normal(x: f64) -> bool {
    x.abs() >= f32::MIN_POSITIVE.into()
}

impl Plain {
    fn of_width(what: &str, is_single: bool, rounds: bool) -> Self {
        let (what, replaced) = (what.to_owned(), Replaced::Never);
        Self { what, is_single, rounds, may_flush: is_single, replaced, is_relaxed: false }
    }

    fn new(what: &str, types: &[Type], rounds: bool) -> Self {
        Self::of_width(what, types.iter().any(|ty| ty.holds(|kind| kind == TypeKind::F32)), rounds)
    }

    fn of_sign(what: &str, is_single: bool) -> Self {
        let replaced = if is_single { Replaced::UnderFtz } else { Replaced::Never };
        Self { may_flush: false, replaced, ..Self::of_width(what, is_single, false) }
    }

    fn of_name(name: &str, is_single: bool) -> Self {
        let plain = Self::of_width(&format!("`{name}`"), is_single, !EXACT.contains(&name));
        if UNAFFECTED.contains(&name) {
            Self { rounds: false, may_flush: false, ..plain }
        } else {
            plain
        }
    }

    pub fn of_function(name: &str, signature: Type) -> Self {
        Self::of_name(name, signature.holds(|kind| kind == TypeKind::F32))
    }

    fn of_integer_cast(bits: u32, is_single: bool) -> Self {
        let precision = if is_single { f32::MANTISSA_DIGITS } else { f64::MANTISSA_DIGITS };
        Self { may_flush: false, ..Self::of_width("cast", is_single, bits > precision) }
    }

    /// The name of an undefined function that stands for it.
    pub fn marker(&self, signature: Type) -> String {
        let [is_single, rounds, may_flush, is_relaxed] =
            [self.is_single, self.rounds, self.may_flush, self.is_relaxed].map(u8::from);
        let (what, replaced) = (&self.what, self.replaced as u8);
        format!(
            "{MARKER}{what}|{is_single}|{rounds}|{may_flush}|{is_relaxed}|{replaced}|{signature}"
        )
    }

    /// What this call of a marker stands for.
    pub fn of_marker(call: Value) -> Option<Self> {
        let name = call.callee()?.name();
        let mut fields = name.strip_prefix(MARKER)?.split('|');
        let what = fields.next()?.to_owned();
        let [is_single, rounds, may_flush, is_relaxed] =
            [(); 4].map(|()| fields.next() == Some("1"));
        let replaced = [Replaced::Never, Replaced::UnderFtz, Replaced::Always];
        let replaced = replaced[fields.next()?.parse::<usize>().ok()?];
        // `x != x` finds a NaN.
        let operands = call.arguments();
        let is_far = |operand: &Value| operand.as_float().is_some_and(is_normal);
        let is_unaffected =
            what == COMPARISON && (operands.iter().any(is_far) || operands[0] == operands[1]);
        let may_flush = may_flush && !is_unaffected;
        Some(Self { what, is_single, rounds, may_flush, replaced, is_relaxed })
    }

    /// `is_written` says that annotated code has it in its own text, or in a macro that it calls.
    pub fn breaks(&self, policy: Policy, is_written: bool) -> bool {
        let is_replaced = match self.replaced {
            Replaced::Never => false,
            Replaced::UnderFtz => policy.flushes,
            Replaced::Always => true,
        };
        self.is_relaxed
            || self.rounds && policy.is_directed()
            || self.may_flush && policy.flushes
            || is_replaced && is_written
    }

    /// Whether it can break even the default policy.
    pub fn is_always_replaced(&self) -> bool {
        self.replaced == Replaced::Always
    }

    /// As our own operation is named.
    pub fn name(&self) -> &str {
        match self.what.trim_matches('`') {
            "+" => "add",
            "-" => "sub",
            "*" => "mul",
            "/" => "div",
            "%" => "rem",
            other => other,
        }
    }

    pub fn is_conversion(&self) -> bool {
        self.what == "`parse`" || self.what.contains("from_f")
    }

    pub fn is_comparison(&self) -> bool {
        self.what == COMPARISON
    }

    pub fn rounds(&self) -> bool {
        self.rounds
    }
}
