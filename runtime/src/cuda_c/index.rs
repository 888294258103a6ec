//! Indices, pointer arithmetic and counted loops, on C's integer types.

use core::iter;
use core::ops::Range;

use bytemuck::Zeroable;

use super::sealed::Sealed;
use crate::thread;

macro_rules! axes {
    ($($index:ident $size:ident $axis:ident;)*) => {$(
        #[doc = concat!("`blockIdx * blockDim + threadIdx` along ", stringify!($axis), ". It wraps.")]
        #[inline]
        pub fn $index() -> u32 {
            thread::index_3d().$axis
        }

        #[doc = concat!("`gridDim * blockDim` along ", stringify!($axis), ". It wraps.")]
        #[inline]
        pub fn $size() -> u32 {
            thread::grid_dim().$axis.wrapping_mul(thread::block_dim().$axis)
        }
    )*};
}

axes! {
    global_idx_x global_dim_x x;
    global_idx_y global_dim_y y;
    global_idx_z global_dim_z z;
}

/// An integer that counts elements.
///
/// ```
/// use gpu_math::cuda_c::At;
///
/// let start = [0u8; 4].as_ptr();
/// assert_eq!(start.at(3u64).at(-1i8), start.at(2));
/// ```
pub trait Count: Copy + PartialOrd + Sealed {
    #[doc(hidden)]
    fn to_offset(self) -> isize;
    #[doc(hidden)]
    unsafe fn step(self, step: Self) -> Self;
    #[doc(hidden)]
    fn wrapping_step(self, step: Self) -> Self;
}

macro_rules! counts {
    ($($integer:ty)*) => {$(
        impl Count for $integer {
            #[inline(always)]
            fn to_offset(self) -> isize {
                self as isize
            }

            #[inline(always)]
            unsafe fn step(self, step: Self) -> Self {
                // LLVM can count the rounds, and so unroll them, only if the sum never wraps.
                if cfg!(gpu_math_device) && Self::MIN != 0 {
                    // SAFETY: the caller's promise.
                    return unsafe { self.unchecked_add(step) };
                }
                self.wrapping_add(step)
            }

            #[inline(always)]
            fn wrapping_step(self, step: Self) -> Self {
                self.wrapping_add(step)
            }
        }
    )*};
}

counts!(i8 i16 i32 i64 u8 u16 u32 u64 usize);

/// C's `pointer + count`.
///
/// ```
/// use gpu_math::cuda_c::At;
///
/// let values = [1, 2, 3];
/// assert_eq!(values.as_ptr().at(5).at(-3), &raw const values[2]);
/// ```
pub trait At: Sized + Sealed {
    /// The address `count` elements on. As in CUDA, it may be outside the buffer until it is used.
    fn at(self, count: impl Count) -> Self;
}

/// C's `&(*array)[index]`.
///
/// ```
/// use gpu_math::cuda_c::Item;
///
/// let rows = [[1, 2], [3, 4]];
/// assert_eq!(rows.as_ptr().item(2), &raw const rows[1][0]);
/// ```
pub trait Item: Sealed {
    /// A pointer to an element.
    type Element;

    /// The address of an element. As in CUDA, `index` may run on into the next row.
    fn item(self, index: impl Count) -> Self::Element;
}

macro_rules! pointers {
    ($($kind:tt)*) => {$(
        impl<T> At for *$kind T {
            #[inline(always)]
            fn at(self, count: impl Count) -> Self {
                self.wrapping_offset(count.to_offset())
            }
        }

        impl<T, const N: usize> Item for *$kind [T; N] {
            type Element = *$kind T;

            #[inline(always)]
            fn item(self, index: impl Count) -> *$kind T {
                self.cast::<T>().at(index)
            }
        }
    )*};
}

pointers!(const mut);

/// C's `for (i = start; i < end; i += step)`.
///
/// ```
/// use gpu_math::cuda_c::Stride;
///
/// assert!((-3..4).wrapping_stride(3).eq([-3, 0, 3]));
/// ```
pub trait Stride<T>: Sealed {
    /// Like `step_by`, but the step has the range's type, and there is no division to count rounds.
    ///
    /// # Safety
    /// As in C, a signed counter must not overflow. An unsigned one wraps.
    unsafe fn stride(self, step: T) -> impl Iterator<Item = T>;

    /// The same, but any counter wraps. A compiler seldom unrolls such a loop.
    fn wrapping_stride(self, step: T) -> impl Iterator<Item = T>;
}

impl<T: Count> Stride<T> for Range<T> {
    #[inline(always)]
    unsafe fn stride(self, step: T) -> impl Iterator<Item = T> {
        // SAFETY: the caller's promise.
        count(self, move |current| unsafe { current.step(step) })
    }

    #[inline(always)]
    fn wrapping_stride(self, step: T) -> impl Iterator<Item = T> {
        count(self, move |current| current.wrapping_step(step))
    }
}

#[inline(always)]
fn count<T: Count>(range: Range<T>, after: impl Fn(T) -> T) -> impl Iterator<Item = T> {
    let Range { start: mut next, end } = range;
    iter::from_fn(move || {
        let current = next;
        if current < end {
            next = after(current);
            return Some(current);
        }
        None
    })
}

/// `tex1Dfetch` on a texture that is bound to `memory`. Outside it, the result is zero.
#[doc(alias = "tex1Dfetch")]
#[inline]
pub fn tex1d_fetch<T: Copy + Zeroable>(memory: &[T], index: i32) -> T {
    memory.get(index as usize).copied().unwrap_or_else(T::zeroed)
}
