//! An allocation, and the queues that may still be using it.

use core::ptr;
use std::alloc::{self, Layout};
use std::string::{String, ToString};
use std::sync::{Arc, Mutex};
use std::vec::Vec;
use std::{format, vec};

use super::argument::{Loan, Owner};
use super::lock;
use crate::cuda::queue::Queue;
use crate::cuda::{allocation, event};
use crate::{Device, Error};

/// What CUDA gives, so that a cast works on both backends or on neither.
const ALIGNMENT: usize = 256;
const MANY_READERS: usize = 32;

#[derive(Clone, Copy, PartialEq)]
pub enum Usage {
    Read,
    Write,
}

#[derive(Clone, Copy)]
pub enum Origin {
    Heap(Layout),
    Gpu,
    Pinned,
    /// Somebody else frees it, or it has no bytes.
    Borrowed,
}

#[derive(Default)]
struct Users {
    writer: Option<Arc<Queue>>,
    /// Each of these has waited for the writer.
    readers: Vec<Arc<Queue>>,
}

pub struct Memory {
    pub start: *mut u8,
    pub device: Device,
    origin: Origin,
    users: Mutex<Users>,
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
        Self { start, device: device.clone(), origin, users: Mutex::default() }
    }

    /// Makes `queue` wait for the work that conflicts with `usage`.
    fn acquire(&self, queue: &Arc<Queue>, usage: Usage) -> Result<(), Error> {
        let Users { writer, readers } = &mut *lock(&self.users);
        let is_this = |other: &Arc<Queue>| Arc::ptr_eq(other, queue);
        if usage == Usage::Write {
            writer.iter().chain(&*readers).try_for_each(|other| queue.wait_for(other))?;
            readers.clear();
            if !writer.as_ref().is_some_and(is_this) {
                *writer = Some(queue.clone());
            }
        } else if !readers.iter().chain(&*writer).any(is_this) {
            writer.iter().try_for_each(|other| queue.wait_for(other))?;
            // Or a table would keep alive every stream that has ever read it.
            if readers.len() >= MANY_READERS {
                readers.retain(|reader| !reader.is_idle());
            }
            readers.push(queue.clone());
        }
        Ok(())
    }

    /// The queues that conflict with `usage`.
    fn conflicts(&self, usage: Usage) -> Vec<Arc<Queue>> {
        let users = lock(&self.users);
        let readers = if usage == Usage::Write { users.readers.clone() } else { vec![] };
        users.writer.iter().cloned().chain(readers).collect()
    }

    /// Waits until the host may use the memory, and reports a panic of the kernels that wrote it.
    pub fn settle(&self, usage: Usage) -> Result<(), Error> {
        self.conflicts(usage).iter().try_for_each(|queue| queue.synchronize())
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        let users = self.conflicts(Usage::Write);
        // The device's own queue stands for the launches that took a raw pointer.
        if users.iter().chain(self.device.queue()).any(|queue| queue.finish().is_err()) {
            // A context in that state can free nothing.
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

impl Loan<'_> {
    /// The number of the GPU that holds the memory, or `None` for the CPU backend's.
    pub(crate) fn ordinal(&self, device: &Device) -> Result<Option<usize>, Error> {
        match (&self.owner, device.queue()) {
            (Owner::Ours(memory), _) => Ok(memory.device.ordinal()),
            (_, None) => Err(Error::NeedsGpu { what: "another library's buffer" }),
            (_, Some(_)) if self.span.rows == 0 => Ok(device.ordinal()),
            (_, Some(queue)) => allocation::ordinal_of(queue.context, self.span.start).map(Some),
        }
    }

    #[inline]
    pub(crate) fn check_device(
        &self,
        argument: &'static str,
        device: &Device,
    ) -> Result<(), Error> {
        let ordinal = self.ordinal(device)?;
        if ordinal == device.ordinal() {
            return Ok(());
        }
        let found =
            ordinal.map_or_else(|| String::from("the CPU"), |ordinal| format!("GPU {ordinal}"));
        Err(Error::WrongDevice { argument, found, expected: device.to_string() })
    }

    /// Call it before `queue` is given work on the memory.
    pub(crate) fn begin(&self, queue: &Arc<Queue>, usage: Usage) -> Result<(), Error> {
        match self.owner {
            Owner::Ours(memory) => memory.acquire(queue, usage),
            Owner::Foreign { stream, .. } => event::order(queue.context, stream, queue.stream),
        }
    }

    /// Call it afterwards.
    pub(crate) fn end(&self, queue: &Queue) -> Result<(), Error> {
        match self.owner {
            Owner::Ours(_) => Ok(()),
            Owner::Foreign { stream, .. } => event::order(queue.context, queue.stream, stream),
        }
    }
}
