//! The other methods of std, each from the f32 method of its name.

use super::{Mode, from_f32};
use crate::dispatch::row_names::{call, clamped, generic, ops, with_methods, with_rows};
use crate::math::rows::typed;
use crate::narrow::methods::classify;
use crate::narrow::{NarrowFloat, NarrowFormat};
use crate::policy::{Policy, Rn};

/// Defines `in_f32` as the row's own function.
macro_rules! in_f32 {
    (($($x:ident: $type:tt),*) = $body:expr) => {
        type F = f32;

        #[inline]
        #[allow(clippy::extra_unused_type_parameters)]
        fn in_f32<P: Policy>($($x: $type),*) -> F {
            $body
        }
    };
}

macro_rules! operation {
    // These are written out.
    (rounded mul_add $($row:tt)*) => {};
    (rounded sin_cos $($row:tt)*) => {};
    (exact max $($row:tt)*) => {};
    (exact min $($row:tt)*) => {};

    (rounded $name:ident($($x:ident: $type:tt),*) -> F = $body:expr) => {
        /// The method, rounded once.
        #[inline]
        pub fn $name<M: Mode, E: NarrowFormat>($($x: typed!(NarrowFloat<E>, $type)),*) -> NarrowFloat<E> {
            in_f32!(($($x: $type),*) = $body);
            $(let $x = <$type as From<_>>::from($x);)*
            from_f32::<M::Policy, E>(stand_in!(M, E, in_f32($($x),*)))
        }
    };
    (exact $name:ident($($x:ident: F),*) -> F = $body:expr) => {
        /// The method, which is exact.
        #[inline]
        pub fn $name<E: NarrowFormat>($($x: NarrowFloat<E>),*) -> NarrowFloat<E> {
            in_f32!(($($x: F),*) = $body);
            from_f32::<Rn, E>(in_f32::<Rn>($($x.to_f32()),*))
        }
    };
    ($($other:tt)*) => {};
}

macro_rules! operations {
    ($(
        $origin:ident $treatment:ident $guarantee:tt $name:ident $operands:tt $types:tt -> $result:tt
        = $body:expr, $function:tt $fast:tt;
    )*) => {
        $(classify!(operation $origin $treatment $name $types -> $result = $body);)*
    };
}

with_methods!(operations);

/// The sine and the cosine, each rounded once.
#[inline]
pub fn sin_cos<M: Mode, E: NarrowFormat>(x: NarrowFloat<E>) -> (NarrowFloat<E>, NarrowFloat<E>) {
    (sin::<M::Policy, E>(x), cos::<M::Policy, E>(x))
}
