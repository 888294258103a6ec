//! The plain operations in bitcode.

use gpu_math_protocol::symbols::is_reserved;

use super::{COMPARISON, Plain, has_floats, kind_named};
use crate::llvm::{Opcode, TypeKind, Value};
use crate::symbol::is_rust;

/// Whether the result of this instruction is left to the optimiser. An `fmuladd` may be fused or not.
pub fn is_relaxed(instruction: Value) -> bool {
    let may_fuse = |callee: Value| callee.name().starts_with("llvm.fmuladd.");
    instruction.has_fast_math() || instruction.callee().is_some_and(may_fuse)
}

impl Plain {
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
            let plain = || Self::of_function(&symbol, signature).for_call_of(callee, "");
            return (!is_reserved(&symbol)).then(plain);
        };
        let name = intrinsic.split('.').next()?;
        let is_arithmetic = match name {
            "fabs" | "copysign" => false,
            "minimum" | "maximum" | "fmuladd" | "x86" | "aarch64" => true,
            _ => kind_named(name).is_some(),
        };
        is_arithmetic.then(|| Self::of_function(name, signature).for_call_of(callee, ""))
    }
}
