//! The methods of std, from the table of float methods.
//!
//! A narrow float must have every one. The dispatch takes a type that has `exp_m1` to have the rest,
//! and would otherwise replace a user's own method of the missing name.

use super::operations::{self, Plain};
use super::{NarrowFloat, NarrowFormat};
use crate::dispatch::row_names::{with_methods, with_rows};
use crate::math::rows::typed;

/// Passes a row of the table to `$callback`, after a word that says what it is for a narrow float:
/// `rounded`, `exact`, `operator` if it is one that rounds, or `other`.
macro_rules! classify {
    ($callback:ident Std Untouched $($row:tt)*) => { $callback!(other); };
    ($callback:ident Std Exact abs $($row:tt)*) => { $callback!(other); };
    ($callback:ident Std Exact $($row:tt)*) => { $callback!(exact $($row)*); };
    ($callback:ident Std $_:ident fract $($row:tt)*) => { $callback!(exact fract $($row)*); };
    ($callback:ident Std $_:ident max $($row:tt)*) => { $callback!(exact max $($row)*); };
    ($callback:ident Std $_:ident min $($row:tt)*) => { $callback!(exact min $($row)*); };
    ($callback:ident Std $_:ident $($row:tt)*) => { $callback!(rounded $($row)*); };
    ($callback:ident Operator Rounded $($row:tt)*) => { $callback!(operator $($row)*); };
    ($callback:ident $($row:tt)*) => { $callback!(other); };
}

pub(crate) use classify;

macro_rules! method {
    (rounded $($row:tt)*) => { method!("correctly rounded" [Plain, E] $($row)*); };
    (exact $($row:tt)*) => { method!("exact" [E] $($row)*); };
    ($promise:literal [$($generics:ty),*] $name:ident($x:ident: F $(, $y:ident: $type:tt)*) -> $result:tt) => {
        #[doc = concat!("What `f32::", stringify!($name), "` computes: ", $promise, ".")]
        #[inline]
        #[must_use]
        pub fn $name(self $(, $y: typed!(Self, $type))*) -> typed!(Self, $result) {
            operations::$name::<$($generics),*>(self $(, $y)*)
        }
    };
    ($($other:tt)*) => {};
}

macro_rules! methods {
    ($(
        $origin:ident $treatment:ident $guarantee:tt $name:ident $operands:tt $types:tt -> $result:tt
        = $body:expr, $function:tt $fast:tt;
    )*) => {
        impl<E: NarrowFormat> NarrowFloat<E> {
            $(classify!(method $origin $treatment $name $types -> $result);)*
        }
    };
}

with_methods!(methods);
