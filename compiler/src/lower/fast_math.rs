//! Makes operations with fast-math flags, which `plain!` lets into a kernel, round as plain ones do.
//!
//! With the flags LLVM would reorder them, and leave ptxas free to fuse them.

use crate::llvm::{Builder, Module, Opcode, Value};

/// LLVM's C API can add a flag but not remove one, so each instruction is built anew.
pub fn remove_flags(module: &Module<'_>) {
    use Opcode::{FloatAdd, FloatDiv, FloatMul, FloatRem, FloatSub};
    let instructions = module.functions().into_iter().flat_map(Value::instructions);
    for old in instructions.filter(|instruction| instruction.has_fast_math()) {
        let builder = Builder::before(module.context, old);
        let new = match (old.opcode(), old.callee()) {
            (_, Some(callee)) => builder.call_as(old.signature(), callee, &old.arguments()),
            (FloatAdd | FloatSub | FloatMul | FloatDiv | FloatRem, _) => builder.repeat_binary(old),
            // rustc puts the flags on no other instruction.
            _ => continue,
        };
        old.replace_with(new);
        old.erase();
    }
}
