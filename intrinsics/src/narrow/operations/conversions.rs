//! Conversions, by an instruction where there is one.

use super::{Mode, software};
use crate::backend;
use crate::dispatch::{same, try_cast};
use crate::narrow::format::is;
use crate::narrow::{Binary16, NarrowFloat, NarrowFormat, Ofp8E5M2};
use crate::policy::Policy;

/// `x`, rounded.
#[inline]
pub fn from_f32<P: Policy, E: NarrowFormat>(x: f32) -> NarrowFloat<E> {
    if const { cfg!(gpu_math_device) && is::<E, Binary16>() } {
        return NarrowFloat::from_code(backend::to_f16::<P>(x).into());
    }
    try_hardware!(from_f32::<P, E>(x));
    software::from_f32::<P, E>(x)
}

/// `x`, rounded, and kept within the finite numbers.
#[inline]
pub fn from_f32_saturating<P: Policy, E: NarrowFormat>(x: f32) -> NarrowFloat<E> {
    try_hardware!(saturated::<P, E>(x));
    software::saturated::<P, E>(x)
}

/// The same for an f64.
#[inline]
pub fn from_f64_saturating<P: Policy, E: NarrowFormat>(x: f64) -> NarrowFloat<E> {
    from_f32_saturating::<P, E>(through_f32::<P, E, f64>(x))
}

/// `x`, rounded once. `S` is `f32`, `f64`, or an integer of at least 32 bits.
#[inline]
pub fn cast<M: Mode, E: NarrowFormat, S: Copy + 'static>(x: S) -> NarrowFloat<E> {
    try_hardware!(cast::<M::Policy, E, S>(x));
    from_f32::<M::Policy, E>(same(x).unwrap_or_else(|| through_f32::<M, E, S>(x)))
}

#[inline]
fn through_f32<M: Mode, E: NarrowFormat, S: Copy>(x: S) -> f32 {
    #[inline]
    fn rounded<P: Policy, S>(x: S) -> f32 {
        try_cast::<P, S, f32>(&x).expect("the cast to f32 can round")
    }
    stand_in!(M, E, rounded::<S>(x))
}

/// The same number.
#[inline]
pub fn to_f32<E: NarrowFormat>(x: NarrowFloat<E>) -> f32 {
    // E5M2 is the upper half of an f16.
    if const { cfg!(gpu_math_device) && (is::<E, Binary16>() || is::<E, Ofp8E5M2>()) } {
        return backend::from_f16((x.code() << (16 - 8 * size_of::<E::Bits>())) as u16);
    }
    try_hardware!(to_f32(x));
    software::to_f32(x)
}

/// The same number.
#[inline]
pub fn to_f64<E: NarrowFormat>(x: NarrowFloat<E>) -> f64 {
    to_f32(x).into()
}
