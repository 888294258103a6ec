//! What `gpu_math::build()` made of a kernel. `compiler/src/service.rs` writes these values.

#![allow(missing_docs, reason = "only the macros name these items")]

use gpu_math_protocol::paths::are_equal;
use gpu_math_protocol::ptx::Marks;
use gpu_math_protocol::signature::Abi;

#[derive(Clone, Copy)]
pub struct Compiled {
    pub module: &'static str,
    pub ptx: &'static str,
    pub marks: Marks<'static>,
    /// The size and alignment that the device build gave each parameter's type.
    pub layouts: &'static [(u32, u32)],
    /// Whether it reaches a barrier, a warp operation or shared memory.
    pub may_wait: bool,
    /// Each thread's stack, or 0 if the driver can work that out.
    pub stack_bytes: u32,
    pub panics: &'static [PanicSite],
    /// What the CPU runs in place of the kernel's function, if the build replaced operations in it.
    pub cpu_entry: Option<CpuEntry>,
}

/// It takes a pointer to each of the kernel's arguments, a `Batch` and the `Services`.
pub type CpuEntry = unsafe extern "C-unwind" fn(*const *const u8, *const u8, *const u8);

pub struct PanicSite {
    /// What the kernel stores before it exits.
    pub code: u32,
    pub file: &'static str,
    pub line: u32,
    pub message: &'static str,
}

/// The code, or why there is none.
pub struct Code(pub Result<Compiled, &'static str>);

impl Code {
    /// One attribute can stand in several modules, through a macro or `#[path]`.
    pub const fn select(
        candidates: Result<&[Compiled], &'static str>,
        module: &str,
        parameters: &[Abi],
    ) -> Self {
        let mut rest = match candidates {
            Ok(candidates) => candidates,
            Err(reason) => return Self(Err(reason)),
        };
        let mut found = None;
        while let [candidate, others @ ..] = rest {
            if are_equal(candidate.module, module) {
                found = Some(*candidate);
            }
            rest = others;
        }
        let Some(compiled) = found else {
            return Self(Err("`gpu_math::build()` did not see it in this module"));
        };
        let mut index = 0;
        while index < parameters.len() {
            let (size, align) = compiled.layouts[index];
            assert!(
                size == parameters[index].size && align == parameters[index].align,
                "a parameter of this kernel has one layout on the host and another on the GPU; \
                 its type must not depend on `cfg(gpu_math_device)`"
            );
            index += 1;
        }
        Self(Ok(compiled))
    }

    pub const fn ptx(&self) -> &'static str {
        match &self.0 {
            Ok(compiled) => compiled.ptx,
            Err(_) => "",
        }
    }

    pub const fn cpu_entry(&self) -> Option<CpuEntry> {
        match &self.0 {
            Ok(compiled) => compiled.cpu_entry,
            Err(_) => None,
        }
    }

    pub const fn may_wait(&self) -> bool {
        !matches!(self.0, Ok(Compiled { may_wait: false, .. }))
    }
}
