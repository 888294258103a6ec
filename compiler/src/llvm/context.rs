//! Loading LLVM, and one thread's instance of it.

use std::cell::RefCell;
use std::ffi::CStr;
use std::path::Path;
use std::ptr::null_mut;
use std::sync::Once;

use super::api::{self, Raw};
use super::fatal::on_fatal_error;
use super::{Type, bytes, lend_buffer, take_message, terminated, terminated_text};
use crate::{Architecture, Error};

pub(super) const TRIPLE: &CStr = c"nvptx64-nvidia-cuda";

thread_local! {
    static SUBJECT: RefCell<String> = const { RefCell::new(String::new()) };
    static ERRORS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

/// Loads the library, and returns its version.
pub fn load(path: &Path) -> Result<String, libloading::Error> {
    static INITIALISE: Once = Once::new();
    api::load(path)?;
    INITIALISE.call_once(|| {
        llvm!(InitializeNVPTXTargetInfo());
        llvm!(InitializeNVPTXTarget());
        llvm!(InitializeNVPTXTargetMC());
        llvm!(InitializeNVPTXAsmPrinter());
        // A short loop must be unrolled for the arrays that it indexes to stay in registers.
        let options = [c"gpu-math", c"-unroll-threshold=1500", c"-unroll-full-max-count=64"];
        let options = options.map(CStr::as_ptr);
        llvm!(ParseCommandLineOptions(options.len() as i32, options.as_ptr(), c"".as_ptr()));
        llvm!(InstallFatalErrorHandler(on_fatal_error));
    });
    let (mut major, mut minor, mut patch) = (0, 0, 0);
    llvm!(GetVersion(&raw mut major, &raw mut minor, &raw mut patch));
    Ok(format!("{major}.{minor}.{patch}"))
}

/// Names this thread's work in LLVM's errors.
pub fn working_on(subject: String) {
    SUBJECT.set(subject);
}

extern "C" fn on_diagnostic(diagnostic: Raw, _: Raw) {
    const ERROR: i32 = 0;
    if llvm!(GetDiagInfoSeverity(diagnostic)) == ERROR {
        ERRORS.with_borrow_mut(|errors| {
            errors.push(take_message(llvm!(GetDiagInfoDescription(diagnostic))));
        });
    }
}

pub(super) fn failure(message: String) -> Error {
    Error::Llvm { subject: SUBJECT.with_borrow(String::clone), message }
}

/// Fails if the last call did, or if LLVM has reported an error since the last check.
pub(super) fn check(has_failed: bool) -> Result<(), Error> {
    let errors = ERRORS.take();
    if has_failed || !errors.is_empty() { Err(failure(errors.join("; "))) } else { Ok(()) }
}

/// LLVM's description of a processor.
pub(super) struct Machine(pub(super) Raw);

impl Machine {
    pub(super) fn new(architecture: Architecture, least_ptx_version: u32) -> Result<Self, Error> {
        const AGGRESSIVE: i32 = 3;
        let cpu = terminated(&architecture.to_string());
        let version = architecture.ptx_version().max(least_ptx_version);
        let features = terminated(&format!("+ptx{version}"));
        Self::of(TRIPLE, [&cpu, &features], AGGRESSIVE, 0)
    }

    /// The numbers are an `LLVMCodeGenOptLevel` and an `LLVMRelocMode`.
    pub(super) fn of(
        triple: &CStr,
        [cpu, features]: [&CStr; 2],
        level: i32,
        relocation: i32,
    ) -> Result<Self, Error> {
        let [triple, cpu, features] = [triple, cpu, features].map(CStr::as_ptr);
        let (mut target, mut message) = (null_mut(), null_mut());
        if llvm!(GetTargetFromTriple(triple, &raw mut target, &raw mut message)) != 0 {
            return Err(failure(take_message(message)));
        }
        Ok(Self(llvm!(CreateTargetMachine(target, triple, cpu, features, level, relocation, 0))))
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        llvm!(DisposeTargetMachine(self.0));
    }
}

/// An LLVM context, with a machine for one GPU architecture, or for a CPU.
pub struct Context {
    pub(super) raw: Raw,
    pub architecture: Architecture,
    pub(super) machine: Machine,
    /// Whether its modules stay code for the CPU that rustc made them for.
    pub is_for_cpu: bool,
}

impl Context {
    pub fn new(architecture: Architecture) -> Result<Self, Error> {
        let machine = Machine::new(architecture, 0)?;
        let raw = llvm!(ContextCreate());
        llvm!(ContextSetDiscardValueNames(raw, 1));
        llvm!(ContextSetDiagnosticHandler(raw, on_diagnostic, null_mut()));
        Ok(Self { raw, architecture, machine, is_for_cpu: false })
    }

    /// In bytes.
    pub fn size_of(&self, ty: Type) -> u64 {
        let layout = llvm!(CreateTargetDataLayout(self.machine.0));
        let size = llvm!(ABISizeOfType(layout, ty.0));
        llvm!(DisposeTargetData(layout));
        size
    }

    pub fn void(&self) -> Type {
        Type(llvm!(VoidTypeInContext(self.raw)))
    }

    pub fn integer(&self, bits: u32) -> Type {
        Type(llvm!(IntTypeInContext(self.raw, bits)))
    }

    pub fn pointer(&self) -> Type {
        Type(llvm!(PointerTypeInContext(self.raw, 0)))
    }

    pub fn bytes(&self, count: u64) -> Type {
        self.integer(8).array(count)
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        llvm!(ContextDispose(self.raw));
    }
}

/// The bitcode that an object file carries beside its machine code, if it is one and does.
pub fn embedded_bitcode(object: &[u8]) -> Option<Vec<u8>> {
    let (buffer, mut message, mut found) = (lend_buffer(object), null_mut(), None);
    let binary = llvm!(CreateBinary(buffer, null_mut(), &raw mut message));
    if binary.is_null() {
        take_message(message);
    } else {
        let section = llvm!(ObjectFileCopySectionIterator(binary));
        while llvm!(ObjectFileIsSectionIteratorAtEnd(binary, section)) == 0 {
            let name = llvm!(GetSectionName(section));
            // The first is its name in ELF and COFF, and the second in Mach-O.
            if !name.is_null() && matches!(&*terminated_text(name), ".llvmbc" | "__bitcode") {
                let size = llvm!(GetSectionSize(section)) as usize;
                found = Some(bytes(llvm!(GetSectionContents(section)), size));
            }
            llvm!(MoveToNextSection(section));
        }
        llvm!(DisposeSectionIterator(section));
        llvm!(DisposeBinary(binary));
    }
    llvm!(DisposeMemoryBuffer(buffer));
    found
}
