//! The least and the greatest element, with its index.

use bytemuck::Pod;

use super::map_reduce;
use crate::{Device, Error, Input};

/// An integer of up to 64 bits, `f32` or `f64`: what [`min`] and [`max`] compare.
///
/// ```
/// use gpu_math::algorithms::{self, Ordered};
/// use gpu_math::{Buffer, Error};
///
/// fn argmax<T: Ordered>(x: &Buffer<T>) -> Result<Option<usize>, Error> {
///     Ok(algorithms::max(x.device(), x)?.map(|(index, _)| index))
/// }
/// ```
pub trait Ordered: Pod + sealed::Ordered {}

mod sealed {
    pub trait Ordered: Sized {
        /// A number that is in the same order, or `None` for a NaN.
        fn key(self) -> Option<u64>;
        fn from_key(key: u64) -> Self;
    }
}

macro_rules! integers {
    ($($integer:ty)*) => {$(
        impl Ordered for $integer {}

        impl sealed::Ordered for $integer {
            #[inline]
            fn key(self) -> Option<u64> {
                Some((self as u64).wrapping_sub(Self::MIN as u64))
            }

            #[inline]
            fn from_key(key: u64) -> Self {
                key.wrapping_add(Self::MIN as u64) as Self
            }
        }
    )*};
}

integers!(u8 i8 u16 i16 u32 i32 u64 i64 usize isize);

macro_rules! floats {
    ($($float:ty: $signed:ty;)*) => {$(
        impl Ordered for $float {}

        // Negative floats are in the reverse order of their bits, so all but their sign is inverted.
        impl sealed::Ordered for $float {
            #[inline]
            fn key(self) -> Option<u64> {
                let bits = self.to_bits() as $signed;
                (if bits < 0 { bits ^ <$signed>::MAX } else { bits }).key().filter(|_| !self.is_nan())
            }

            #[inline]
            fn from_key(key: u64) -> Self {
                let bits = <$signed>::from_key(key);
                Self::from_bits((if bits < 0 { bits ^ <$signed>::MAX } else { bits }) as _)
            }
        }
    )*};
}

floats! {
    f32: i32;
    f64: i64;
}

/// The index and the value of the first least element. It waits for the device.
///
/// NaNs are skipped, and -0 is less than +0. If no element is left, it gives `None`.
///
/// # Errors
/// If `x` is on another device, or a kernel that came before panicked.
pub fn min<T: Ordered>(
    device: &Device,
    x: &(impl Input<T> + ?Sized),
) -> Result<Option<(usize, T)>, Error> {
    first_least(device, x, 0)
}

/// As [`min`], for the first greatest element.
///
/// # Errors
/// As for [`min`].
pub fn max<T: Ordered>(
    device: &Device,
    x: &(impl Input<T> + ?Sized),
) -> Result<Option<(usize, T)>, Error> {
    first_least(device, x, u64::MAX)
}

/// The keys are inverted in the bits of `inverted`, so that one kernel finds either end.
fn first_least<T: Ordered>(
    device: &Device,
    x: &(impl Input<T> + ?Sized),
    inverted: u64,
) -> Result<Option<(usize, T)>, Error> {
    let found = map_reduce(device, x, keyed::<T>(inverted), lesser)?;
    let found = found.filter(|&candidate| candidate != NAN);
    Ok(found.map(|[key, index]| (index as usize, T::from_key(key ^ inverted))))
}

/// A key and an index.
type Candidate = [u64; 2];

/// No float but a NaN has the greatest key, inverted or not.
const NAN: Candidate = [u64::MAX; 2];

fn keyed<T: Ordered>(inverted: u64) -> impl Fn(usize, T) -> Candidate + Copy {
    move |index, value| value.key().map_or(NAN, |key| [key ^ inverted, index as u64])
}

#[inline]
fn lesser(left: Candidate, right: Candidate) -> Candidate {
    if right[0] < left[0] { right } else { left }
}
