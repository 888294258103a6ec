//! Arrays on a device.

use core::fmt;
use core::marker::PhantomData;
use core::ops::RangeBounds;
use std::vec::Vec;

use bytemuck::Pod;

use super::argument::{Input, Loan, Output};
use super::loan;
use super::memory::{Memory, Origin};
use super::users::Usage;
use crate::{Device, Error, Matrix, View, ViewMut};

/// An array on a [`Device`]. Reading it waits for the launches that use it. So does dropping it,
/// unless it is [borrowed](Device::borrow).
///
/// ```
/// use gpu_math::prelude::*;
///
/// let device = Device::cpu();
/// let mut x: Buffer<f32> = device.zeros(3)?;
/// x.copy_from(&[1.0, 2.0, 3.0])?;
/// assert_eq!(x.to_vec()?, [1.0, 2.0, 3.0]);
/// # Ok::<(), gpu_math::Error>(())
/// ```
pub struct Buffer<T> {
    pub(super) memory: Memory,
    len: usize,
    element: PhantomData<T>,
}

impl Device {
    /// A buffer with a copy of `elements`.
    ///
    /// # Errors
    /// If the device is out of memory, or a kernel that came before panicked.
    pub fn upload<T: Pod>(&self, elements: &[T]) -> Result<Buffer<T>, Error> {
        let mut buffer = Buffer::allocate(self, elements.len(), false)?;
        buffer.copy_from(elements)?;
        Ok(buffer)
    }

    /// A buffer of `len` zeros.
    ///
    /// # Errors
    /// If the device is out of memory.
    pub fn zeros<T: Pod>(&self, len: usize) -> Result<Buffer<T>, Error> {
        let mut buffer = Buffer::allocate(self, len, false)?;
        buffer.zero_if_new().map(|()| buffer)
    }

    /// Another library's memory as a buffer. Borrow it from the stream on which that library uses it.
    ///
    /// Dropping it frees nothing, and does not block the host. This device's later work waits for the
    /// buffer's launches on other streams.
    ///
    /// # Safety
    /// `start` must be aligned, not null, and point to `len` elements on this device. Until the
    /// buffer is gone and its launches have ended they must stay valid, and other code must not use
    /// them in a way that races.
    pub unsafe fn borrow<T: Pod>(&self, start: *mut T, len: usize) -> Buffer<T> {
        let memory = Memory::new(self, start.cast(), Origin::Borrowed);
        memory.expose();
        Buffer::of(memory, len)
    }
}

impl<T: Pod> Buffer<T> {
    pub(super) fn allocate(device: &Device, len: usize, is_pinned: bool) -> Result<Self, Error> {
        Ok(Self::of(Memory::allocate::<T>(device, len, is_pinned)?, len))
    }

    pub(super) fn of(memory: Memory, len: usize) -> Self {
        #[cfg(gpu_math_stability)]
        crate::stability::allocations::add(&memory.device, memory.start, len * size_of::<T>());
        Self { memory, len, element: PhantomData }
    }

    /// Zeroes a buffer that nothing has written. On the CPU it is so already.
    pub(super) fn zero_if_new(&mut self) -> Result<(), Error> {
        let Some(queue) = self.device().queue() else { return Ok(()) };
        let (_current, loan) = (queue.context.enter()?, self.whole().loan());
        loan::submit(queue, [(&loan, Usage::Write)].into_iter(), |_| {
            // SAFETY: the buffer has this many bytes, and knows that the queue writes them.
            unsafe { queue.zero(loan.span.start, self.len * size_of::<T>()) }.map(|()| None)
        })
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The device that holds it.
    pub fn device(&self) -> &Device {
        &self.memory.device
    }

    /// Its address on its device, for an `unsafe` kernel. Work that takes the pointer is ordered
    /// with the buffer's other uses only if all of it goes to [`Self::device`].
    pub fn as_ptr(&self) -> *const T {
        self.memory.start.cast()
    }

    /// [`Self::as_ptr`], for writing.
    pub fn as_mut_ptr(&mut self) -> *mut T {
        self.memory.expose();
        self.memory.start.cast()
    }

    /// [`Self::as_ptr`] as a `CUdeviceptr`, for other CUDA code.
    pub fn device_ptr(&self) -> u64 {
        self.memory.expose();
        self.as_ptr().expose_provenance() as u64
    }

    /// Waits for the work that writes it, and copies it to the host.
    ///
    /// # Errors
    /// If a kernel that came before panicked, or the host is out of memory.
    pub fn to_vec(&self) -> Result<Vec<T>, Error> {
        self.whole().to_vec()
    }

    /// Waits for the work that writes it, and copies it into `target`.
    ///
    /// # Errors
    /// If the lengths differ, or a kernel that came before panicked.
    pub fn copy_to(&self, target: &mut [T]) -> Result<(), Error> {
        self.whole().copy_to(target)
    }

    /// Waits for the work that uses it, and overwrites it with `source`.
    ///
    /// # Errors
    /// If the lengths differ, or a kernel that came before panicked.
    pub fn copy_from(&mut self, source: &[T]) -> Result<(), Error> {
        ViewMut(self.whole()).copy_from(source)
    }

    /// Some of its elements.
    ///
    /// # Errors
    /// If the range is not within it.
    pub fn view(&self, range: impl RangeBounds<usize>) -> Result<View<'_, T>, Error> {
        self.whole().view(range)
    }

    /// Some of its elements, to write.
    ///
    /// # Errors
    /// If the range is not within it.
    pub fn view_mut(&mut self, range: impl RangeBounds<usize>) -> Result<ViewMut<'_, T>, Error> {
        self.view(range).map(ViewMut)
    }

    /// Its elements as rows of `columns`, for a [`Disjoint`](crate::Disjoint) with such a layout.
    ///
    /// # Errors
    /// Unless they are a whole number of rows.
    pub fn matrix(&mut self, columns: usize) -> Result<Matrix<'_, T>, Error> {
        ViewMut(self.whole()).matrix(columns)
    }

    #[inline]
    fn whole(&self) -> View<'_, T> {
        View::whole(&self.memory, self.len)
    }
}

impl<T> fmt::Debug for Buffer<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let element = core::any::type_name::<T>();
        write!(formatter, "Buffer([{element}; {}] on {})", self.len, self.memory.device)
    }
}

// SAFETY: it owns its elements, and writing them takes `&mut`.
unsafe impl<T: Pod> Input<T> for Buffer<T> {
    #[inline]
    fn lend(&self) -> Loan<'_> {
        self.whole().loan()
    }
}

// SAFETY: it owns its elements.
unsafe impl<T: Pod> Output<T> for Buffer<T> {
    #[inline]
    fn lend_mut(&mut self) -> Loan<'_> {
        self.whole().loan()
    }
}
