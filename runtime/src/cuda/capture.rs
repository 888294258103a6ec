//! Working while another library captures a stream into a CUDA graph.

use cudarc::driver::sys::CUstream;
use cudarc::driver::sys::CUstreamCaptureMode::{self, CU_STREAM_CAPTURE_MODE_RELAXED};

use super::driver::{self, Status};

/// Whether work on this live stream goes into a graph, and does not run. Its context must be current.
#[inline]
pub fn is_capturing(stream: CUstream) -> bool {
    let mut state = 0;
    // The default stream cannot be captured. A context that has failed says so at the next call.
    // SAFETY: the stream is live, and the pointer is valid.
    !stream.is_null()
        && unsafe { driver::cuStreamIsCapturing(stream, &raw mut state) } == Status::SUCCESS
        && state != 0
}

/// While it lasts, this thread may allocate, free, and wait for streams that are not being captured.
///
/// The driver otherwise fails any capture in the process on such a call, for fear that the graph
/// was meant to repeat it.
pub struct OutsideGraph(CUstreamCaptureMode);

impl OutsideGraph {
    pub fn enter() -> Self {
        let mut guard = Self(CU_STREAM_CAPTURE_MODE_RELAXED);
        guard.swap_modes();
        guard
    }

    /// A driver that lacks the call has no modes.
    fn swap_modes(&mut self) {
        // SAFETY: the pointer is valid.
        let _ = unsafe { driver::cuThreadExchangeStreamCaptureMode(&raw mut self.0) };
    }
}

impl Drop for OutsideGraph {
    fn drop(&mut self) {
        self.swap_modes();
    }
}
