//! Atomic operations on an element of a [`Scatter`] or of shared memory.
//!
//! Each returns the old value, and panics if the index is out of bounds. They are relaxed: use a
//! fence or a barrier to order other accesses.

use bytemuck::Pod;

use crate::Scatter;
use crate::policy::{Policy, Rn};

gpu_math_protocol::anchor!(ATOMIC);

/// A type that has atomic operations: a 32- or 64-bit integer or float.
///
/// ```
/// use gpu_math::prelude::*;
///
/// fn keep_range<T: atomic::Atom>(ends: &Scatter<T>, value: T) {
///     atomic::fetch_min(ends, 0, value);
///     atomic::fetch_max(ends, 1, value);
/// }
/// ```
pub trait Atom: Pod + sealed::Atom {}

/// An integer [`Atom`].
///
/// ```
/// use gpu_math::prelude::*;
///
/// fn raise<T: atomic::Integer>(flags: &Scatter<T>, bits: T) {
///     atomic::fetch_or(flags, 0, bits);
/// }
/// ```
pub trait Integer: Atom + sealed::Integer {}

mod sealed {
    use super::Policy;

    /// Every function needs a `place` that is aligned and valid.
    pub trait Atom: Copy {
        unsafe fn atomic_load(place: *mut Self) -> Self;
        unsafe fn atomic_swap(place: *mut Self, new: Self) -> Self;
        unsafe fn atomic_replace(place: *mut Self, old: Self, new: Self) -> Result<Self, Self>;
        unsafe fn atomic_add<P: Policy>(place: *mut Self, value: Self) -> Self;
        unsafe fn hardware_add(place: *mut Self, value: Self) -> Self;
        unsafe fn fetch_min(place: *mut Self, value: Self) -> Self;
        unsafe fn fetch_max(place: *mut Self, value: Self) -> Self;
    }

    /// Every function needs a `place` that is aligned and valid.
    pub trait Integer: Copy {
        unsafe fn fetch_sub(place: *mut Self, value: Self) -> Self;
        unsafe fn fetch_and(place: *mut Self, value: Self) -> Self;
        unsafe fn fetch_or(place: *mut Self, value: Self) -> Self;
        unsafe fn fetch_xor(place: *mut Self, value: Self) -> Self;
    }
}

/// Trait functions, whose bodies rely on the caller's promise about `place`.
macro_rules! on_place {
    ($(fn $name:ident $(<$policy:ident>)? ($place:ident $(, $value:ident)*) -> $result:ty = $body:expr;)*) => {$(
        #[inline]
        unsafe fn $name $(<$policy: Policy>)? ($place: *mut Self $(, $value: Self)*) -> $result {
            super::hardware::before_atomic();
            // SAFETY: the caller's promise.
            unsafe { $body }
        }
    )*};
}

macro_rules! integers {
    ($($integer:ty: $atomic:ident;)*) => {$(const _: () = {
        use core::sync::atomic::{Ordering::Relaxed, $atomic as Cell};

        impl Atom for $integer {}
        impl Integer for $integer {}

        impl sealed::Atom for $integer {
            on_place! {
                fn atomic_load(place) -> Self = Cell::from_ptr(place).load(Relaxed);
                fn atomic_swap(place, new) -> Self = Cell::from_ptr(place).swap(new, Relaxed);
                fn atomic_replace(place, old, new) -> Result<Self, Self> =
                    Cell::from_ptr(place).compare_exchange(old, new, Relaxed, Relaxed);
                fn atomic_add<P>(place, value) -> Self = Self::hardware_add(place, value);
                fn hardware_add(place, value) -> Self = Cell::from_ptr(place).fetch_add(value, Relaxed);
            }
            integers!(@forward fetch_min fetch_max);
        }

        impl sealed::Integer for $integer {
            integers!(@forward fetch_sub fetch_and fetch_or fetch_xor);
        }
    };)*};
    (@forward $($name:ident)*) => {
        on_place!($(fn $name(place, value) -> Self = Cell::from_ptr(place).$name(value, Relaxed);)*);
    };
}

integers! {
    u32: AtomicU32;
    i32: AtomicI32;
    u64: AtomicU64;
    i64: AtomicI64;
}

/// As [`raw::update`], but it writes nothing if nothing changes. Most candidates for a minimum
/// lose, so threads that race for one seldom wait for each other.
///
/// # Safety
/// `place` must be aligned and valid.
#[inline]
unsafe fn improve<F: Atom + crate::Real>(place: *mut F, better: impl Fn(F) -> F) -> F {
    // SAFETY: the caller's promise.
    let mut old = unsafe { F::atomic_load(place) };
    while better(old).encode() != old.encode() {
        // SAFETY: the caller's promise.
        let Err(latest) = (unsafe { F::atomic_replace(place, old, better(old)) }) else { break };
        old = latest;
    }
    old
}

macro_rules! floats {
    ($($float:ty: $bits:ty, $hardware_add:ident;)*) => {$(
        impl Atom for $float {}

        impl sealed::Atom for $float {
            on_place! {
                fn atomic_load(place) -> Self = Self::from_bits(<$bits>::atomic_load(place.cast()));
                fn atomic_swap(place, new) -> Self =
                    Self::from_bits(<$bits>::atomic_swap(place.cast(), new.to_bits()));
                fn atomic_replace(place, old, new) -> Result<Self, Self> =
                    <$bits>::atomic_replace(place.cast(), old.to_bits(), new.to_bits())
                        .map(Self::from_bits)
                        .map_err(Self::from_bits);
                fn atomic_add<P>(place, value) -> Self =
                    raw::update(place, |old| crate::ops::add::<P, Self>(old, value));
                fn hardware_add(place, value) -> Self = super::hardware::$hardware_add(place, value);
                fn fetch_min(place, value) -> Self = improve(place, |old| crate::ops::min::<Rn, Self>(old, value));
                fn fetch_max(place, value) -> Self = improve(place, |old| crate::ops::max::<Rn, Self>(old, value));
            }
        }
    )*};
}

floats! {
    f32: u32, hardware_add_f32;
    f64: u64, hardware_add_f64;
}

/// Defines each operation on an element, and in `raw` on a pointer, under CUDA's name.
macro_rules! operations {
    ($($(#[$doc:meta])* fn $name:ident / $raw:ident<$bound:ident>($($value:ident),*) = $function:ident;)*) => {
        $(
            $(#[$doc])*
            #[inline]
            #[track_caller]
            pub fn $name<T: $bound>(array: &Scatter<T>, index: usize $(, $value: T)*) -> T {
                // SAFETY: the place is in bounds.
                unsafe { raw::$raw(array.place(index) $(, $value)*) }
            }
        )*

        mod on_pointers {
            use super::{Atom, Integer};

            $(
                $(#[$doc])*
                ///
                /// # Safety
                /// `place` must be aligned and valid, in a buffer or in shared memory.
                #[inline]
                pub unsafe fn $raw<T: $bound>(place: *mut T $(, $value: T)*) -> T {
                    // SAFETY: the caller's promise.
                    unsafe { T::$function(place $(, $value)*) }
                }
            )*
        }
    };
}

operations! {
    /// Reads the latest value.
    fn load / load<Atom>() = atomic_load;
    /// Stores `value`.
    fn swap / exch<Atom>(value) = atomic_swap;
    /// Adds as CUDA's `atomicAdd` does. Floats round to nearest whatever the policy, and outside
    /// shared memory f32 subnormals count as zero.
    fn fetch_add_hardware / add<Atom>(value) = hardware_add;
    /// Subtracts, and wraps on overflow.
    fn fetch_sub / sub<Integer>(value) = fetch_sub;
    /// Keeps the lesser value. A NaN is skipped, -0 is less than +0, and no subnormal is flushed.
    fn fetch_min / min<Atom>(value) = fetch_min;
    /// Keeps the greater value, and treats floats as `fetch_min` does.
    fn fetch_max / max<Atom>(value) = fetch_max;
    /// Bitwise and.
    fn fetch_and / and<Integer>(value) = fetch_and;
    /// Bitwise or.
    fn fetch_or / or<Integer>(value) = fetch_or;
    /// Bitwise exclusive or.
    fn fetch_xor / xor<Integer>(value) = fetch_xor;
}

/// Adds under the policy `P`; integers wrap. In annotated code, `atomic::fetch_add(..)` takes the
/// surrounding policy.
#[inline]
#[track_caller]
pub fn fetch_add<P: Policy, T: Atom>(array: &Scatter<T>, index: usize, value: T) -> T {
    // SAFETY: the place is in bounds.
    unsafe { T::atomic_add::<P>(array.place(index), value) }
}

/// Stores `new` if the element has the bits of `current`. Gives the old value, as `Ok` if it did.
#[inline]
#[track_caller]
pub fn compare_exchange<T: Atom>(
    array: &Scatter<T>,
    index: usize,
    current: T,
    new: T,
) -> Result<T, T> {
    // SAFETY: the place is in bounds.
    unsafe { T::atomic_replace(array.place(index), current, new) }
}

/// Replaces the element by what `change` makes of it. `change` runs again if another thread was
/// quicker.
#[inline]
#[track_caller]
pub fn update<T: Atom>(array: &Scatter<T>, index: usize, change: impl Fn(T) -> T) -> T {
    // SAFETY: the place is in bounds.
    unsafe { raw::update(array.place(index), change) }
}

/// The same operations on pointers, under CUDA's names.
pub mod raw {
    use super::Atom;
    pub use super::on_pointers::*;
    use crate::kernel::hardware;

    /// Replaces the value by what `change` makes of it.
    ///
    /// # Safety
    /// `place` must be aligned and valid, in a buffer or in shared memory.
    #[inline]
    pub unsafe fn update<T: Atom>(place: *mut T, change: impl Fn(T) -> T) -> T {
        // SAFETY: the caller's promise.
        let mut old = unsafe { T::atomic_load(place) };
        // SAFETY: the caller's promise.
        while let Err(latest) = unsafe { T::atomic_replace(place, old, change(old)) } {
            old = latest;
        }
        old
    }

    /// Stores `new` if the value has the bits of `current`.
    ///
    /// # Safety
    /// `place` must be aligned and valid, in a buffer or in shared memory.
    #[inline]
    pub unsafe fn cas<T: Atom>(place: *mut T, current: T, new: T) -> T {
        // SAFETY: the caller's promise.
        unsafe { T::atomic_replace(place, current, new) }.unwrap_or_else(|old| old)
    }

    /// Counts up to `limit`, then starts again at 0.
    ///
    /// # Safety
    /// `place` must be aligned and valid, in a buffer or in shared memory.
    #[inline]
    pub unsafe fn inc(place: *mut u32, limit: u32) -> u32 {
        // SAFETY: the caller's promise.
        unsafe { hardware::count_up(place, limit) }
    }

    /// Counts down to 0, then starts again at `limit`.
    ///
    /// # Safety
    /// `place` must be aligned and valid, in a buffer or in shared memory.
    #[inline]
    pub unsafe fn dec(place: *mut u32, limit: u32) -> u32 {
        // SAFETY: the caller's promise.
        unsafe { hardware::count_down(place, limit) }
    }
}
