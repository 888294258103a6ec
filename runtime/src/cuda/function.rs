//! A kernel's PTX, compiled by the driver on its first launch.

use core::ffi::{CStr, c_void};
use core::ptr;
use std::boxed::Box;
use std::sync::{PoisonError, RwLock};
use std::vec::Vec;

use gpu_math_protocol::ptx::LINE_DIRECTIVE;

use super::alarm::Alarm;
use super::capture::OutsideGraph;
use super::context::Context;
use super::driver::{self, Status};
use super::mma;
use super::tuning::{Marked, Shape};
use super::types::CUfunction_attribute::{
    CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES as MAX_DYNAMIC_SHARED,
    CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK as MAX_THREADS,
    CU_FUNC_ATTRIBUTE_NUM_REGS as REGISTERS, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES as STATIC_SHARED,
};
use super::types::CUjit_option::{
    CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, CU_JIT_GENERATE_LINE_INFO,
};
use super::types::{CUfunction, CUfunction_attribute, CUmodule};
use crate::Error;
use crate::host::code::Compiled;
use crate::host::grid::Limits;

/// It stays loaded as long as the process.
pub struct Function {
    pub limits: Limits,
    pub(super) handle: CUfunction,
    /// `None` if the kernel cannot panic.
    pub(super) alarm: Option<Alarm>,
    #[cfg(gpu_math_stability)]
    module: CUmodule,
}

#[cfg(gpu_math_stability)]
impl Function {
    /// The address of a variable in its module. The context must be current.
    pub fn variable(&self, name: gpu_math_protocol::ptx::Variable) -> Result<*mut u8, Error> {
        super::alarm::variable(self.module, name).map(|(address, _)| address as *mut u8)
    }
}

// SAFETY: any thread may launch a function.
unsafe impl Send for Function {}
// SAFETY: as above.
unsafe impl Sync for Function {}

/// One kernel, for each GPU and shape that it has been launched with.
pub struct Functions(RwLock<Vec<Loaded>>);

struct Loaded {
    ordinal: usize,
    /// `None` if it suits any launch.
    shape: Option<Shape>,
    function: &'static Function,
}

/// After this many on one GPU, every other shape shares one function.
const MAX_SHAPES: usize = 4;

impl Functions {
    pub const fn new() -> Self {
        Self(RwLock::new(Vec::new()))
    }

    /// `context` must be current.
    #[inline]
    pub fn get(
        &self,
        context: &'static Context,
        kernel: &'static str,
        entry: &str,
        code: &Compiled,
        shape: Shape,
    ) -> Result<&'static Function, Error> {
        let is_here = |each: &&Loaded| each.ordinal == context.ordinal;
        let find = |loaded: &[Loaded]| {
            let suits = |each: &&Loaded| each.shape.is_none_or(|known| known == shape);
            Some(loaded.iter().filter(is_here).find(suits)?.function)
        };
        if let Some(function) = find(&self.0.read().unwrap_or_else(PoisonError::into_inner)) {
            return Ok(function);
        }
        let mut loaded = self.0.write().unwrap_or_else(PoisonError::into_inner);
        if let Some(function) = find(&loaded) {
            return Ok(function);
        }
        let _outside = OutsideGraph::enter();
        let shape = (loaded.iter().filter(is_here).count() < MAX_SHAPES).then_some(shape);
        let module = load(context, kernel, entry, code, shape)?;
        let function = prepare(context, module, kernel, entry, code).inspect_err(|_| {
            // SAFETY: nothing has been launched from it.
            let _ = unsafe { driver::cuModuleUnload(module) };
        })?;
        let function = Box::leak(Box::new(function));
        loaded.push(Loaded { ordinal: context.ordinal, shape, function });
        Ok(function)
    }
}

fn terminated(text: &str) -> Vec<u8> {
    [text.as_bytes(), b"\0"].concat()
}

#[cold]
fn load(
    context: &'static Context,
    kernel: &'static str,
    entry: &str,
    code: &Compiled,
    shape: Option<Shape>,
) -> Result<CUmodule, Error> {
    let marked = Marked::new(kernel, code.ptx, code.marks)?;
    if mma::is_used_by(code.ptx)
        && let Some(form) = context.mma()?
    {
        // The instruction needs 64 registers. So the kernel gets no limit on them, and if its own
        // launch bounds allow fewer, it runs without the instruction.
        match compile(kernel, &mma::enable(&marked.edited(shape, None), form)) {
            Err(Error::Rejected { .. }) => {}
            outcome => return outcome,
        }
    }
    let ptx = marked.tuned(shape, |probe| {
        let module = compile(kernel, probe)?;
        let registers = find_entry(module, entry).and_then(|handle| inspect(handle, REGISTERS));
        // SAFETY: nothing has been launched from it.
        unsafe { driver::cuModuleUnload(module) }.to("unload a kernel")?;
        registers
    })?;
    compile(kernel, &ptx)
}

pub(super) fn find_entry(module: CUmodule, entry: &str) -> Result<CUfunction, Error> {
    let (entry, mut handle) = (terminated(entry), ptr::null_mut());
    // SAFETY: the module is loaded, and the name ends with a zero.
    unsafe { driver::cuModuleGetFunction(&raw mut handle, module, entry.as_ptr().cast()) }
        .to("find a kernel")?;
    Ok(handle)
}

fn inspect(handle: CUfunction, attribute: CUfunction_attribute) -> Result<u32, Error> {
    let mut value = 0;
    // SAFETY: the function's module is loaded.
    unsafe { driver::cuFuncGetAttribute(&raw mut value, attribute, handle) }
        .to("inspect a kernel")?;
    Ok(value as u32)
}

#[cold]
pub(super) fn compile(kernel: &'static str, ptx: &str) -> Result<CUmodule, Error> {
    let has_lines = ptx.contains(LINE_DIRECTIVE);
    let (ptx, mut log, mut module) = (terminated(ptx), [0u8; 2048], ptr::null_mut());
    let mut options =
        [CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, CU_JIT_GENERATE_LINE_INFO];
    let mut values: [*mut c_void; 3] = [
        log.as_mut_ptr().cast(),
        ptr::without_provenance_mut(log.len()),
        ptr::without_provenance_mut(1),
    ];
    // SAFETY: the text ends with a zero, and each option has its value.
    let status = unsafe {
        driver::cuModuleLoadDataEx(
            &raw mut module,
            ptx.as_ptr().cast(),
            2 + u32::from(has_lines),
            options.as_mut_ptr(),
            values.as_mut_ptr(),
        )
    };
    match (status, CStr::from_bytes_until_nul(&log).unwrap_or_default()) {
        (Status::SUCCESS, _) => Ok(module),
        (Status::UNSUPPORTED_PTX_VERSION, _) => Err(Error::DriverTooOld { kernel }),
        (_, log) if log.is_empty() => status.to("load a kernel").map(|()| module),
        (_, log) => Err(Error::Rejected { kernel, log: log.to_string_lossy().trim_end().into() }),
    }
}

#[cold]
fn prepare(
    context: &'static Context,
    module: CUmodule,
    kernel: &'static str,
    entry: &str,
    code: &Compiled,
) -> Result<Function, Error> {
    let handle = find_entry(module, entry)?;
    let shared_bytes = context.max_shared_bytes.saturating_sub(inspect(handle, STATIC_SHARED)?);
    // Without this, a launch may ask for only 48 KiB.
    // SAFETY: the function's module is loaded.
    unsafe { driver::cuFuncSetAttribute(handle, MAX_DYNAMIC_SHARED, shared_bytes as i32) }
        .to("allow a kernel shared memory")?;
    let limits = Limits { threads: inspect(handle, MAX_THREADS)?, shared_bytes };
    if code.stack_bytes != 0 {
        context.reserve_stack(code.stack_bytes as usize)?;
    }
    let alarm = (!code.panics.is_empty()).then(|| Alarm::connect(context, module, kernel, code));
    Ok(Function {
        limits,
        handle,
        alarm: alarm.transpose()?,
        #[cfg(gpu_math_stability)]
        module,
    })
}
