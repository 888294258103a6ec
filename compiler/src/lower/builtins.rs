//! What a host takes from its C library and its compiler's runtime.
//! `runtime/src/kernel/hardware/builtins.rs` has our own.

use crate::llvm::{Builder, Module, Opcode, TypeKind, Value};

const PREFIX: &str = "gpu_math.builtin.";

/// Linking gives them their real signatures.
pub fn declare_all(module: &Module<'_>) -> Vec<Value> {
    let of_floats = ["rem", "from_i128", "from_u128", "to_i128", "to_u128"].into_iter();
    let names = of_floats.flat_map(|name| ["f32", "f64"].map(|float| format!("{name}.{float}")));
    let signature = module.context.void().function(&[]);
    names
        .chain(["memcmp".to_owned()])
        .map(|name| module.declare(&format!("{PREFIX}{name}"), signature))
        .collect()
}

/// The precompiled `core`, which is linked later, calls it too.
pub fn is_memcmp(global: Value) -> bool {
    global.name().strip_prefix(PREFIX) == Some("memcmp")
}

pub fn call(module: &Module<'_>) {
    let builtin = |name: &str| module.global(&format!("{PREFIX}{name}"));
    for (function, ours) in
        ["memcmp", "bcmp"].into_iter().filter_map(|name| module.global(name).zip(builtin("memcmp")))
    {
        function.replace_with(ours);
    }
    for instruction in module.functions().into_iter().flat_map(Value::instructions) {
        if let Some(function) = needed_by(instruction).and_then(|name| builtin(&name)) {
            Builder::replace(module.context, instruction, |_| function);
        }
    }
}

/// The backend has no 128-bit casts, and its `frem` rounds the quotient, so that 1e10 % 3 gives 256.
pub fn needed_by(instruction: Value) -> Option<String> {
    let (result, operand) = (instruction.ty().kind(), || instruction.operands()[0].ty().kind());
    let wide = TypeKind::Integer(128);
    let (name, float) = match instruction.opcode() {
        Opcode::FloatRem => ("rem", result),
        Opcode::IntegerToFloat { is_signed } if operand() == wide => {
            (if is_signed { "from_i128" } else { "from_u128" }, result)
        }
        Opcode::FloatToInteger { is_signed } if result == wide => {
            (if is_signed { "to_i128" } else { "to_u128" }, operand())
        }
        Opcode::Call if result == wide => {
            match instruction.callee()?.name().split(".sat.").next()? {
                "llvm.fptosi" => ("to_i128", operand()),
                "llvm.fptoui" => ("to_u128", operand()),
                _ => return None,
            }
        }
        _ => return None,
    };
    Some(format!("{name}.{}", if float == TypeKind::F32 { "f32" } else { "f64" }))
}
