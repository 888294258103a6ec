//! Work that may overlap, and points in it.

use core::ffi::c_void;
use core::fmt;
use core::ops::Deref;
use core::time::Duration;
use std::time::Instant;

use crate::cuda::event::Marker;
use crate::cuda::queue::{Keeper, Queue};
use crate::{Device, Error};

/// A [`Device`] with an order of its own: its work may overlap with that of other streams.
///
/// Launches and copies that share a buffer still run in the order that they were given, if one of
/// them writes it.
///
/// ```
/// use gpu_math::prelude::*;
///
/// let device = Device::cpu();
/// let (first, second) = (device.stream()?, device.stream()?);
/// let (x, mut y, mut z) = (device.upload(&[7u32])?, device.zeros(1)?, device.zeros(1)?);
/// first.copy(&x, &mut y)?;
/// second.copy(&y, &mut z)?; // it waits for the first, which writes `y`
/// assert_eq!(z.to_vec()?, [7]);
/// # Ok::<(), gpu_math::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Stream(Device);

impl Deref for Stream {
    type Target = Device;

    fn deref(&self) -> &Device {
        &self.0
    }
}

/// A point in a device's work, from [`Device::record`].
///
/// ```
/// use gpu_math::prelude::*;
///
/// let device = Device::cpu();
/// let (x, mut y) = (device.zeros::<f32>(1000)?, device.zeros(1000)?);
/// let start = device.record()?;
/// device.copy(&x, &mut y)?;
/// println!("the copy took {:?}", device.record()?.duration_since(&start)?);
/// # Ok::<(), gpu_math::Error>(())
/// ```
pub struct Event {
    marker: Option<Marker>,
    recorded: Instant,
}

impl Device {
    /// A new stream on this device.
    ///
    /// # Errors
    /// If the driver cannot make one.
    pub fn stream(&self) -> Result<Stream, Error> {
        let Some(queue) = self.queue() else { return Ok(Stream(Self::cpu())) };
        Ok(Stream(Self::on(Queue::new(queue.context)?)))
    }

    /// Another library's `CUstream` or `cudaStream_t`, which stays that library's.
    ///
    /// Dropping it does not wait. Launches on it may be captured into a CUDA graph.
    ///
    /// # Safety
    /// It must be a stream of this GPU's primary context, and outlive the result and every buffer
    /// that is used on it.
    ///
    /// # Errors
    /// On the CPU.
    pub unsafe fn foreign_stream(&self, stream: *mut c_void) -> Result<Stream, Error> {
        self.borrow_stream(stream, None)
    }

    pub(super) fn borrow_stream(
        &self,
        stream: *mut c_void,
        keeper: Keeper,
    ) -> Result<Stream, Error> {
        let queue = self.queue().ok_or(Error::NeedsGpu { what: "a foreign stream" })?;
        Ok(Stream(Self::on(Queue::foreign(queue.context, stream.cast(), keeper))))
    }

    /// The `CUstream` that this device's work goes to. Null is the default stream.
    pub fn raw_stream(&self) -> *mut c_void {
        self.queue().map_or(core::ptr::null_mut(), |queue| queue.stream.cast())
    }

    /// Marks the end of the work given so far.
    ///
    /// # Errors
    /// If the driver fails.
    pub fn record(&self) -> Result<Event, Error> {
        let marker = self.queue().map(|queue| Marker::timed(queue.context, queue.stream));
        Ok(Event { marker: marker.transpose()?, recorded: Instant::now() })
    }

    /// Holds back this device's later work until `event` is reached.
    ///
    /// # Errors
    /// If the driver fails.
    pub fn wait_for(&self, event: &Event) -> Result<(), Error> {
        match (self.queue(), &event.marker) {
            (Some(queue), Some(marker)) => marker.hold_back(queue.context, queue.stream),
            _ => event.synchronize(),
        }
    }
}

impl fmt::Debug for Event {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Event").field("recorded", &self.recorded).finish_non_exhaustive()
    }
}

impl Event {
    /// Waits until the work before this event is done.
    ///
    /// # Errors
    /// If the driver fails. A kernel's panic is reported by its device and its outputs.
    pub fn synchronize(&self) -> Result<(), Error> {
        self.marker.as_ref().map_or(Ok(()), Marker::synchronize)
    }

    /// Waits for both events, and gives the device's time from `earlier` to this one.
    ///
    /// # Errors
    /// If the events are on different GPUs, or the driver fails.
    pub fn duration_since(&self, earlier: &Self) -> Result<Duration, Error> {
        earlier.synchronize()?;
        self.synchronize()?;
        match (&earlier.marker, &self.marker) {
            (Some(start), Some(end)) => end.duration_since(start),
            _ => Ok(self.recorded.duration_since(earlier.recorded)),
        }
    }
}
