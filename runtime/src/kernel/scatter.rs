//! Memory that any thread may write.

use bytemuck::Pod;

use super::hardware;

gpu_math_protocol::anchor!(SCATTER);

/// An array whose elements any thread may read and write. It gives out values, never references.
///
/// A kernel takes `&Scatter<T>`, and its launch a `&mut Buffer<T>`. If one thread writes an element
/// while another uses it, the value is unspecified, but nothing else is affected. Order such
/// accesses with a barrier, or use [`atomic`](crate::atomic).
///
/// ```
/// use gpu_math::prelude::*;
///
/// #[kernel]
/// fn backwards(out: &Scatter<usize>) {
///     out.set(out.len() - 1 - thread::index(), thread::index());
/// }
///
/// let device = Device::cpu();
/// let mut x = device.zeros(3)?;
/// backwards::launch(&device, Grid::new(1, 3), &mut x)?;
/// assert_eq!(x.to_vec()?, [2, 1, 0]);
/// # Ok::<(), gpu_math::Error>(())
/// ```
#[derive(Debug)]
pub struct Scatter<T> {
    start: *mut T,
    len: usize,
}

impl<T: Pod> Scatter<T> {
    /// # Safety
    /// The elements must stay valid, and no reference to them may exist, while the result does.
    #[inline]
    pub(crate) unsafe fn new(start: *mut T, len: usize) -> Self {
        Self { start, len }
    }

    /// The number of elements.
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no elements.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Reads an element.
    ///
    /// # Panics
    /// If `index` is out of bounds.
    #[inline]
    #[track_caller]
    pub fn get(&self, index: usize) -> T {
        // SAFETY: the place is in bounds.
        unsafe { hardware::load(self.place(index)) }
    }

    /// Writes an element.
    ///
    /// # Panics
    /// If `index` is out of bounds.
    #[inline]
    #[track_caller]
    pub fn set(&self, index: usize, value: T) {
        // SAFETY: the place is in bounds.
        unsafe { hardware::store(self.place(index), value) }
    }

    /// The address of the first element.
    #[inline]
    pub fn as_mut_ptr(&self) -> *mut T {
        self.start
    }

    #[inline]
    #[track_caller]
    pub(crate) fn place(&self, index: usize) -> *mut T {
        assert!(index < self.len, "index out of bounds");
        // SAFETY: the index was just checked.
        unsafe { self.start.add(index) }
    }
}
