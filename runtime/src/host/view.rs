//! Borrowed parts of a buffer, and copies between them and the host.

use core::marker::PhantomData;
use core::ops::{Bound, RangeBounds};
use core::{fmt, ptr};
use std::vec::Vec;

use bytemuck::Pod;

use super::argument::{Input, Loan, Output, Owner, Span};
use super::loan;
use super::memory::Memory;
use super::users::Usage;
use crate::cuda::suspect::Interest;
use crate::disjoint::TwoDimensional;
use crate::{Device, Error};

/// Some elements of a [`Buffer`](crate::Buffer), to read.
///
/// ```
/// use gpu_math::prelude::*;
///
/// let device = Device::cpu();
/// let x = device.upload(&[1u32, 2, 3, 4])?;
/// assert_eq!(x.view(1..3)?.to_vec()?, [2, 3]);
/// # Ok::<(), gpu_math::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct View<'a, T> {
    memory: &'a Memory,
    offset: usize,
    len: usize,
    element: PhantomData<T>,
}

/// Some elements of a [`Buffer`](crate::Buffer), to read and write.
///
/// ```
/// use gpu_math::prelude::*;
///
/// let device = Device::cpu();
/// let mut x = device.zeros::<u32>(4)?;
/// x.view_mut(2..)?.copy_from(&[7, 8])?;
/// assert_eq!(x.to_vec()?, [0, 0, 7, 8]);
/// # Ok::<(), gpu_math::Error>(())
/// ```
#[derive(Debug)]
pub struct ViewMut<'a, T>(pub(crate) View<'a, T>);

/// Elements as the rows of a matrix, for a [`Disjoint`](crate::Disjoint) with such a layout.
///
/// ```
/// use gpu_math::prelude::*;
///
/// #[kernel]
/// fn reverse_rows(matrix: &mut Disjoint<u32, Rows>) {
///     matrix.owned().for_each(|(_, row)| row.reverse());
/// }
///
/// let device = Device::cpu();
/// let mut x = device.upload(&[1, 2, 3, 4, 5, 6])?;
/// reverse_rows::launch(&device, Grid::cover(2), &mut x.matrix(3)?)?;
/// assert_eq!(x.to_vec()?, [3, 2, 1, 6, 5, 4]);
/// # Ok::<(), gpu_math::Error>(())
/// ```
#[derive(Debug)]
pub struct Matrix<'a, T> {
    elements: View<'a, T>,
    columns: usize,
}

impl<T> fmt::Debug for View<'_, T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let element = core::any::type_name::<T>();
        write!(formatter, "View([{element}; {}] on {})", self.len, self.memory.device)
    }
}

impl<'a, T: Pod> View<'a, T> {
    pub(super) fn whole(memory: &'a Memory, len: usize) -> Self {
        Self { memory, offset: 0, len, element: PhantomData }
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The address of the first element on its device.
    pub fn as_ptr(&self) -> *const T {
        self.memory.start.wrapping_add(self.offset).cast()
    }

    /// A part of this view.
    ///
    /// # Errors
    /// If the range is not within it.
    pub fn view(self, range: impl RangeBounds<usize>) -> Result<Self, Error> {
        let start = match range.start_bound() {
            Bound::Included(&start) => start,
            Bound::Excluded(&before) => before.saturating_add(1),
            Bound::Unbounded => 0,
        };
        let end = match range.end_bound() {
            Bound::Included(&last) => last.saturating_add(1),
            Bound::Excluded(&end) => end,
            Bound::Unbounded => self.len,
        };
        if start > end || end > self.len {
            return Err(Error::OutOfBounds { start, end, len: self.len });
        }
        Ok(Self { offset: self.offset + start * size_of::<T>(), len: end - start, ..self })
    }

    /// The same bytes as elements of another type, such as [`Vector`](crate::Vector).
    ///
    /// # Errors
    /// Unless they are aligned for it, and a whole number of its elements.
    pub fn cast<U: Pod>(self) -> Result<View<'a, U>, Error> {
        let bytes = self.len * size_of::<T>();
        if bytes.checked_rem(size_of::<U>()) != Some(0) || !self.as_ptr().cast::<U>().is_aligned() {
            return Err(Error::Cast { bytes, target: core::any::type_name::<U>() });
        }
        Ok(View { offset: self.offset, ..View::whole(self.memory, bytes / size_of::<U>()) })
    }

    /// Waits for the work that writes these elements, and copies them into `target`.
    ///
    /// # Errors
    /// If the lengths differ, or a kernel that came before panicked.
    pub fn copy_to(&self, target: &mut [T]) -> Result<(), Error> {
        same_length(self.len, target.len())?;
        self.memory.settle(Usage::Read)?;
        // SAFETY: both have this many elements, and nothing is writing the source.
        unsafe { copy_now(&self.memory.device, self.as_ptr(), target.as_mut_ptr(), self.len) }
    }

    /// Waits for the work that writes these elements, and copies them to the host.
    ///
    /// # Errors
    /// If a kernel that came before panicked, or the host is out of memory.
    pub fn to_vec(&self) -> Result<Vec<T>, Error> {
        let bytes = self.len as u128 * size_of::<T>() as u128;
        let mut elements =
            bytemuck::try_zeroed_vec(self.len).map_err(|()| Error::OutOfMemory { bytes })?;
        self.copy_to(&mut elements)?;
        Ok(elements)
    }

    #[inline]
    pub(super) fn loan(self) -> Loan<'a> {
        let span = Span::flat(self.as_ptr().cast_mut().cast(), self.len);
        Loan { span, owner: Owner::Ours(self.memory) }
    }
}

impl<'a, T: Pod> ViewMut<'a, T> {
    /// The same elements, to read.
    pub fn as_view(&self) -> View<'_, T> {
        self.0
    }

    /// The address of the first element on its device.
    pub fn as_mut_ptr(&mut self) -> *mut T {
        self.0.memory.expose();
        self.0.as_ptr().cast_mut()
    }

    /// The same bytes as elements of another type.
    ///
    /// # Errors
    /// As for [`View::cast`].
    pub fn cast<U: Pod>(self) -> Result<ViewMut<'a, U>, Error> {
        self.0.cast().map(ViewMut)
    }

    /// The elements as rows of `columns`.
    ///
    /// # Errors
    /// Unless they are a whole number of rows.
    pub fn matrix(self, columns: usize) -> Result<Matrix<'a, T>, Error> {
        if !self.0.len.is_multiple_of(columns) {
            return Err(Error::NotAMatrix { len: self.0.len, columns });
        }
        Ok(Matrix { elements: self.0, columns })
    }

    /// Waits for the work that uses these elements, and overwrites them with `source`.
    ///
    /// # Errors
    /// If the lengths differ, or a kernel that came before panicked.
    pub fn copy_from(&mut self, source: &[T]) -> Result<(), Error> {
        same_length(source.len(), self.0.len)?;
        let (memory, target) = (self.0.memory, self.0.as_ptr().cast_mut());
        memory.settle(Usage::Write)?;
        // SAFETY: both have this many elements, and nothing is using the target.
        unsafe { copy_now(&memory.device, source.as_ptr(), target, source.len()) }
    }
}

fn same_length(from: usize, to: usize) -> Result<(), Error> {
    if from == to { Ok(()) } else { Err(Error::LengthMismatch { from, to }) }
}

/// # Safety
/// Both must hold `len` elements, apart from each other, on the host or on `device`.
unsafe fn copy_now<T>(
    device: &Device,
    from: *const T,
    to: *mut T,
    len: usize,
) -> Result<(), Error> {
    // SAFETY: the caller's promise, and the copy ends before this function does.
    unsafe {
        match device.queue() {
            None => ptr::copy_nonoverlapping(from, to, len),
            Some(queue) => queue.copy(from.cast(), to.cast(), len * size_of::<T>())?,
        }
    }
    device.queue().map_or(Ok(()), |queue| queue.synchronize(Interest::OwnLaunches))
}

impl Device {
    /// Copies in order with this device's other work, and does not wait. Either side may be
    /// [`Pinned`](crate::Pinned) memory, or on another GPU.
    ///
    /// # Errors
    /// If the lengths differ, or one side is on a GPU and the other on the CPU backend.
    pub fn copy<T: Pod>(
        &self,
        source: &(impl Input<T> + ?Sized),
        target: &mut (impl Output<T> + ?Sized),
    ) -> Result<(), Error> {
        let (source, target) = (source.lend(), target.lend_mut());
        let (from, to, len) = (source.span.start, target.span.start, source.span.rows);
        same_length(len, target.span.rows)?;
        for (name, loan) in [("source", &source), ("target", &target)] {
            let is_ours = matches!(loan.owner, Owner::Ours(_));
            if !(is_ours && self.is_gpu() && loan.ordinal(self)?.is_some()) {
                loan.check_device(name, self)?;
            }
        }
        let Some(queue) = self.queue() else {
            // SAFETY: both have this many elements, and the target is borrowed exclusively.
            return unsafe { copy_now::<T>(self, from.cast(), to.cast(), len) };
        };
        let _current = queue.context.enter()?;
        loan::submit(queue, [(&source, Usage::Read), (&target, Usage::Write)].into_iter(), |_| {
            // SAFETY: as above, and each side now knows that this queue uses it.
            unsafe { queue.copy(from, to, len * size_of::<T>()) }.map(|()| None)
        })
    }
}

// SAFETY: a view borrows its buffer.
unsafe impl<T: Pod> Input<T> for View<'_, T> {
    fn lend(&self) -> Loan<'_> {
        self.loan()
    }
}

// SAFETY: a view borrows its buffer.
unsafe impl<T: Pod> Input<T> for ViewMut<'_, T> {
    fn lend(&self) -> Loan<'_> {
        self.0.loan()
    }
}

// SAFETY: a mutable view borrows its whole buffer exclusively.
unsafe impl<T: Pod> Output<T> for ViewMut<'_, T> {
    fn lend_mut(&mut self) -> Loan<'_> {
        self.0.loan()
    }
}

// SAFETY: it is a mutable view, and its rows cover no more than its elements.
unsafe impl<T: Pod> Output<T, TwoDimensional> for Matrix<'_, T> {
    fn lend_mut(&mut self) -> Loan<'_> {
        let Loan { span, owner } = self.elements.loan();
        let rows = span.rows.checked_div(self.columns).unwrap_or(0);
        Loan { span: Span { rows, columns: self.columns.min(span.rows), ..span }, owner }
    }
}
