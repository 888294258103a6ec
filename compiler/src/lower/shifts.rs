//! Avoids a fault in ptxas and in the driver's compiler, seen in CUDA 13.0 on Hopper.
//!
//! If `k` is the low word of an f64, they make `(-k >> 8) + c` one `LEA.HI` with a negated operand. That
//! instruction negates after it shifts, so the result is 1 too large unless `k` is a multiple of 256.
//! The same number is `!((k - 1) >> 8)`, which has no negation. Unsigned shifts are not affected.

use super::defined;
use crate::llvm::{Binary, Builder, Module, Opcode, Value};

/// An optimiser would bring the negation back, so this comes after the last one.
pub fn avoid_negated_operands(module: &Module<'_>) {
    for instruction in Vec::from_iter(defined(module).flat_map(Value::instructions)) {
        if instruction.opcode() != (Opcode::ShiftRight { is_signed: true }) {
            continue;
        }
        let [shifted, places] = instruction.operands()[..] else { continue };
        let Some(negated) = negated_by(shifted).filter(|_| places.is_constant()) else { continue };
        let (builder, ones) = (Builder::before(module.context, instruction), shifted.ty().ones());
        let less_one = builder.binary(Binary::Add, negated, ones);
        let result = builder.binary(Binary::ShiftRightSigned, less_one, places);
        instruction.supersede(builder.binary(Binary::Xor, result, ones));
    }
}

/// `k`, if `value` is `0 - k`.
fn negated_by(value: Value) -> Option<Value> {
    let operands =
        (value.is_instruction() && value.opcode() == Opcode::Subtract).then(|| value.operands())?;
    (operands[0] == value.ty().zero()).then_some(operands[1])
}
