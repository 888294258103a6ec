//! Machine code for the CPU that rustc compiles for.

use std::ffi::CStr;
use std::ptr::null_mut;
use std::sync::{Mutex, PoisonError};

use super::context::{Machine, check};
use super::{Context, Module, api, lend_buffer, terminated, terminated_text};
use crate::{Architecture, Error};

/// The start of a triple, LLVM's name for its backend, and its least processor. rustc gives each
/// function the processor and the features that the user asked for.
const BACKENDS: [(&str, &str, &CStr); 3] = [
    ("x86_64", "X86", c"x86-64"),
    ("aarch64-", "AArch64", c"generic"),
    ("arm64-", "AArch64", c"generic"),
];

/// Whether the library has this backend.
fn initialise(backend: &str) -> bool {
    static DONE: Mutex<Vec<String>> = Mutex::new(Vec::new());
    let mut done = DONE.lock().unwrap_or_else(PoisonError::into_inner);
    if done.iter().any(|name| name == backend) {
        return true;
    }
    // The parser is for inline assembly.
    for part in ["TargetInfo", "Target", "TargetMC", "AsmPrinter", "AsmParser"] {
        let name = format!("LLVMInitialize{backend}{part}");
        // SAFETY: this is the signature in `llvm-c/Target.h`.
        match unsafe { api::loaded().library.get::<extern "C" fn()>(&*name) } {
            Ok(function) => function(),
            Err(_) => return false,
        }
    }
    done.push(backend.to_owned());
    true
}

impl Context {
    /// One for the CPU that `bitcode` was made for. The first call must come before other threads
    /// use LLVM, since it adds to LLVM's list of backends.
    pub fn for_cpu_of(bitcode: &[u8], is_optimised: bool) -> Result<Self, Error> {
        const POSITION_INDEPENDENT: i32 = 2;
        let mut context = Self::new(Architecture::default())?;
        let mut module = null_mut();
        check(
            llvm!(GetBitcodeModuleInContext2(context.raw, lend_buffer(bitcode), &raw mut module))
                != 0,
        )?;
        let triple = terminated_text(llvm!(GetTarget(module)));
        llvm!(DisposeModule(module));

        let known = BACKENDS.into_iter().find(|(start, ..)| triple.starts_with(start));
        let Some((.., cpu)) = known.filter(|(_, backend, _)| initialise(backend)) else {
            return Err(Error::NoCpuBackend { triple });
        };
        let level = if is_optimised { 3 } else { 0 };
        context.machine =
            Machine::of(&terminated(&triple), [cpu, c""], level, POSITION_INDEPENDENT)?;
        context.is_for_cpu = true;
        Ok(context)
    }
}

impl Module<'_> {
    /// As in `x86_64-unknown-linux-gnu`.
    pub fn triple(&self) -> String {
        terminated_text(llvm!(GetTarget(self.raw)))
    }

    pub fn into_object(self) -> Result<Vec<u8>, Error> {
        const OBJECT: i32 = 1;
        self.emit(&self.context.machine, OBJECT)
    }
}

#[cfg(test)]
mod tests {
    use super::{Context, Module, terminated};
    use crate::{Architecture, Error, Toolchain};

    fn object_for(triple: &str) -> Result<Vec<u8>, Error> {
        Toolchain::find()?;
        let context = Context::new(Architecture::default())?;
        let source = "define void @entry() { call void asm sideeffect \"nop\", \"\"() ret void }";
        let module = Module::assemble(&context, source)?;
        llvm!(SetTarget(module.raw, terminated(triple).as_ptr()));
        let context = Context::for_cpu_of(&module.bitcode(), true)?;
        let module = Module::assemble(&context, &format!("target triple = {triple:?} {source}"))?;
        module.into_object()
    }

    #[test]
    fn writes_an_object_for_each_known_processor() {
        // Where each format names the processor, and the number that it has there.
        for (triple, offset, machine) in [
            ("x86_64-unknown-linux-gnu", 18, &[62, 0][..]),
            ("aarch64-unknown-linux-gnu", 18, &[183, 0]),
            ("arm64-apple-macosx11.0.0", 4, &[12, 0, 0, 1]),
            ("x86_64-pc-windows-msvc", 0, &[0x64, 0x86]),
        ] {
            assert!(object_for(triple).unwrap()[offset..].starts_with(machine), "{triple}");
        }
        let refused = object_for("powerpc64le-unknown-linux-gnu");
        assert!(matches!(refused, Err(Error::NoCpuBackend { .. })));
    }
}
