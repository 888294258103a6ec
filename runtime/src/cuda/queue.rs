//! A CUDA stream, and the launches on it that may have panicked.

use core::ffi::c_void;
use core::panic::RefUnwindSafe;
use core::ptr;
use std::sync::{Arc, Mutex};

use cudarc::driver::result::{self, stream::StreamKind};
use cudarc::driver::sys::{self, CUstream};

use super::Attempt;
use super::context::Context;
use super::event::Marker;
use super::function::Function;
use super::panics::{Pending, Watch};
use crate::host::lock;
use crate::{Error, Grid};

/// What keeps a foreign stream alive, if we can hold it.
pub type Keeper = Option<Arc<dyn Send + Sync + RefUnwindSafe>>;

pub struct Queue {
    pub context: &'static Context,
    pub stream: CUstream,
    is_owned: bool,
    watch: Mutex<Watch>,
    _keeper: Keeper,
}

// SAFETY: any thread may use a stream.
unsafe impl Send for Queue {}
// SAFETY: as above.
unsafe impl Sync for Queue {}

impl Queue {
    pub fn new(context: &'static Context) -> Result<Self, Error> {
        let _current = context.enter()?;
        let stream = result::stream::create(StreamKind::NonBlocking).to("create a stream")?;
        Ok(Self { context, stream, is_owned: true, watch: Mutex::default(), _keeper: None })
    }

    /// `stream` must outlive the queue.
    pub fn foreign(context: &'static Context, stream: CUstream, keeper: Keeper) -> Self {
        Self { context, stream, is_owned: false, watch: Mutex::default(), _keeper: keeper }
    }

    /// The context must be current.
    ///
    /// # Safety
    /// `words` must point to the function's arguments, and their memory stay valid until it ends.
    #[inline]
    pub unsafe fn launch(
        &self,
        function: &'static Function,
        grid: Grid,
        words: &mut [*mut c_void],
    ) -> Result<(), Error> {
        let pending = function.alarm.as_ref().map(Pending::new);
        let [blocks, threads] = [grid.blocks, grid.threads].map(|size| (size.x, size.y, size.z));
        // SAFETY: the caller's promise.
        unsafe {
            result::launch_kernel(
                function.handle,
                blocks,
                threads,
                grid.shared_bytes,
                self.stream,
                words,
            )
        }
        .to("launch a kernel")?;
        if let Some(pending) = pending {
            lock(&self.watch).add(pending);
        }
        Ok(())
    }

    /// # Safety
    /// Both must hold this many bytes, apart from each other, until the copy ends.
    pub unsafe fn copy(&self, from: *const u8, to: *mut u8, bytes: usize) -> Result<(), Error> {
        if bytes == 0 {
            return Ok(());
        }
        let _current = self.context.enter()?;
        let (from, to) = (from.expose_provenance() as u64, to.expose_provenance() as u64);
        // SAFETY: the caller's promise. The driver tells host from device memory by the address.
        unsafe { sys::cuMemcpyAsync(to, from, bytes, self.stream) }.to("copy memory")
    }

    /// # Safety
    /// `start` must hold this many bytes on the GPU, until they are cleared.
    pub unsafe fn zero(&self, start: *mut u8, bytes: usize) -> Result<(), Error> {
        if bytes == 0 {
            return Ok(());
        }
        let _current = self.context.enter()?;
        // SAFETY: the caller's promise.
        unsafe { result::memset_d8_async(start as u64, 0, bytes, self.stream) }.to("clear memory")
    }

    /// Makes later work wait for the work now on `other`, and share in its panics.
    #[inline]
    pub fn wait_for(&self, other: &Self) -> Result<(), Error> {
        if ptr::eq(self, other) {
            return Ok(());
        }
        let inherited = lock(&other.watch).pending();
        if !ptr::eq(self.context, other.context) || self.stream != other.stream {
            Marker::untimed(other.context, other.stream)?.hold_back(self.context, self.stream)?;
        }
        let mut watch = lock(&self.watch);
        inherited.into_iter().for_each(|pending| watch.add(pending));
        Ok(())
    }

    pub fn is_idle(&self) -> bool {
        let _current = self.context.enter();
        // SAFETY: the stream is live.
        unsafe { sys::cuStreamQuery(self.stream) == sys::CUresult::CUDA_SUCCESS }
    }

    /// Waits for the work, and leaves its panics to be reported later.
    pub fn finish(&self) -> Result<(), Error> {
        let _current = self.context.enter()?;
        // SAFETY: the stream is live.
        unsafe { result::stream::synchronize(self.stream) }.to("finish its work")
    }

    pub fn synchronize(&self) -> Result<(), Error> {
        let _current = self.context.enter()?;
        let launches = lock(&self.watch).launches();
        self.finish()?;
        lock(&self.watch).check(launches)
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        // A panic that nobody asked about must be neither lost nor laid on the kernel's next launch.
        let is_pending = !lock(&self.watch).pending().is_empty();
        if is_pending && let Err(panic @ Error::KernelPanic { .. }) = self.synchronize() {
            std::eprintln!("{panic}");
        }
        if self.is_owned {
            let _current = self.context.enter();
            // SAFETY: the driver keeps the stream until its work is done.
            let _ = unsafe { result::stream::destroy(self.stream) };
        }
    }
}
