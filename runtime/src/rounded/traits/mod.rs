//! Other crates' traits, a file for each crate.
//!
//! A default method is kept only if it is exact, or computes with `Self` as it does for `f64`.

#[cfg(feature = "simba")]
mod approx;
#[cfg(feature = "euclid")]
mod euclid;
#[cfg(feature = "ndarray")]
mod ndarray;
#[cfg(feature = "num-dual")]
mod num_dual;
mod num_traits;
#[cfg(feature = "simba")]
mod simba;

/// Trait methods that call the inherent method of the same name. A bare name takes `self` alone
/// and gives `Self`. A leading `&` is for the methods that take `&self`.
macro_rules! forward {
    ($($name:ident)*) => {
        forward! { $($name() -> Self;)* }
    };
    (&$($name:ident)*) => {
        forward! { &$($name() -> Self;)* }
    };
    ($($name:ident($($x:ident: $type:ty),*) -> $result:ty;)*) => {$(
        #[inline]
        fn $name(self $(, $x: $type)*) -> $result {
            Self::$name(self $(, $x)*)
        }
    )*};
    (&$($name:ident($($x:ident: $type:ty),*) -> $result:ty;)*) => {$(
        #[inline]
        fn $name(&self $(, $x: $type)*) -> $result {
            Self::$name(*self $(, $x)*)
        }
    )*};
}

/// Trait functions that give an associated constant.
macro_rules! constants {
    ($($function:ident: $constant:ident),* $(,)?) => {$(
        #[inline]
        fn $function() -> Self {
            Self::$constant
        }
    )*};
}

/// Trait methods of one expression each.
macro_rules! one_liners {
    ($(fn $name:ident $parameters:tt -> $result:ty = $body:expr;)*) => {$(
        #[inline]
        fn $name $parameters -> $result {
            $body
        }
    )*};
}

use {constants, forward, one_liners};
