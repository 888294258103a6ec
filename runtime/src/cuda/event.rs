//! CUDA events, and the order between streams.
//!
//! Every stream named here is live, and belongs to the context beside it.

use core::ptr;
use core::time::Duration;

use cudarc::driver::sys::{CUevent, CUevent_flags, CUstream};

use super::capture::{self, OutsideGraph};
use super::context::Context;
use super::driver;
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

    fn untimed(context: &'static Context, stream: CUstream) -> Result<Self, Error> {
        Self::record(context, stream, CUevent_flags::CU_EVENT_DISABLE_TIMING)
    }

    fn record(
        context: &'static Context,
        stream: CUstream,
        flags: CUevent_flags,
    ) -> Result<Self, Error> {
        let (_current, mut handle) = (context.enter()?, ptr::null_mut());
        // SAFETY: the pointer is valid.
        unsafe { driver::cuEventCreate(&raw mut handle, flags) }.to("create an event")?;
        let marker = Self { context, handle };
        // SAFETY: both are live.
        unsafe { driver::cuEventRecord(handle, stream) }.to("record an event")?;
        Ok(marker)
    }

    /// Makes later work on `stream` wait for this event.
    pub fn hold_back(&self, context: &Context, stream: CUstream) -> Result<(), Error> {
        let _current = context.enter()?;
        // SAFETY: both are live.
        unsafe { driver::cuStreamWaitEvent(stream, self.handle, 0) }.to("order two streams")
    }

    pub fn synchronize(&self) -> Result<(), Error> {
        let _current = self.context.enter()?;
        // SAFETY: the event is live.
        unsafe { driver::cuEventSynchronize(self.handle) }.to("wait for an event")
    }

    pub fn duration_since(&self, earlier: &Self) -> Result<Duration, Error> {
        let _current = self.context.enter()?;
        let mut milliseconds = 0.0;
        // SAFETY: both events are live.
        unsafe { driver::cuEventElapsedTime(&raw mut milliseconds, earlier.handle, self.handle) }
            .to("time two events")?;
        Ok(Duration::try_from_secs_f64(f64::from(milliseconds) / 1e3).unwrap_or_default())
    }
}

impl Drop for Marker {
    fn drop(&mut self) {
        let _current = self.context.enter();
        // SAFETY: the driver keeps the event for as long as a stream needs it.
        let _ = unsafe { driver::cuEventDestroy_v2(self.handle) };
    }
}

/// A stream, with its context.
type Place = (&'static Context, CUstream);

/// Makes the host wait for `stream`, whose context must be current.
pub fn finish(stream: CUstream) -> Result<(), Error> {
    let _outside = OutsideGraph::enter();
    // SAFETY: the stream is live.
    unsafe { driver::cuStreamSynchronize(stream) }.to("finish its work")
}

/// Makes later work on `second` wait for the work now on `first`.
pub fn order(first: Place, second: Place) -> Result<(), Error> {
    if is_same(first, second) {
        return Ok(());
    }
    if is_capturing(second)? && !is_capturing(first)? {
        // A graph cannot wait for work outside it, so that must end before the graph exists.
        let _current = first.0.enter()?;
        return finish(first.1);
    }
    Marker::untimed(first.0, first.1)?.hold_back(second.0, second.1)
}

/// Makes the stream of some memory's `owner` wait for the `user` that it was lent to. The host never
/// waits. If just one of the two is being captured, whoever launches the graph must order them.
pub fn hand_back(user: Place, owner: Place) -> Result<(), Error> {
    if is_same(user, owner) || is_capturing(user)? != is_capturing(owner)? {
        return Ok(());
    }
    order(user, owner)
}

fn is_same(first: Place, second: Place) -> bool {
    ptr::eq(first.0, second.0) && first.1 == second.1
}

fn is_capturing((context, stream): Place) -> Result<bool, Error> {
    let _current = context.enter()?;
    Ok(capture::is_capturing(stream))
}
