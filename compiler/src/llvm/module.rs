//! Modules: reading, linking, optimising and emitting.

use std::ptr::null_mut;

use super::api::Raw;
use super::context::{Machine, TRIPLE, check, failure};
use super::{Context, Linkage, Type, Value};
use super::{lend_buffer, list, non_null, take_buffer, take_message, terminated, terminated_text};
use crate::Error;

pub struct Module<'c> {
    pub context: &'c Context,
    pub(super) raw: Raw,
}

impl<'c> Module<'c> {
    /// Reads bitcode for any 64-bit target, as a module for the context's machine.
    pub fn parse(context: &'c Context, bitcode: &[u8]) -> Result<Self, Error> {
        let (buffer, mut raw) = (lend_buffer(bitcode), null_mut());
        let status = llvm!(ParseBitcodeInContext2(context.raw, buffer, &raw mut raw));
        llvm!(DisposeMemoryBuffer(buffer));
        check(status != 0).map(|()| Self { context, raw }.retargeted())
    }

    /// Like `parse`, but reads a function's body only when `link` takes it.
    pub fn parse_lazily(context: &'c Context, bitcode: &'c [u8]) -> Result<Self, Error> {
        let mut raw = null_mut();
        let status =
            llvm!(GetBitcodeModuleInContext2(context.raw, lend_buffer(bitcode), &raw mut raw));
        check(status != 0).map(|()| Self { context, raw }.retargeted())
    }

    /// Reads LLVM's assembly language.
    pub fn assemble(context: &'c Context, text: &str) -> Result<Self, Error> {
        let (start, mut raw, mut message) = (text.as_ptr().cast(), null_mut(), null_mut());
        // The parser takes the buffer, which must end in a zero.
        let buffer = llvm!(CreateMemoryBufferWithMemoryRangeCopy(start, text.len(), c"".as_ptr()));
        // Text needs its names, which the context otherwise discards.
        llvm!(ContextSetDiscardValueNames(context.raw, 0));
        let status = llvm!(ParseIRInContext(context.raw, buffer, &raw mut raw, &raw mut message));
        llvm!(ContextSetDiscardValueNames(context.raw, 1));
        if status != 0 {
            return Err(failure(take_message(message)));
        }
        Ok(Self { context, raw }.retargeted())
    }

    fn retargeted(self) -> Self {
        if !self.context.is_for_cpu {
            // The audit of a 32-bit target needs that target's own sizes.
            if self.has_wide_pointers() {
                let layout = llvm!(CreateTargetDataLayout(self.context.machine.0));
                llvm!(SetModuleDataLayout(self.raw, layout));
                llvm!(DisposeTargetData(layout));
            }
            llvm!(SetTarget(self.raw, TRIPLE.as_ptr()));
        }
        llvm!(SetModuleInlineAsm2(self.raw, c"".as_ptr(), 0));
        llvm!(SetSourceFileName(self.raw, c"".as_ptr(), 0));
        // Lists such as `llvm.used` are always linked, and keep the host's statics alive.
        let lists = self.variables().into_iter().filter(|list| list.name().starts_with("llvm."));
        lists.for_each(Value::erase);
        self
    }

    /// Whether pointers have 64 bits, as they do on a GPU.
    pub fn has_wide_pointers(&self) -> bool {
        llvm!(PointerSize(llvm!(GetModuleDataLayout(self.raw)))) == 8
    }

    pub fn bitcode(&self) -> Vec<u8> {
        take_buffer(llvm!(WriteBitcodeToMemoryBuffer(self.raw)))
    }

    /// Takes from `source` the definitions that this module lacks, and all that they reach.
    pub fn link(&self, source: Module<'_>) -> Result<(), Error> {
        for global in source.globals().filter(|global| !global.is_declaration()) {
            if !global.is_internal() {
                global.set_linkage(Linkage::IfUsed);
            }
        }
        let source = std::mem::ManuallyDrop::new(source);
        check(llvm!(LinkModules2(self.raw, source.raw)) != 0)
    }

    pub fn functions(&self) -> Vec<Value> {
        list(llvm!(GetFirstFunction(self.raw)), |f| llvm!(GetNextFunction(f))).map(Value).collect()
    }

    pub fn variables(&self) -> Vec<Value> {
        list(llvm!(GetFirstGlobal(self.raw)), |g| llvm!(GetNextGlobal(g))).map(Value).collect()
    }

    fn aliases(&self) -> impl Iterator<Item = Value> + use<> {
        list(llvm!(GetFirstGlobalAlias(self.raw)), |a| llvm!(GetNextGlobalAlias(a))).map(Value)
    }

    pub fn globals(&self) -> impl Iterator<Item = Value> + use<> {
        self.functions().into_iter().chain(self.variables()).chain(self.aliases())
    }

    /// Points each use of an alias at what it names. PTX has few kinds of alias.
    pub fn resolve_aliases(&self) {
        self.aliases().for_each(|alias| alias.replace_with(Value(llvm!(AliasGetAliasee(alias.0)))));
    }

    pub fn global(&self, name: &str) -> Option<Value> {
        let (start, len) = (name.as_ptr().cast(), name.len());
        non_null(llvm!(GetNamedFunctionWithLength(self.raw, start, len)))
            .or_else(|| non_null(llvm!(GetNamedGlobalWithLength(self.raw, start, len))))
            .or_else(|| non_null(llvm!(GetNamedGlobalAlias(self.raw, start, len))))
            .map(Value)
    }

    /// Where a struct's field starts, in bytes.
    pub fn offset_of(&self, ty: Type, field: u32) -> u64 {
        llvm!(OffsetOfElement(llvm!(GetModuleDataLayout(self.raw)), ty.0, field))
    }

    /// The function of this name, declared with `signature` if there is none.
    pub fn declare(&self, name: &str, signature: Type) -> Value {
        self.global(name).unwrap_or_else(|| self.add_function(name, signature))
    }

    /// LLVM adds a suffix if the name is taken.
    pub fn add_function(&self, name: &str, signature: Type) -> Value {
        Value(llvm!(AddFunction(self.raw, terminated(name).as_ptr(), signature.0)))
    }

    pub fn add_variable(&self, name: &str, ty: Type, address_space: u32) -> Value {
        let name = terminated(name);
        Value(llvm!(AddGlobalInAddressSpace(self.raw, ty.0, name.as_ptr(), address_space)))
    }

    /// Drops every definition that those which `is_root` picks do not reach.
    pub fn keep(&self, is_root: impl Fn(Value) -> bool) -> Result<(), Error> {
        for global in self.globals().filter(|global| !global.is_declaration()) {
            global.set_linkage(if is_root(global) { Linkage::External } else { Linkage::Internal });
        }
        self.run("globaldce")
    }

    /// Runs a pipeline in the syntax of `opt -passes`.
    pub fn run(&self, pipeline: &str) -> Result<(), Error> {
        self.run_for(self.context.machine.0, pipeline)
    }

    /// [`Self::run`], with passes that do not know that the code is for a GPU.
    pub fn run_untargeted(&self, pipeline: &str) -> Result<(), Error> {
        self.run_for(std::ptr::null_mut(), pipeline)
    }

    fn run_for(&self, machine: Raw, pipeline: &str) -> Result<(), Error> {
        // A call costs a GPU far more than a CPU, and hides which memory its pointers are in.
        // On a CPU, only what is inlined into the loop over threads gets FMA and wide vectors.
        const INLINE_THRESHOLD: i32 = 1000;
        let (options, pipeline) = (llvm!(CreatePassBuilderOptions()), terminated(pipeline));
        llvm!(PassBuilderOptionsSetInlinerThreshold(options, INLINE_THRESHOLD));
        llvm!(PassBuilderOptionsSetSLPVectorization(options, self.context.is_for_cpu.into()));
        let error = llvm!(RunPasses(self.raw, pipeline.as_ptr(), machine, options));
        llvm!(DisposePassBuilderOptions(options));
        let Some(error) = non_null(error) else { return check(false) };
        let message = llvm!(GetErrorMessage(error));
        let copy = terminated_text(message);
        llvm!(DisposeErrorMessage(message));
        Err(failure(copy))
    }

    pub fn verify(&self) -> Result<(), Error> {
        const RETURN_STATUS: i32 = 2;
        let mut message = null_mut();
        let status = llvm!(VerifyModule(self.raw, RETURN_STATUS, &raw mut message));
        let message = take_message(message);
        if status == 0 { Ok(()) } else { Err(failure(message)) }
    }

    pub fn strip_debug_info(&self) {
        llvm!(StripModuleDebugInfo(self.raw));
    }

    /// The PTX has the oldest version that the architecture allows, or `least_version` if that is later.
    pub fn into_ptx(self, least_version: u32) -> Result<String, Error> {
        const ASSEMBLY: i32 = 0;
        let machine = Machine::new(self.context.architecture, least_version)?;
        Ok(String::from_utf8_lossy(&self.emit(&machine, ASSEMBLY)?).into_owned())
    }

    /// `kind` is an `LLVMCodeGenFileType`.
    pub(super) fn emit(&self, machine: &Machine, kind: i32) -> Result<Vec<u8>, Error> {
        let (mut message, mut buffer) = (null_mut(), null_mut());
        let (message_out, buffer_out) = (&raw mut message, &raw mut buffer);
        if llvm!(TargetMachineEmitToMemoryBuffer(
            machine.0,
            self.raw,
            kind,
            message_out,
            buffer_out
        )) != 0
        {
            return Err(failure(take_message(message)));
        }
        let code = take_buffer(buffer);
        check(false).map(|()| code)
    }
}

impl Clone for Module<'_> {
    fn clone(&self) -> Self {
        Self { context: self.context, raw: llvm!(CloneModule(self.raw)) }
    }
}

impl Drop for Module<'_> {
    fn drop(&mut self) {
        llvm!(DisposeModule(self.raw));
    }
}
