//! An allocation, which outlasts the work that uses it.

use core::ptr;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::alloc::{self, Layout};

use super::users::{Usage, Users};
use crate::cuda::queue::Queue;
use crate::cuda::suspect::{Interest, Sources};
use crate::cuda::{allocation, event};
use crate::{Device, Error};

/// What CUDA gives, so that a cast works on both backends or on neither.
const ALIGNMENT: usize = 256;
const MANY_READERS: usize = 32;

#[derive(Clone, Copy)]
pub enum Origin {
    Heap(Layout),
    Gpu,
    Pinned,
    /// Somebody else frees it, or it has no bytes.
    Borrowed,
}

pub struct Memory {
    pub start: *mut u8,
    pub device: Device,
    origin: Origin,
    pub(super) users: Users<Queue, MANY_READERS>,
    pub(super) sources: Sources,
    /// Whether work may write it that `sources` knows nothing of: through a pointer, or in a graph.
    is_exposed: AtomicBool,
}

// SAFETY: it owns plain bytes, and Rust's borrows of its owner decide who may use them.
unsafe impl Send for Memory {}
// SAFETY: as above.
unsafe impl Sync for Memory {}

impl Memory {
    /// Room for `len` elements. Only the CPU's is zeroed.
    pub fn allocate<T>(device: &Device, len: usize, is_pinned: bool) -> Result<Self, Error> {
        const { assert!(align_of::<T>() <= ALIGNMENT, "an element may be aligned to 256 bytes at most") };
        let exhausted =
            || Error::OutOfMemory { bytes: len as u128 * size_of::<T>().max(1) as u128 };
        let layout = Layout::array::<T>(len).and_then(|layout| layout.align_to(ALIGNMENT));
        let layout = layout.ok().filter(|_| len <= isize::MAX as usize).ok_or_else(exhausted)?;
        let (start, origin) = match device.queue() {
            _ if layout.size() == 0 => (ptr::without_provenance_mut(ALIGNMENT), Origin::Borrowed),
            // SAFETY: the size is not zero.
            None => (unsafe { alloc::alloc_zeroed(layout) }, Origin::Heap(layout)),
            Some(queue) if is_pinned => {
                (allocation::pinned(queue.context, layout.size())?, Origin::Pinned)
            }
            Some(queue) => (allocation::on_gpu(queue.context, layout.size())?, Origin::Gpu),
        };
        if start.is_null() { Err(exhausted()) } else { Ok(Self::new(device, start, origin)) }
    }

    pub fn new(device: &Device, start: *mut u8, origin: Origin) -> Self {
        let (users, sources) = (Users::new(), Sources::default());
        Self { start, device: device.clone(), origin, users, sources, is_exposed: false.into() }
    }

    pub fn expose(&self) {
        self.is_exposed.store(true, Relaxed);
    }

    /// Waits until the host may use the memory, and reports a panic of the kernels that wrote it.
    pub fn settle(&self, usage: Usage) -> Result<(), Error> {
        let own = self.device.queue().filter(|_| self.is_exposed.load(Relaxed));
        let interest = if own.is_some() { Interest::AllLaunches } else { Interest::OwnLaunches };
        let users = self.users.conflicts(usage);
        users.iter().chain(own).try_for_each(|queue| queue.synchronize(interest))?;
        self.sources.report()
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        #[cfg(gpu_math_stability)]
        crate::stability::allocations::remove(self.start);
        let (users, own) = (self.users.conflicts(Usage::Write), self.device.queue());
        if let (Origin::Borrowed, Some(own)) = (self.origin, own) {
            for user in users {
                // Only a failed context has an error here, and its next use reports that.
                let _ = event::hand_back((user.context, user.stream), (own.context, own.stream));
            }
            return;
        }
        // The device's own queue stands for the launches that took a raw pointer.
        if users.iter().chain(own).any(|queue| queue.is_capturing() || queue.finish().is_err()) {
            // A graph may use it at any later time, and a failed context can free nothing.
            return;
        }
        // SAFETY: the memory came from this allocator, and nothing uses it now.
        unsafe {
            match (self.origin, self.device.queue()) {
                (Origin::Heap(layout), _) => alloc::dealloc(self.start, layout),
                (Origin::Gpu, Some(queue)) => allocation::free_on_gpu(queue.context, self.start),
                (Origin::Pinned, Some(queue)) => allocation::free_pinned(queue.context, self.start),
                _ => {}
            }
        }
    }
}
