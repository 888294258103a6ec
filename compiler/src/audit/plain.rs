//! Plain float operations, and the policies that each one breaks.

use gpu_math_intrinsics::dispatch::{METHODS, Origin, Treatment};
use gpu_math_intrinsics::policy::{self, Ftz, Rd, Rn, Ru};
use gpu_math_intrinsics::{Real, ops};
use gpu_math_protocol::symbol;
use gpu_math_protocol::symbols::is_reserved;

use super::Policy;
use crate::builtins::is_platform_math;
use crate::llvm::{Opcode, Type, TypeKind, Value};
use crate::mir::{Arithmetic, Operator, text};
use crate::symbol::{crate_of, demangled, is_rust, is_standard};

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

/// The crates whose traits give floats the methods of std.
const FLOAT_TRAITS: [&str; 3] = ["num_traits", "cuda_std", "simba"];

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

/// Whether the result of this instruction is left to the optimiser. An `fmuladd` may be fused or not.
pub fn is_relaxed(instruction: Value) -> bool {
    let may_fuse = |callee: Value| callee.name().starts_with("llvm.fmuladd.");
    instruction.has_fast_math() || instruction.callee().is_some_and(may_fuse)
}

/// Whether `x` is too large for ftz to change. Zero and a subnormal are on the same side of it.
fn is_normal(x: f64) -> bool {
    x.abs() >= f32::MIN_POSITIVE.into()
}

/// The bits of a rounded operation's result under `P`.
fn evaluate<P: policy::Policy>(
    operator: Operator,
    is_single: bool,
    operands: &[f64],
) -> Option<u64> {
    fn binary<P: policy::Policy, F: Real>(operator: Operator, x: F, y: F) -> Option<F> {
        Some(match operator {
            Operator::Add => ops::add::<P, F>(x, y),
            Operator::Sub => ops::sub::<P, F>(x, y),
            Operator::Mul => ops::mul::<P, F>(x, y),
            Operator::Div => ops::div::<P, F>(x, y),
            _ => return None,
        })
    }
    let result = match (operands, is_single) {
        (&[x], true) => ops::narrow::<P>(x).into(),
        (&[x, y], true) => binary::<P, f32>(operator, x as f32, y as f32)?.into(),
        (&[x, y], false) => binary::<P, f64>(operator, x, y)?,
        _ => return None,
    };
    Some(result.to_bits())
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

    /// A float's method from std, if its instructions would not show that annotated code has another.
    fn of_method(name: &str, float: &str) -> Option<Self> {
        let info = METHODS.iter().find(|info| info.name == name && info.origin == Origin::Std)?;
        let is_single = float == "f32";
        match info.treatment {
            _ if !is_single && float != "f64" => None,
            Treatment::Library => {
                Some(Self { replaced: Replaced::Always, ..Self::of_name(name, is_single) })
            }
            _ => (name == "abs").then(|| Self::of_sign("`abs`", is_single)),
        }
    }

    /// A function of another crate that rounds in integer arithmetic.
    fn of_conversion(home: &str, name: &str, owner: &str) -> Option<Self> {
        let (what, is_single) = match home {
            "core" if name == "from_str" && matches!(owner, "f32" | "f64") => {
                ("parse", owner == "f32")
            }
            "half" | "float8" if name.contains("from_f32") => (name, true),
            "half" | "float8" if name.contains("from_f64") => (name, false),
            "libm" if matches!(name, "sqrt" | "sqrtf" | "fma" | "fmaf") => {
                (name, name.ends_with('f'))
            }
            _ => return None,
        };
        Some(Self { may_flush: is_single && home == "libm", ..Self::of_name(what, is_single) })
    }

    /// What a call of a Rust function stands for, if its name says more than its body. `path` is
    /// from debug information, which a declaration lacks.
    pub fn of_rust_function(function: Value, path: &str) -> Option<Self> {
        let is_parser = || function.name().contains("from_str");
        let name = path.rsplit("::").next().filter(|name| !name.is_empty());
        let (home, name) = match name {
            Some(name) => (crate_of(path), name),
            None if is_parser() => ("core", "from_str"),
            None => return None,
        };
        let is_method = (is_standard(home) || FLOAT_TRAITS.contains(&home))
            && METHODS.iter().any(|info| info.name == name);
        if !is_method && name != "from_str" {
            return Self::of_conversion(home, name, "");
        }
        let symbol = demangled(function);
        let [owner, _] = text::segments(&symbol)[..] else { return None };
        Self::of_method(name, owner).or_else(|| Self::of_conversion(home, name, owner))
    }

    /// The same for a call in const code, of a function with this path in the crate `home`.
    pub fn of_const_call(home: &str, path: &[&str]) -> Option<Self> {
        let (name, owner) = (*path.last()?, path.iter().rev().nth(1).copied().unwrap_or_default());
        let info = METHODS.iter().find(|info| info.name == name && matches!(owner, "f32" | "f64"));
        // rustc evaluates an algebraic method as it does the plain operator.
        let is_affected = info.is_some_and(|info| info.treatment != Treatment::Untouched)
            || name.starts_with(ALGEBRAIC) && matches!(owner, "f32" | "f64");
        Self::of_method(name, owner)
            .or_else(|| is_affected.then(|| Self::of_name(name, owner == "f32")))
            .or_else(|| Self::of_conversion(home, name, owner))
    }

    /// An operation in MIR. If its operands are known, it breaks only the policies that change it.
    pub fn of_mir(arithmetic @ &Arithmetic { operator, is_single, .. }: &Arithmetic) -> Self {
        let new = |what, rounds| Self::of_width(what, is_single, rounds);
        let plain = match operator {
            Operator::Add => new("`+`", true),
            Operator::Sub => new("`-`", true),
            Operator::Mul => new("`*`", true),
            Operator::Div => new("`/`", true),
            Operator::Rem => new("`%`", false),
            Operator::Narrow => new("cast", true),
            Operator::Widen => new("cast", false),
            Operator::FromInteger(bits) => Self::of_integer_cast(bits, is_single),
            Operator::Negate => Self::of_sign("negation", is_single),
            Operator::Compare => {
                let is_unaffected = arithmetic.operands.iter().flatten().copied().any(is_normal);
                Self { may_flush: is_single && !is_unaffected, ..new(COMPARISON, false) }
            }
        };
        let Some(operands) = Option::<Vec<f64>>::from_iter(arithmetic.operands.iter().copied())
        else {
            return plain;
        };
        let results = [evaluate::<Rn>, evaluate::<Rd>, evaluate::<Ru>, evaluate::<Ftz<Rn>>];
        let [nearest, below, above, flushed] = results.map(|it| it(operator, is_single, &operands));
        let is_tiny = |x: &f64| *x != 0.0 && !is_normal(*x);
        let flushes = nearest != flushed || operands.iter().any(is_tiny);
        Self {
            rounds: plain.rounds && below != above,
            may_flush: plain.may_flush && flushes,
            replaced: if flushes { plain.replaced } else { Replaced::Never },
            ..plain
        }
    }

    fn of_integer_cast(bits: u32, is_single: bool) -> Self {
        let precision = if is_single { f32::MANTISSA_DIGITS } else { f64::MANTISSA_DIGITS };
        Self { may_flush: false, ..Self::of_width("cast", is_single, bits > precision) }
    }

    pub fn of(instruction: Value) -> Option<Self> {
        let plain = Self::ignoring_flags(instruction);
        if !is_relaxed(instruction) {
            return plain;
        }
        let plain = plain.unwrap_or_else(|| {
            let symbol = instruction.callee().map(Value::name).unwrap_or_default();
            let name = symbol.trim_start_matches("llvm.").trim_start_matches("vector.");
            let what = name.split_once('.').map_or("operation", |(first, _)| first);
            Self::new(&format!("`{what}`"), &[instruction.ty()], true)
        });
        Some(Self { rounds: true, is_relaxed: true, ..plain })
    }

    /// Copying bits and truncating to an integer are the same under every policy.
    fn ignoring_flags(instruction: Value) -> Option<Self> {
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
            Opcode::FloatNegate => {
                Self::of_sign("negation", instruction.ty().holds(|kind| kind == TypeKind::F32))
            }
            Opcode::IntegerToFloat { .. } => {
                let [float, integer] = types();
                // A vector's part is its element.
                let element = integer.parts().first().copied().unwrap_or(integer);
                let TypeKind::Integer(bits) = element.kind() else { return None };
                Self::of_integer_cast(bits, float.holds(|kind| kind == TypeKind::F32))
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
        Self::of_foreign(callee)
    }

    /// A function of C or of LLVM that takes or gives a float.
    pub fn of_foreign(callee: Value) -> Option<Self> {
        if !callee.is_function() || !callee.is_declaration() || is_rust(callee) {
            return None;
        }
        let signature = Some(callee.signature()).filter(|&signature| has_floats(signature))?;
        let symbol = callee.name();
        let Some(intrinsic) = symbol.strip_prefix("llvm.") else {
            return (!is_reserved(&symbol)).then(|| Self::of_function(&symbol, signature));
        };
        let name = intrinsic.split('.').next()?;
        let is_arithmetic =
            EXACT.contains(&name) || ["sqrt", "fma", "x86", "aarch64"].contains(&name);
        (is_arithmetic || is_platform_math(&symbol)).then(|| Self::of_function(name, signature))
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
