//! C's pointers into an array, with every access checked.

use bytemuck::Pod;

use super::Count;
use crate::Scatter;
use crate::atomic::{self, Atom, Integer};

/// A place in a [`Scatter`] or in shared memory. As a pointer may, it may be outside the array until
/// it is used; then the access panics.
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
    array: &'a Scatter<T>,
    index: usize,
}

impl<T: Pod> Scatter<T> {
    /// C's `array + count`, for translated code.
    #[inline(always)]
    pub fn offset(&self, count: impl Count) -> Cursor<'_, T> {
        Cursor { array: self, index: 0 }.offset(count)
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
            atomic::$function(self.array, self.index, value)
        }
    )*};
}

impl<T: Pod> Cursor<'_, T> {
    /// C's `pointer + count`.
    #[inline(always)]
    pub fn offset(self, count: impl Count) -> Self {
        Self { index: self.index.wrapping_add_signed(count.to_offset()), ..self }
    }

    /// C's `pointer[index]`.
    #[inline]
    #[track_caller]
    pub fn get(self, index: impl Count) -> T {
        self.array.get(self.offset(index).index)
    }

    /// C's `pointer[index] = value`.
    #[inline]
    #[track_caller]
    pub fn set(self, index: impl Count, value: T) {
        self.array.set(self.offset(index).index, value)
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
        atomic::compare_exchange(self.array, self.index, current, new).unwrap_or_else(|old| old)
    }
}
