//! Links NVIDIA's math library, for `math = "cuda"`.
//!
//! The library asks `__nvvm_reflect` whether to flush. A kernel may mix both answers, so each gets
//! its own copy: `__nv_sinf` is the plain one, and `gpu_math.ftz.__nv_sinf` flushes.

use gpu_math_protocol::symbol;

use crate::error::AtPath;
use crate::llvm::{Attribute, Module, Place, Value};
use crate::{Error, toolchain};

pub fn link(module: &Module<'_>) -> Result<(), Error> {
    for (prefix, flushes) in [("", false), (symbol!(flushing), true)] {
        let is_wanted = |function: &Value| {
            function.is_declaration()
                && function
                    .name()
                    .strip_prefix(prefix)
                    .is_some_and(|rest| rest.starts_with(symbol!(libdevice)))
        };
        let wanted =
            Vec::from_iter(module.functions().into_iter().filter(is_wanted).map(Value::name));
        if wanted.is_empty() {
            continue;
        }
        let path = toolchain::libdevice()?;
        let library = Module::parse(module.context, &std::fs::read(&path).at("read", &path)?)?;
        let new_name = |global: Value| format!("{prefix}{}", global.name());
        library.keep(|global| wanted.contains(&new_name(global)))?;
        reflect(&library, flushes);
        for function in
            library.functions().into_iter().filter(|function| !function.is_declaration())
        {
            function.rename(&new_name(function));
            if flushes {
                let mode = Attribute::Text("denormal-fp-math-f32", "preserve-sign,preserve-sign");
                function.add_attributes(module.context, Place::Function, &[mode]);
                // The mode belongs to a function, so inlining into ours would lose it.
                if !function.is_internal() {
                    function.set_inlined(module.context, false);
                }
            }
        }
        // LLVM 23 has replaced that attribute with `denormal_fpenv`, and ignores it in memory. Its
        // reader upgrades old bitcode, though, so this gives every version its own spelling.
        module.link(Module::parse(module.context, &library.bitcode())?)?;
    }
    Ok(())
}

/// Answers as nvcc does by default.
fn reflect(library: &Module<'_>, flushes: bool) {
    for call in library.global("__nvvm_reflect").map(Value::calls).unwrap_or_default() {
        let answer = match question(call.arguments()[0]).as_deref() {
            Some(b"__CUDA_FTZ\0") => flushes,
            Some(b"__CUDA_PREC_SQRT\0" | b"__CUDA_PREC_DIV\0") => true,
            // LLVM knows the architecture.
            _ => continue,
        };
        call.replace_with(call.ty().constant(answer.into()));
        call.erase();
    }
}

/// The string that `pointer` reaches through casts.
fn question(pointer: Value) -> Option<Vec<u8>> {
    pointer.as_bytes().or_else(|| question(*pointer.operands().first()?))
}
