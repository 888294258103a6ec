//! Avoids a fault in ptxas and in the driver's compiler, seen in CUDA 13.0 on Hopper.
//!
//! They make `(-k >> 8) + c` one `LEA.HI` with a negated operand. That instruction negates after it
//! shifts, so the result is 1 too large unless `k` is a multiple of 256. Since `-k` is `!(k - 1)`, the
//! same number is `(k - 1) >> 8` with the bits that came from `k` flipped, which has no negation.

use super::defined;
use crate::llvm::{Binary, Builder, Module, Opcode, Value};

/// An optimiser would bring the negation back, so this comes after the last one.
pub fn avoid_negated_operands(module: &Module<'_>) {
    for instruction in Vec::from_iter(defined(module).flat_map(Value::instructions)) {
        let Opcode::ShiftRight { is_signed } = instruction.opcode() else { continue };
        let shift = if is_signed { Binary::ShiftRightSigned } else { Binary::ShiftRight };
        let [shifted, places] = instruction.operands()[..] else { continue };
        let Some(negated) = negated_by(shifted).filter(|_| places.is_constant()) else { continue };
        let (builder, ones) = (Builder::before(module.context, instruction), shifted.ty().ones());
        let result = builder.binary(shift, builder.binary(Binary::Add, negated, ones), places);
        instruction.supersede(builder.binary(
            Binary::Xor,
            result,
            builder.binary(shift, ones, places),
        ));
    }
}

/// `k`, if `value` is `0 - k`.
fn negated_by(value: Value) -> Option<Value> {
    let operands =
        (value.is_instruction() && value.opcode() == Opcode::Subtract).then(|| value.operands())?;
    (operands[0] == value.ty().zero()).then_some(operands[1])
}
