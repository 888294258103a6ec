//! Makes a 64-bit product of two 32-bit numbers one `mul.wide`.
//!
//! Hashes and random number generators are full of them. LLVM moves the work around such a product to
//! 64 bits, and its backend then no longer sees that the factors are short.

use super::{defined, symbols};
use crate::llvm::{Builder, Cast, Module, Opcode, TypeKind, Value};

/// An optimiser cannot see through assembly, so this comes after the last one.
pub fn narrow(module: &Module<'_>) {
    let (word, wide) = (module.context.integer(32), module.context.integer(64));
    let signature = wide.function(&[word, word]);
    let assembly = symbols::assembly(signature, "mul.wide.u32", false);
    let is_product = |it: &Value| it.opcode() == Opcode::Multiply && it.ty() == wide;
    let products = defined(module).flat_map(Value::instructions).filter(is_product);
    // The backend finds the others, and can merge them with a sum.
    let is_hidden =
        |factor: &Value| factor.is_instruction() && factor.opcode() != Opcode::ZeroExtend;
    let is_wanted = |product: &Value| {
        let factors = product.operands();
        factors.iter().all(|&factor| is_short(factor, 3)) && factors.iter().any(is_hidden)
    };
    for product in Vec::from_iter(products.filter(is_wanted)) {
        let builder = Builder::before(module.context, product);
        let factors = Vec::from_iter(
            product.operands().iter().map(|&it| builder.cast(Cast::Truncate, it, word)),
        );
        product.replace_with(builder.call_as(signature, assembly, &factors));
        product.erase();
    }
}

/// Whether the upper half of `value` is surely zero, by the last `depth` instructions that made it.
fn is_short(value: Value, depth: u32) -> bool {
    if !value.is_instruction() || depth == 0 {
        return value.as_integer().is_some_and(|constant| constant >> 32 == 0);
    }
    let operands = value.operands();
    let is_short = |operand: &Value| is_short(*operand, depth - 1);
    match value.opcode() {
        Opcode::ZeroExtend => matches!(operands[0].ty().kind(), TypeKind::Integer(..=32)),
        Opcode::ShiftRight { is_signed: false } => {
            operands[1].as_integer().is_some_and(|places| places >= 32)
        }
        Opcode::And => operands.iter().any(is_short),
        Opcode::MergeBits => operands.iter().all(is_short),
        _ => false,
    }
}
