//! CUDA events. Every stream named here is live, and belongs to the context beside it.

use core::time::Duration;

use cudarc::driver::result;
use cudarc::driver::sys::{CUevent, CUevent_flags, CUevent_wait_flags, CUresult, CUstream};

use super::Attempt;
use super::context::{Context, driver};
use crate::Error;

/// An event that has been recorded.
pub struct Marker {
    context: &'static Context,
    handle: CUevent,
}

// SAFETY: any thread may use an event.
unsafe impl Send for Marker {}
// SAFETY: as above, and it is never recorded again.
unsafe impl Sync for Marker {}

impl Marker {
    pub fn timed(context: &'static Context, stream: CUstream) -> Result<Self, Error> {
        Self::record(context, stream, CUevent_flags::CU_EVENT_DEFAULT)
    }

    pub fn untimed(context: &'static Context, stream: CUstream) -> Result<Self, Error> {
        Self::record(context, stream, CUevent_flags::CU_EVENT_DISABLE_TIMING)
    }

    fn record(
        context: &'static Context,
        stream: CUstream,
        flags: CUevent_flags,
    ) -> Result<Self, Error> {
        let _current = context.enter()?;
        let marker = Self { context, handle: result::event::create(flags).to("create an event")? };
        // SAFETY: both are live.
        unsafe { result::event::record(marker.handle, stream) }.to("record an event")?;
        Ok(marker)
    }

    /// Makes later work on `stream` wait for this event.
    pub fn hold_back(&self, context: &Context, stream: CUstream) -> Result<(), Error> {
        let _current = context.enter()?;
        let flags = CUevent_wait_flags::CU_EVENT_WAIT_DEFAULT;
        // SAFETY: both are live.
        unsafe { result::stream::wait_event(stream, self.handle, flags) }.to("order two streams")
    }

    pub fn synchronize(&self) -> Result<(), Error> {
        let _current = self.context.enter()?;
        // SAFETY: the event is live.
        unsafe { result::event::synchronize(self.handle) }.to("wait for an event")
    }

    pub fn duration_since(&self, earlier: &Self) -> Result<Duration, Error> {
        type ElapsedTime = unsafe extern "C" fn(*mut f32, CUevent, CUevent) -> CUresult;
        let _current = self.context.enter()?;
        let mut milliseconds = 0.0;
        // SAFETY: the symbol has this type, and both events are live. `cudarc` may bind only its
        // successor, which drivers before 12.8 lack.
        unsafe {
            match driver()?.get::<ElapsedTime>(c"cuEventElapsedTime") {
                Ok(elapsed) => elapsed(&raw mut milliseconds, earlier.handle, self.handle),
                Err(_) => CUresult::CUDA_ERROR_NOT_FOUND,
            }
        }
        .to("time two events")?;
        Ok(Duration::try_from_secs_f64(f64::from(milliseconds) / 1e3).unwrap_or_default())
    }
}

impl Drop for Marker {
    fn drop(&mut self) {
        let _current = self.context.enter();
        // SAFETY: the driver keeps the event for as long as a stream needs it.
        let _ = unsafe { result::event::destroy(self.handle) };
    }
}

/// Makes later work on `second` wait for the work now on `first`.
pub fn order(context: &'static Context, first: CUstream, second: CUstream) -> Result<(), Error> {
    if first == second {
        return Ok(());
    }
    Marker::untimed(context, first)?.hold_back(context, second)
}
