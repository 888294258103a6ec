//! Memory that the threads of one block share.
//!
//! Its contents are unspecified until the block writes them. The CPU backend fills it with ones,
//! which as a float is a NaN, so that a missing write shows.

use core::ops::Deref;

use bytemuck::Pod;

use super::hardware;
use crate::Scatter;

gpu_math_protocol::anchor!(SHARED);

/// Shared memory starts at a multiple of this, so that it can be read in 16-byte pieces.
pub(crate) const ALIGNMENT: usize = 16;

/// An array in shared memory, from [`shared!`](crate::shared!) or [`dynamic`]. It has the methods
/// of [`Scatter`].
///
/// ```
/// use gpu_math::prelude::*;
///
/// #[kernel]
/// fn reverse(values: &Scatter<u32>) {
///     let (tile, own) = (shared!(u32; 4), thread::index_in_block());
///     tile.set(own, values.get(own));
///     thread::sync_threads();
///     values.set(own, tile.get(3 - own));
/// }
///
/// let device = Device::cpu();
/// let mut x = device.upload(&[1, 2, 3, 4])?;
/// reverse::launch(&device, Grid::new(1, 4), &mut x)?;
/// assert_eq!(x.to_vec()?, [4, 3, 2, 1]);
/// # Ok::<(), gpu_math::Error>(())
/// ```
#[derive(Debug)]
pub struct Shared<T>(Scatter<T>);

impl<T> Deref for Shared<T> {
    type Target = Scatter<T>;

    #[inline]
    fn deref(&self) -> &Scatter<T> {
        &self.0
    }
}

/// `shared!(T; N)` is this block's own array of `N` elements, as a [`Shared<T>`].
///
/// Each use of the macro is one array, however often it runs; in generic code, instances of one size
/// and alignment share it. A kernel's arrays may hold 48 KiB
/// in all; for more, use [`shared::dynamic`](crate::shared::dynamic).
#[macro_export]
macro_rules! shared {
    ($element:ty; $len:expr) => {{
        static KEY: u8 = 0;
        $crate::__private::shared_array::<$element, { $len }>(&KEY)
    }};
}

/// `raw_shared!(T)` is a `*mut T` to this block's own storage for a `T`, not initialised.
#[macro_export]
macro_rules! raw_shared {
    ($type:ty) => {{
        static KEY: u8 = 0;
        $crate::__private::shared_storage::<$type>(&KEY)
    }};
}

#[doc(hidden)]
#[inline(always)]
pub fn shared_storage<T>(key: &'static u8) -> *mut T {
    let align = const { if align_of::<T>() > ALIGNMENT { align_of::<T>() } else { ALIGNMENT } };
    hardware::shared(key, const { size_of::<T>() }, align).cast()
}

#[doc(hidden)]
#[inline(always)]
pub fn shared_array<T: Pod, const N: usize>(key: &'static u8) -> Shared<T> {
    // SAFETY: the storage holds `N` elements, and no reference to it exists.
    Shared(unsafe { Scatter::new(shared_storage::<[T; N]>(key).cast(), N) })
}

/// The memory that [`Grid::shared_bytes`](crate::Grid::shared_bytes) asked for, as whole elements.
#[inline]
pub fn dynamic<T: Pod>() -> Shared<T> {
    const { assert!(align_of::<T>() <= ALIGNMENT, "dynamic shared memory is aligned to 16 bytes") };
    let (start, size) = hardware::dynamic_shared();
    // SAFETY: the storage holds this many elements, and no reference to it exists.
    Shared(unsafe { Scatter::new(start.cast(), size.checked_div(size_of::<T>()).unwrap_or(0)) })
}

/// The start of the memory that [`dynamic`] gives: CUDA's `extern __shared__`.
#[inline]
pub fn dynamic_ptr() -> *mut u8 {
    hardware::dynamic_shared().0
}
