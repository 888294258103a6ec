//! Marks the `#[cold]` functions in the PTX, for `runtime/src/cuda/tuning.rs`.

use gpu_math_protocol::ptx::Mark;

use crate::llvm::{Builder, Module, Value};

pub fn cold_functions(module: &Module<'_>) -> impl Iterator<Item = Value> + use<> {
    module.functions().into_iter().filter(|it| it.is_internal() && it.has_attribute("cold"))
}

pub fn mark(module: &Module<'_>) {
    let signature = module.context.void().function(&[]);
    let marker = signature.assembly(Mark::Cold.text(), "", true);
    for function in cold_functions(module) {
        let builder = Builder::before(module.context, function.instructions()[0]);
        builder.call_as(signature, marker, &[]);
    }
}
