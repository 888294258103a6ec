//! C's pointers into an array, with every access checked.

use core::marker::PhantomData;

use bytemuck::Pod;

use super::Count;
use super::lockstep::in_step;
use crate::atomic::{self, Atom, Integer};
use crate::{Scatter, shared};

/// A place in a [`Scatter`], in a slice or in shared memory. As a pointer may, it may be outside the
/// array or misaligned until it is used; then the access panics.
///
/// ```
/// use gpu_math::Scatter;
///
/// // float* row = matrix + i * n; row[0] = row[n - 1];
/// fn wrap(matrix: &Scatter<f32>, i: i32, n: i32) {
///     let row = matrix.offset(i * n);
///     row.set(0, row.get(n - 1));
/// }
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Cursor<'a, T> {
    array: Array,
    /// In bytes from the array's start. It wraps.
    offset: usize,
    /// At an offset below this, a `T` is aligned and inside the array. A step of whole elements
    /// keeps the alignment, so an access makes only this one comparison.
    limit: usize,
    is_aligned: bool,
    element: PhantomData<&'a Scatter<T>>,
}

#[derive(Clone, Copy, Debug)]
struct Array {
    start: *mut u8,
    bytes: usize,
    is_null: bool,
    is_slice: bool,
}

impl Array {
    /// A kernel's buffer, which stands for a null pointer if it is empty.
    #[inline(always)]
    fn of<T>(start: *mut T, len: usize) -> Self {
        Self {
            start: start.cast(),
            bytes: len * size_of::<T>(),
            is_null: len == 0,
            is_slice: false,
        }
    }

    /// # Safety
    /// `start` must be aligned for `T`. For `'a`, the bytes must be a slice's if `is_slice` says
    /// so, and otherwise as [`Scatter::new`] asks.
    #[inline(always)]
    unsafe fn first<'a, T>(self) -> Cursor<'a, T> {
        Cursor {
            array: self,
            offset: 0,
            limit: self.limit::<T>(),
            is_aligned: true,
            element: PhantomData,
        }
    }

    #[inline(always)]
    fn limit<T>(self) -> usize {
        (self.bytes + 1).saturating_sub(size_of::<T>())
    }
}

/// C's `(T*)memory`, where that is `extern __shared__`: the start of [`shared::dynamic`].
///
/// ```
/// fn stash(value: f32) {
///     gpu_math::cuda_c::dynamic_shared().set(gpu_math::thread::thread_idx_x(), value);
/// }
/// ```
#[inline]
pub fn dynamic_shared<T: Pod>() -> Cursor<'static, T> {
    let bytes = shared::dynamic::<u8>();
    let array = Array { is_null: false, ..Array::of(bytes.as_mut_ptr(), bytes.len()) };
    const { assert!(align_of::<T>() <= shared::ALIGNMENT, "shared memory is aligned to 16 bytes") };
    // SAFETY: that is its alignment. Like a `Shared`, it is valid for as long as the thread that holds it.
    unsafe { array.first() }
}

impl<T: Pod> Scatter<T> {
    /// C's `array + count`, for translated code.
    #[inline(always)]
    pub fn offset(&self, count: impl Count) -> Cursor<'_, T> {
        // SAFETY: these are the parts of a `Scatter`, which stays borrowed.
        unsafe { Array::of(self.as_mut_ptr(), self.len()).first() }.offset(count)
    }
}

macro_rules! atomics {
    ($($cuda:literal: $name:ident<$bound:ident> = $function:ident;)*) => {$(
        #[doc = concat!("CUDA's `", $cuda, "`.")]
        #[inline]
        #[track_caller]
        pub fn $name(self, value: T) -> T
        where
            T: $bound,
        {
            atomic::$function(&self.writable(), 0, value)
        }
    )*};
}

impl<'a, T: Pod> Cursor<'a, T> {
    /// C's null pointer.
    #[inline(always)]
    pub fn null() -> Self {
        Self::reading(&[])
    }

    /// The start of a slice. A write through it panics.
    ///
    /// ```
    /// let middle = gpu_math::cuda_c::Cursor::reading(&[1, 2, 3]).offset(1);
    /// assert_eq!((middle.get(-1), middle.get(1)), (1, 3));
    /// ```
    #[inline(always)]
    pub fn reading(slice: &'a [T]) -> Self {
        let array = Array { is_slice: true, ..Array::of(slice.as_ptr().cast_mut(), slice.len()) };
        // SAFETY: these are the parts of a slice, which stays borrowed.
        unsafe { array.first() }
    }

    /// C's `pointer == NULL`. An empty buffer stands for a null pointer.
    #[inline(always)]
    pub fn is_null(self) -> bool {
        self.array.is_null
    }

    /// C's `(uintptr_t)pointer`.
    #[inline(always)]
    pub fn address(self) -> u64 {
        let start = if self.is_null() { 0 } else { self.array.start.addr() };
        start.wrapping_add(self.offset) as u64
    }

    /// C's `pointer + count`.
    #[inline(always)]
    pub fn offset(self, count: impl Count) -> Self {
        let bytes = count.to_offset().wrapping_mul(size_of::<T>() as isize);
        Self { offset: self.offset.wrapping_add_signed(bytes), ..self }
    }

    /// C's `pointer - other`.
    #[inline(always)]
    pub fn offset_from(self, other: Cursor<T>) -> i64 {
        self.address().wrapping_sub(other.address()) as isize as i64 / size_of::<T>() as i64
    }

    /// C's `(U*)pointer`.
    ///
    /// ```
    /// let bytes = gpu_math::cuda_c::Cursor::reading(&[0u32, 0x0707_0707]).cast::<u8>();
    /// assert_eq!(bytes.offset(4).cast::<u16>().get(1), 0x0707);
    /// ```
    #[inline(always)]
    pub fn cast<U: Pod>(self) -> Cursor<'a, U> {
        self.field(0)
    }

    /// C's `&pointer->field`, from the field's `offset_of!`. Threads may each write their own field.
    #[inline(always)]
    pub fn field<U: Pod>(self, bytes: usize) -> Cursor<'a, U> {
        let (array, offset) = (self.array, self.offset.wrapping_add(bytes));
        // For a field of an aligned element, the first test folds and settles it.
        let is_aligned = self.is_aligned
            && align_of::<U>() <= align_of::<T>()
            && bytes.is_multiple_of(align_of::<U>())
            || array.start.addr().wrapping_add(offset).is_multiple_of(align_of::<U>());
        let limit = if is_aligned { array.limit::<U>() } else { 0 };
        Cursor { array, offset, limit, is_aligned, element: PhantomData }
    }

    #[inline]
    #[track_caller]
    fn place(self) -> *mut T {
        assert!(self.offset < self.limit, "index out of bounds, or a misaligned pointer");
        // SAFETY: the offset was just checked.
        unsafe { self.array.start.add(self.offset).cast() }
    }

    /// The one element that this points at.
    #[inline]
    #[track_caller]
    fn writable(self) -> Scatter<T> {
        assert!(!self.array.is_slice, "a write through a pointer to constants");
        // SAFETY: the place is aligned and in a `Scatter` that is still valid, and no caller keeps the result.
        unsafe { Scatter::new(self.place(), 1) }
    }

    /// C's `pointer[index]`.
    #[inline]
    #[track_caller]
    pub fn get(self, index: impl Count) -> T {
        match self.array.is_slice {
            // SAFETY: the place is aligned and in a borrowed slice, and any bits are a `T`.
            true => unsafe { self.offset(index).place().read() },
            false => self.offset(index).writable().get(0),
        }
    }

    /// C's `pointer[index] = value`.
    #[inline]
    #[track_caller]
    pub fn set(self, index: impl Count, value: T) {
        self.offset(index).writable().set(0, value)
    }

    /// Writes the field that is `bytes` into this element, and no other part of it.
    ///
    /// The whole element must be in bounds. So stores to its fields share one check, and a GPU can merge them.
    #[inline]
    #[track_caller]
    pub fn set_field<U: Pod>(self, bytes: usize, value: U) {
        self.writable().offset(0).field(bytes).set(0, value)
    }

    /// C's `*pointer`, where that is `volatile`. [`Lockstep`](super::Lockstep) gives the order.
    #[inline]
    #[track_caller]
    pub fn get_in_step(self) -> T {
        let place = self.place();
        in_step(|| match cfg!(gpu_math_device) {
            // SAFETY: the place is in bounds, and a GPU's volatile access is a relaxed one, which may race.
            true => unsafe { place.read_volatile() },
            false => self.get(0),
        })
    }

    /// C's `*pointer = value`, where that is `volatile`.
    #[inline]
    #[track_caller]
    pub fn set_in_step(self, value: T) {
        let place = self.writable().as_mut_ptr();
        in_step(|| match cfg!(gpu_math_device) {
            // SAFETY: as in `get_in_step`.
            true => unsafe { place.write_volatile(value) },
            false => self.set(0, value),
        })
    }

    atomics! {
        "atomicAdd": atomic_add<Atom> = fetch_add_hardware;
        "atomicSub": atomic_sub<Integer> = fetch_sub;
        "atomicExch": atomic_exch<Atom> = swap;
        "atomicMin": atomic_min<Atom> = fetch_min;
        "atomicMax": atomic_max<Atom> = fetch_max;
        "atomicAnd": atomic_and<Integer> = fetch_and;
        "atomicOr": atomic_or<Integer> = fetch_or;
        "atomicXor": atomic_xor<Integer> = fetch_xor;
    }

    /// CUDA's `atomicCAS`.
    #[inline]
    #[track_caller]
    pub fn atomic_cas(self, current: T, new: T) -> T
    where
        T: Atom,
    {
        atomic::compare_exchange(&self.writable(), 0, current, new).unwrap_or_else(|old| old)
    }
}
