//! What a host takes from its C library. `runtime/src/kernel/hardware/builtins.rs` has our own.

use crate::llvm::{Builder, Module, Opcode, TypeKind, Value};

#[derive(Clone, Copy)]
pub struct Builtin(&'static str);

const REMAINDER_F32: Builtin = Builtin("gpu_math.builtin.fmodf");
const REMAINDER_F64: Builtin = Builtin("gpu_math.builtin.fmod");
const COMPARE: Builtin = Builtin("gpu_math.builtin.memcmp");

pub const BUILTINS: [Builtin; 3] = [REMAINDER_F32, REMAINDER_F64, COMPARE];

impl Builtin {
    /// Linking gives it its real signature.
    pub fn declare(self, module: &Module<'_>) -> Value {
        module.declare(self.0, module.context.void().function(&[]))
    }

    pub fn is(self, global: Value) -> bool {
        global.name() == self.0
    }
}

pub fn call(module: &Module<'_>) {
    for name in ["memcmp", "bcmp"] {
        module.global(name).inspect(|function| function.replace_with(COMPARE.declare(module)));
    }
    // The backend computes `frem` with a rounded quotient, so that 1e10 % 3 gives 256.
    for instruction in module.functions().into_iter().flat_map(Value::instructions) {
        let builtin = match (instruction.opcode(), instruction.ty().kind()) {
            (Opcode::FloatRem, TypeKind::F32) => REMAINDER_F32,
            (Opcode::FloatRem, TypeKind::F64) => REMAINDER_F64,
            _ => continue,
        };
        Builder::replace(
            module.context,
            instruction,
            builtin.declare(module),
            &instruction.operands(),
        );
    }
}
