//! A CUDA stream, and the launches on it that may have panicked.

use core::ffi::c_void;
use core::mem::ManuallyDrop;
use core::panic::RefUnwindSafe;
use core::sync::atomic::AtomicU64;
use core::sync::atomic::Ordering::{Acquire, Release};
use core::{mem, ptr};
use std::sync::{Arc, Mutex};

use super::alarm::{self, RunsOn};
use super::capture::{self, OutsideGraph};
use super::context::Context;
use super::driver::{self, Status};
use super::event;
use super::function::Function;
use super::spare::Spare;
use super::suspect::{Interest, Suspect};
use super::types::CUstream;
use super::types::CUstream_flags::CU_STREAM_NON_BLOCKING;
use super::watch::Watch;
use crate::host::lock;
use crate::host::users::Ordered;
use crate::{Error, Grid};

/// What keeps a foreign stream alive, if we can hold it.
pub type Keeper = Option<Arc<dyn Send + Sync + RefUnwindSafe>>;

enum Kind {
    Default,
    Owned,
    /// The queue drops it by hand. The audit trusts that code, and would otherwise follow the drop
    /// of a `Device` to the destructor of any trait object.
    Borrowed(ManuallyDrop<Keeper>),
}

pub struct Queue {
    pub context: &'static Context,
    pub stream: CUstream,
    pub spare: Spare,
    kind: Kind,
    /// How many launches and copies it has been given, and how many are known to have ended.
    given: AtomicU64,
    finished: AtomicU64,
    /// Held while work is given, so that its number is its place in the stream.
    watch: Mutex<Watch>,
}

// SAFETY: any thread may use a stream.
unsafe impl Send for Queue {}
// SAFETY: as above.
unsafe impl Sync for Queue {}

impl Queue {
    pub fn new(context: &'static Context) -> Result<Self, Error> {
        let (_current, mut stream) = (context.enter()?, ptr::null_mut());
        // SAFETY: the pointer is valid.
        unsafe { driver::cuStreamCreate(&raw mut stream, CU_STREAM_NON_BLOCKING) }
            .to("create a stream")?;
        Ok(Self::on(context, stream, Kind::Owned))
    }

    pub fn default_of(context: &'static Context) -> Self {
        Self::on(context, ptr::null_mut(), Kind::Default)
    }

    /// `stream` must outlive the queue.
    pub fn foreign(context: &'static Context, stream: CUstream, keeper: Keeper) -> Self {
        Self::on(context, stream, Kind::Borrowed(ManuallyDrop::new(keeper)))
    }

    fn on(context: &'static Context, stream: CUstream, kind: Kind) -> Self {
        let (spare, given, finished, watch) = Default::default();
        Self { context, stream, spare, kind, given, finished, watch }
    }

    pub fn is_capturing(&self) -> bool {
        let _current = self.context.enter();
        capture::is_capturing(self.stream)
    }

    #[inline]
    fn give<T>(&self, work: impl FnOnce(&mut Watch, u64) -> Result<T, Error>) -> Result<T, Error> {
        let mut watch = lock(&self.watch);
        let number = self.given.load(Acquire) + 1;
        let result = work(&mut watch, number);
        self.given.store(number, Release);
        result
    }

    /// The context must be current. There is no suspect if the kernel cannot panic, or is captured.
    ///
    /// # Safety
    /// `words` must point to the function's arguments, and their memory stay valid until it ends.
    #[inline]
    pub unsafe fn launch(
        &self,
        function: &'static Function,
        Grid { blocks, threads, shared_bytes, .. }: Grid,
        words: &mut [*mut c_void],
        is_captured: bool,
    ) -> Result<Option<Arc<Suspect>>, Error> {
        if let Some(alarm) = function.alarm.as_ref().filter(|_| is_captured) {
            alarm.leave_unwatched(RunsOn::AnyStream);
            // Every replay has the same `%gridid`, so one that failed would stop the next.
            if let Some((table, bytes)) = alarm.failed_launches {
                // SAFETY: the table is a variable of a module that is never unloaded.
                unsafe { self.zero(table as *mut u8, bytes) }?;
            }
        }
        self.give(|watch, number| {
            let alarm = function.alarm.as_ref().filter(|_| !is_captured);
            let suspect = alarm.map(|alarm| watch.launch(alarm, number));
            // SAFETY: the caller's promise.
            unsafe {
                driver::cuLaunchKernel(
                    function.handle,
                    blocks.x,
                    blocks.y,
                    blocks.z,
                    threads.x,
                    threads.y,
                    threads.z,
                    shared_bytes,
                    self.stream,
                    words.as_mut_ptr(),
                    ptr::null_mut(),
                )
            }
            .to("launch a kernel")?;
            Ok(suspect)
        })
    }

    /// # Safety
    /// Both must hold this many bytes, apart from each other, until the copy ends.
    pub unsafe fn copy(&self, from: *const u8, to: *mut u8, bytes: usize) -> Result<(), Error> {
        if bytes == 0 {
            return Ok(());
        }
        let _current = self.context.enter()?;
        let (from, to) = (from.expose_provenance() as u64, to.expose_provenance() as u64);
        self.give(|_, _| {
            // SAFETY: the caller's promise. The driver tells host from device memory by the address.
            unsafe { driver::cuMemcpyAsync(to, from, bytes, self.stream) }.to("copy memory")
        })
    }

    /// # Safety
    /// `start` must hold this many bytes on the GPU, until they are cleared.
    pub unsafe fn zero(&self, start: *mut u8, bytes: usize) -> Result<(), Error> {
        if bytes == 0 {
            return Ok(());
        }
        let _current = self.context.enter()?;
        self.give(|_, _| {
            // SAFETY: the caller's promise.
            unsafe { driver::cuMemsetD8Async(start as u64, 0, bytes, self.stream) }
                .to("clear memory")
        })
    }

    /// Shares in the panics of launches whose results the latest work uses.
    pub fn inherit(&self, suspects: &[Arc<Suspect>]) {
        for suspect in suspects {
            lock(&self.watch).inherit(suspect, self.given.load(Acquire));
        }
    }

    /// Waits for the work, and leaves its panics to be reported later.
    pub fn finish(&self) -> Result<(), Error> {
        let (_current, given) = (self.context.enter()?, self.given.load(Acquire));
        event::finish(self.stream)?;
        self.finished.fetch_max(given, Release);
        Ok(())
    }

    /// Waits for the work, and reports the first of its panics that concerns this thread.
    pub fn synchronize(&self, interest: Interest) -> Result<(), Error> {
        self.finish()?;
        let finished = self.finished.load(Acquire);
        lock(&self.watch).check(finished, interest)?;
        if interest == Interest::AllLaunches {
            alarm::report_unwatched(self.context, self.stream)?;
        }
        Ok(())
    }
}

impl Ordered for Queue {
    #[inline]
    fn wait_for(&self, other: &Self) -> Result<(), Error> {
        // Any use of the default stream may be illegal during a capture, so none is made in vain.
        let has_ended = || other.finished.load(Acquire) == other.given.load(Acquire);
        if ptr::eq(self, other) || has_ended() && self.is_capturing() {
            return Ok(());
        }
        event::order((other.context, other.stream), (self.context, self.stream))
    }

    fn is_idle(&self) -> bool {
        let (_current, _outside) = (self.context.enter(), OutsideGraph::enter());
        // SAFETY: the stream is live.
        !self.is_capturing() && unsafe { driver::cuStreamQuery(self.stream) } == Status::SUCCESS
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        if !self.spare.is_empty() && !self.is_capturing() && self.finish().is_ok() {
            // SAFETY: only this queue has used it, and its work has ended.
            unsafe { self.spare.free(self.context) };
        }
        let is_borrowed = matches!(self.kind, Kind::Borrowed(_));
        let stream = is_borrowed.then_some(RunsOn::Stream(self.stream.addr()));
        mem::take(&mut *lock(&self.watch)).abandon(*self.finished.get_mut(), stream);
        if matches!(self.kind, Kind::Owned) {
            let _current = self.context.enter();
            // SAFETY: the driver keeps the stream until its work is done.
            let _ = unsafe { driver::cuStreamDestroy_v2(self.stream) };
        }
        if let Kind::Borrowed(keeper) = &mut self.kind {
            drop(keeper.take());
        }
    }
}
