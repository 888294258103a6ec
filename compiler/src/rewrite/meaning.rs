//! Recognises plain operations: instructions, and functions that are replaced whole.

use gpu_math_intrinsics::dispatch::{MethodInfo, Origin, Treatment};
use gpu_math_protocol::paths::{FLOAT, SCALAR_LIBRARY};
use gpu_math_protocol::symbol;

use super::operation::{Kind, Operation, function, method};
use crate::llvm::{Opcode, Type, TypeKind, Value};
use crate::mir::text;
use crate::narrow::PlainNarrow;
use crate::symbol::{crate_of, demangled, is_in, is_rust, is_standard, last_name};

/// The crates whose traits give floats the methods of std.
const FLOAT_TRAITS: [&str; 3] = ["num_traits", "cuda_std", "simba"];

/// Functions that round to an integer by adding and subtracting a large constant, by their crate and
/// the start of their name. Their result is exact if they compute to nearest, and wrong otherwise.
const ROUND_BY_ADDING: [(&str, &str); 2] = [("glam", "m128_round"), ("wide", "round")];

#[derive(Clone, Copy)]
pub enum Meaning {
    /// Plain Rust gives one result everywhere, so it is replaced only to follow a policy.
    Portable(Operation),
    /// It is replaced in every kernel.
    Unportable(Operation),
    /// No policy changes its result, so its own code must stay as it is.
    Unaffected,
}

/// The row of a float's method of std, or of a trait's method that stands for it, and the float.
pub fn float_method(function: Value, path: &str) -> Option<(&'static MethodInfo, String)> {
    let home = crate_of(path);
    let is_declarer = is_standard(home) || FLOAT_TRAITS.contains(&home) || is_in(path, FLOAT);
    let info = method(last_name(path)).filter(|info| is_declarer && info.origin == Origin::Std)?;
    let symbol = demangled(function);
    let [float @ ("f32" | "f64"), _] = text::segments(&symbol)[..] else { return None };
    Some((info, float.to_owned()))
}

impl Meaning {
    /// That of a call of `callee`. `path` is from debug information, which a declaration lacks.
    pub fn of_function(callee: Value, path: &str) -> Option<Self> {
        let (symbol, signature) = (callee.name(), callee.signature());
        if let Some((info, _)) = float_method(callee, path) {
            return Self::of_method(info, callee, path);
        }
        if let Some(PlainNarrow { float, kind }) = PlainNarrow::of(callee, path) {
            return kind.map(|kind| Self::Portable(Operation { kind, float }));
        }
        if symbol.starts_with(symbol!(builtin)) {
            return Self::of_builtin(&symbol, signature);
        }
        if let Some(intrinsic) = symbol.strip_prefix("llvm.") {
            return Self::of_intrinsic(intrinsic.split('.').next()?, signature);
        }
        let name = last_name(path);
        if ROUND_BY_ADDING.iter().any(|it| it.0 == crate_of(path) && name.starts_with(it.1)) {
            return Some(Self::Unaffected);
        }
        let name = match is_in(path, "libm::math") || is_in(path, SCALAR_LIBRARY) {
            // Its quotient has more bits than ours.
            true if name.starts_with("remquo") => return None,
            true => name,
            false if callee.is_declaration() && !is_rust(callee) => &symbol,
            false => return None,
        };
        let takes_pointer = signature.holds(|kind| kind == TypeKind::Pointer);
        let kind = Kind::Function(function(name).filter(|_| !takes_pointer)?.name);
        Operation::with_signature(kind, signature).map(Self::Unportable)
    }

    fn of_method(info: &'static MethodInfo, callee: Value, path: &str) -> Option<Self> {
        let operation = || Operation::with_signature(Kind::of_method(info), callee.signature());
        // Without its feature `std`, num-traits has its own code, which gives other signs of zero.
        let is_in_float_core = || demangled(callee).contains("::FloatCore>::");
        let has_own_code = || info.name == "fract" || info.name != "clamp" && is_in_float_core();
        match info.treatment {
            Treatment::Untouched => Some(Self::Unaffected),
            _ if is_in(path, FLOAT) => operation().map(Self::Portable),
            Treatment::Library => operation().map(Self::Unportable),
            _ if is_standard(crate_of(path)) => operation().map(Self::Portable),
            _ if has_own_code() => operation().map(Self::Unportable),
            _ => None,
        }
    }

    fn of_intrinsic(name: &str, signature: Type) -> Option<Self> {
        // These are bit operations, unless they are the method `abs`.
        if matches!(name, "fabs" | "copysign") {
            return None;
        }
        let operation = Operation::with_signature(Kind::Function(function(name)?.name), signature)?;
        let is_portable = !operation.kind.is_always_replaced();
        Some(if is_portable { Self::Portable(operation) } else { Self::Unportable(operation) })
    }

    /// The calls that `builtins::call` has put in place of instructions.
    fn of_builtin(symbol: &str, signature: Type) -> Option<Self> {
        let kinds = [
            (symbol!(remainder), Kind::Method("rem")),
            (symbol!(from_i128), Kind::Cast("i128")),
            (symbol!(from_u128), Kind::Cast("u128")),
        ];
        match kinds.into_iter().find(|(start, _)| symbol.starts_with(start)) {
            Some((_, kind)) => Operation::with_signature(kind, signature).map(Self::Portable),
            None => Some(Self::Unaffected),
        }
    }

    /// That of an instruction other than a call.
    pub fn of_instruction(instruction: Value) -> Option<Self> {
        let kind = match instruction.opcode() {
            Opcode::FloatAdd => Kind::Method("add"),
            Opcode::FloatSub => Kind::Method("sub"),
            Opcode::FloatMul => Kind::Method("mul"),
            Opcode::FloatDiv => Kind::Method("div"),
            Opcode::FloatRem => Kind::Method("rem"),
            Opcode::FloatNegate => Kind::Method("neg"),
            Opcode::FloatNarrow => Kind::Cast("f64"),
            Opcode::FloatWiden => Kind::Cast("f32"),
            Opcode::FloatCompare => return Some(Self::of_comparison(instruction)),
            Opcode::IntegerToFloat { is_signed } => {
                let names = if is_signed { ["i32", "i64", "i128"] } else { ["u32", "u64", "u128"] };
                let float = instruction.ty().lane().kind();
                Kind::Cast(match instruction.operands()[0].ty().lane().kind() {
                    TypeKind::Integer(32) if float == TypeKind::F32 => names[0],
                    TypeKind::Integer(64) => names[1],
                    TypeKind::Integer(128) => names[2],
                    _ => return None,
                })
            }
            _ => return None,
        };
        let operands = Vec::from_iter(instruction.operands().into_iter().map(Value::ty));
        Operation::with_signature(kind, instruction.ty().function(&operands)).map(Self::Portable)
    }

    fn of_comparison(comparison: Value) -> Self {
        let operands = comparison.operands();
        let is_single = operands[0].ty().lane().kind() == TypeKind::F32;
        if !is_single || comparison.is_nan_test() || crate::audit::ignores_flushing(&operands) {
            return Self::Unaffected;
        }
        Self::Portable(Operation { kind: Kind::Flush, float: "f32" })
    }

    /// Whether a kernel without `deep` may have it replaced, at least under some `math =`.
    pub fn may_be_replaced(self) -> bool {
        match self {
            Self::Portable(operation) => operation.kind.is_approximated() && !operation.is_narrow(),
            Self::Unportable(_) => true,
            Self::Unaffected => false,
        }
    }
}
