//! The operations that a GPU may have an instruction for.

use core::cmp::Ordering;

use super::{Mode, from_f32};
use crate::math::generic;
use crate::narrow::{NarrowFloat, NarrowFormat};
use crate::ops::{self, fma};
use crate::policy::Rn;

macro_rules! operators {
    ($($name:ident $(in $hardware:ident)?),*) => {$(
        /// The operator, rounded once.
        #[inline]
        pub fn $name<M: Mode, E: NarrowFormat>(a: NarrowFloat<E>, b: NarrowFloat<E>) -> NarrowFloat<E> {
            $(try_hardware!($hardware::<M, E>(a, b));)?
            from_f32::<M::Policy, E>(ops::$name::<M::Policy, f32>(a.to_f32(), b.to_f32()))
        }
    )*};
}

operators!(add in add, sub in sub, mul in mul, div);

/// `a * b + c`, rounded once.
#[inline]
pub fn mul_add<M: Mode, E: NarrowFormat>(
    a: NarrowFloat<E>,
    b: NarrowFloat<E>,
    c: NarrowFloat<E>,
) -> NarrowFloat<E> {
    try_hardware!(fma::<M, E>(a, b, c));
    let (a, b, c) = (a.to_f32(), b.to_f32(), c.to_f32());
    from_f32::<M::Policy, E>(stand_in!(M, E, fma::<f32>(a, b, c)))
}

/// `a % b`.
#[inline]
pub fn rem<E: NarrowFormat>(a: NarrowFloat<E>, b: NarrowFloat<E>) -> NarrowFloat<E> {
    from_f32::<Rn, E>(generic::fmod::<Rn, f32>(a.to_f32(), b.to_f32()))
}

/// `-x`.
#[inline]
pub fn neg<E: NarrowFormat>(x: NarrowFloat<E>) -> NarrowFloat<E> {
    try_hardware!(neg(x));
    x.with_other_sign()
}

macro_rules! extremes {
    ($($name:ident)*) => {$(
        /// As the function of `ops`.
        #[inline]
        pub fn $name<E: NarrowFormat>(a: NarrowFloat<E>, b: NarrowFloat<E>) -> NarrowFloat<E> {
            try_hardware!($name(a, b));
            from_f32::<Rn, E>(ops::$name::<Rn, f32>(a.to_f32(), b.to_f32()))
        }
    )*};
}

extremes!(min max);

macro_rules! comparisons {
    ($($name:ident $operator:tt)*) => {$(
        /// The comparison.
        #[inline]
        pub fn $name<E: NarrowFormat>(a: NarrowFloat<E>, b: NarrowFloat<E>) -> bool {
            try_hardware!($name(a, b));
            a.to_f32() $operator b.to_f32()
        }
    )*};
}

comparisons!(eq == lt < le <=);

/// The order of two numbers, unless one is NaN.
#[inline]
pub fn partial_cmp<E: NarrowFormat>(a: NarrowFloat<E>, b: NarrowFloat<E>) -> Option<Ordering> {
    a.to_f32().partial_cmp(&b.to_f32())
}
