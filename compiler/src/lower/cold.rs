//! Marks the `#[cold]` functions in the PTX, for `runtime/src/cuda/tuning.rs`.

use crate::llvm::{Builder, Module};

pub fn mark(module: &Module<'_>) {
    let signature = module.context.void().function(&[]);
    let marker = signature.assembly("/* cold */", "", true);
    for function in module.functions() {
        if function.is_internal() && function.has_attribute("cold") {
            let builder = Builder::before(module.context, function.instructions()[0]);
            builder.call_as(signature, marker, &[]);
        }
    }
}
