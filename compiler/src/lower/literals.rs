//! Moves f64 literals to constant memory.
//!
//! A machine instruction holds only the high word of an f64. For any other literal, ptxas spends two
//! more instructions at each use, which makes a polynomial half as slow again. An operand in constant
//! memory costs at most one, and often none.

use std::collections::HashMap;

use crate::llvm::{Builder, Linkage, Module, Opcode, TypeKind, Value};

const CONSTANT_SPACE: u32 = 4;

/// Scattered code reads each literal once, and so would wait for the constant cache, of 2 KiB.
const MOST_LITERALS: usize = 256;

/// An optimiser could not fold what this hides, so it comes after the last one.
pub fn pool(module: &Module<'_>) {
    let mut variables = HashMap::new();
    // The entry comes first, since the functions that it calls are the rarer paths.
    let mut functions = module.functions();
    functions.sort_by_key(|function| function.is_internal());
    for instruction in functions.into_iter().flat_map(Value::instructions) {
        if !is_arithmetic(instruction) {
            continue;
        }
        for (index, literal) in instruction.arguments().into_iter().enumerate() {
            let has_room = variables.len() < MOST_LITERALS || variables.contains_key(&literal);
            if is_long(literal) && has_room {
                let variable = *variables.entry(literal).or_insert_with(|| hold(module, literal));
                let builder = Builder::before(module.context, instruction);
                instruction.set_operand(index, builder.load(literal.ty(), variable));
            }
        }
    }
}

/// Whether it is a sum, a product or an fma, in any mode. A division by a literal is left to ptxas,
/// which finds the reciprocal at compile time.
fn is_arithmetic(instruction: Value) -> bool {
    match (instruction.opcode(), instruction.callee()) {
        (Opcode::FloatAdd | Opcode::FloatSub | Opcode::FloatMul, _) => true,
        (_, Some(callee)) => match callee.as_assembly() {
            Some(text) => ["add.", "mul.", "fma."].iter().any(|opcode| text.starts_with(opcode)),
            None => callee.name() == "llvm.fma.f64",
        },
        _ => false,
    }
}

fn is_long(operand: Value) -> bool {
    operand.ty().kind() == TypeKind::F64
        && operand.as_float().is_some_and(|literal| literal.to_bits() as u32 != 0)
}

/// ptxas would fold a variable that the host cannot see back into a literal.
fn hold(module: &Module<'_>, literal: Value) -> Value {
    let variable = module.add_variable("gpu_math_literal", literal.ty(), CONSTANT_SPACE);
    variable.set_initializer(Some(literal));
    variable.set_linkage(Linkage::Internal);
    variable.set_alignment(8);
    variable
}
