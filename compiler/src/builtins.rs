//! What a host takes from its C library and its compiler's runtime.
//! `runtime/src/kernel/hardware/builtins.rs` has our own.

use gpu_math_intrinsics::math::FunctionInfo;
use gpu_math_protocol::symbol;

use crate::llvm::{Builder, Module, Opcode, TypeKind, Value};

/// Linking gives them their real signatures.
pub fn declare_all(module: &Module<'_>) -> Vec<Value> {
    let of_floats = [
        symbol!(remainder),
        symbol!(from_i128),
        symbol!(from_u128),
        symbol!(to_i128),
        symbol!(to_u128),
    ]
    .into_iter();
    let names = of_floats.flat_map(|name| ["f32", "f64"].map(|float| format!("{name}{float}")));
    let signature = module.context.void().function(&[]);
    names.chain([symbol!(memcmp).to_owned()]).map(|name| module.declare(&name, signature)).collect()
}

/// The precompiled `core`, which is linked later, calls it too.
pub fn is_memcmp(global: Value) -> bool {
    global.name() == symbol!(memcmp)
}

pub fn call(module: &Module<'_>) {
    for (function, ours) in ["memcmp", "bcmp"]
        .into_iter()
        .filter_map(|name| module.global(name).zip(module.global(symbol!(memcmp))))
    {
        function.replace_with(ours);
    }
    for instruction in module.functions().into_iter().flat_map(Value::instructions) {
        if let Some(function) = needed_by(instruction).and_then(|name| module.global(&name)) {
            Builder::replace(module.context, instruction, |_| function);
        }
    }
}

/// The backend has no 128-bit casts, and its `frem` rounds the quotient, so that 1e10 % 3 gives 256.
pub fn needed_by(instruction: Value) -> Option<String> {
    let (result, operand) = (instruction.ty().kind(), || instruction.operands()[0].ty().kind());
    let wide = TypeKind::Integer(128);
    let (name, float) = match instruction.opcode() {
        Opcode::FloatRem => (symbol!(remainder), result),
        Opcode::IntegerToFloat { is_signed } if operand() == wide => {
            (if is_signed { symbol!(from_i128) } else { symbol!(from_u128) }, result)
        }
        Opcode::FloatToInteger { is_signed } if result == wide => {
            (if is_signed { symbol!(to_i128) } else { symbol!(to_u128) }, operand())
        }
        Opcode::Call if result == wide => {
            match instruction.callee()?.name().split(".sat.").next()? {
                "llvm.fptosi" => (symbol!(to_i128), operand()),
                "llvm.fptoui" => (symbol!(to_u128), operand()),
                _ => return None,
            }
        }
        _ => return None,
    };
    Some(format!("{name}{}", if float == TypeKind::F32 { "f32" } else { "f64" }))
}

/// Whether this LLVM intrinsic or C function gives whatever the platform's math library does.
pub fn is_platform_math(name: &str) -> bool {
    let name = name.strip_prefix("llvm.").and_then(|rest| rest.split('.').next()).unwrap_or(name);
    FunctionInfo::named(name).is_some_and(|info| info.in_single.differs_between_libraries())
        // These have one right result, but LLVM may call the library for it, or fuse at will.
        || matches!(name, "fmuladd" | "ldexp" | "frexp" | "modf")
}
