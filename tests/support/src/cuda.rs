//! Launches and times CUDA C++ kernels beside ours, on the same buffers.

use std::ffi::{CString, c_void};
use std::ptr;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use cudarc::driver::sys::{self, CUevent_flags};
use cudarc::driver::{CudaContext, result};

use crate::compile_cuda;

/// The first GPU's primary context and null stream, which `Device::cuda(0)` also uses.
pub struct Cuda {
    context: Arc<CudaContext>,
}

/// Compiled CUDA C++. It stays loaded until the process ends.
pub struct Module(sys::CUmodule);

/// An `extern "C"` kernel.
#[derive(Clone, Copy)]
pub struct Function(sys::CUfunction);

// SAFETY: the driver's handles may be used on any thread, and this one is never freed.
unsafe impl Send for Function {}
// SAFETY: as above.
unsafe impl Send for Module {}

impl Cuda {
    /// Binds the context to this thread.
    pub fn new() -> Result<Self> {
        // SAFETY: it loads only NVIDIA's driver, whose initialisers may run on any thread.
        ensure!(unsafe { sys::is_culib_present() }, "there is no NVIDIA driver");
        Ok(Self { context: CudaContext::new(0)? })
    }

    /// The GPU's model.
    pub fn name(&self) -> Result<String> {
        Ok(self.context.name()?)
    }

    /// Compiles `source` for this GPU with nvcc, and loads it.
    pub fn compile(&self, source: &str, flags: &[&str]) -> Result<Module> {
        let (major, minor) = self.context.compute_capability()?;
        let cubin = compile_cuda(source, &format!("sm_{major}{minor}"), flags)?;
        self.context.bind_to_thread()?;
        // SAFETY: it is a whole cubin, which the driver copies.
        Ok(Module(unsafe { result::module::load_data(cubin.as_ptr().cast()) }?))
    }

    /// The seconds that the GPU takes over what `work` launches.
    pub fn time(&self, work: impl FnOnce() -> Result<()>) -> Result<f64> {
        let stream = self.context.default_stream();
        let event = || self.context.new_event(Some(CUevent_flags::CU_EVENT_DEFAULT));
        let (start, end) = (event()?, event()?);
        start.record(&stream)?;
        work()?;
        end.record(&stream)?;
        Ok(f64::from(start.elapsed_ms(&end)?) / 1e3)
    }

    /// Waits for everything that was launched.
    pub fn synchronize(&self) -> Result<()> {
        Ok(self.context.synchronize()?)
    }
}

impl Module {
    /// Finds a kernel by name.
    pub fn function(&self, name: &str) -> Result<Function> {
        // SAFETY: the module is never unloaded.
        let function = unsafe { result::module::get_function(self.0, CString::new(name)?) };
        Ok(Function(function.with_context(|| format!("no CUDA kernel is named `{name}`"))?))
    }
}

impl Function {
    /// Launches `blocks` blocks of `threads` threads. Each argument is in the low bits of a word.
    ///
    /// # Safety
    /// The arguments must be those that the kernel takes, and valid for all that it does with them.
    #[inline]
    pub unsafe fn launch<const N: usize>(
        self,
        blocks: u32,
        threads: u32,
        arguments: [u64; N],
    ) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.launch_2d((blocks, 1), (threads, 1), 0, arguments) }
    }

    /// [`Self::launch`] with two dimensions, and with dynamic shared memory.
    ///
    /// # Safety
    /// As for [`Self::launch`].
    #[inline]
    pub unsafe fn launch_2d<const N: usize>(
        self,
        blocks: (u32, u32),
        threads: (u32, u32),
        shared_bytes: u32,
        arguments: [u64; N],
    ) -> Result<()> {
        let mut pointers = arguments.each_ref().map(|word| ptr::from_ref(word) as *mut c_void);
        let [grid, block] = [blocks, threads].map(|(x, y)| (x, y, 1));
        let stream = result::stream::null();
        // SAFETY: the caller's promise, and the driver only reads the words.
        Ok(unsafe {
            result::launch_kernel(self.0, grid, block, shared_bytes, stream, &mut pointers)
        }?)
    }
}
