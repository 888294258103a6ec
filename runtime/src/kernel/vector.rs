//! Elements that a GPU moves 16 bytes at a time.

use core::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};

use crate::{bf16, f8e4m3, f8e5m2, f16};

/// Sixteen aligned bytes of `T`, such as `Vector<f32, 4>`, which a GPU loads or stores at once.
///
/// [`View::cast`](crate::View::cast) turns a buffer of `T` into one of vectors.
///
/// ```
/// use gpu_math::prelude::*;
///
/// #[kernel]
/// fn double(values: &mut Disjoint<Vector<f32, 4>>) {
///     values.owned().for_each(|(_, four)| *four = Vector(four.map(|x| 2.0 * x)));
/// }
///
/// let device = Device::cpu();
/// let mut x = device.upload(&[1.5f32; 8])?;
/// double::launch(&device, Grid::cover(2), &mut x.view_mut(..)?.cast()?)?;
/// assert_eq!(x.to_vec()?, [3.0; 8]);
/// # Ok::<(), gpu_math::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, align(16))]
pub struct Vector<T, const N: usize>(pub [T; N]);

impl<T, const N: usize> Deref for Vector<T, N> {
    type Target = [T; N];

    #[inline]
    fn deref(&self) -> &[T; N] {
        &self.0
    }
}

impl<T, const N: usize> DerefMut for Vector<T, N> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T; N] {
        &mut self.0
    }
}

// SAFETY: every element may be zero, and so may any padding.
unsafe impl<T: Zeroable, const N: usize> Zeroable for Vector<T, N> {}

macro_rules! plain_vectors {
    ($($element:ty)*) => {$(
        // SAFETY: the elements are plain data, and they fill all 16 bytes.
        unsafe impl Pod for Vector<$element, { 16 / size_of::<$element>() }> {}
    )*};
}

plain_vectors!(u8 i8 f8e4m3 f8e5m2 u16 i16 f16 bf16 u32 i32 f32 u64 i64 f64);
