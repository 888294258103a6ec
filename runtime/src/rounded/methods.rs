//! The methods: one for each row of the table of float methods, and one for each function of the
//! library that std has no method for.

use core::cmp::Ordering;
use core::num::FpCategory;

use gpu_math_intrinsics::dispatch::row_names::*;
use gpu_math_intrinsics::with_functions;

use super::{Rounded, as_primitive};
use crate::Float;
use crate::policy::Policy;

/// A type of the tables, with `Self` for the float.
macro_rules! lifted {
    (F) => { Self };
    ((&[F])) => { &[Self] };
    (($($part:tt),+)) => { ($(lifted!($part)),+) };
    ($other:ty) => { $other };
}

/// An argument of this type, as the library takes it.
macro_rules! unwrapped {
    ($value:ident: F) => {
        $value.0
    };
    ($value:ident: $other:tt) => {
        $value
    };
}

/// The library's result of this type, as a method gives it.
macro_rules! wrapped {
    ($value:expr, F) => {
        Self::new($value)
    };
    ($value:expr, ($first:tt, $second:tt)) => {{
        let (first, second) = $value;
        (wrapped!(first, $first), wrapped!(second, $second))
    }};
    ($value:expr, $other:tt) => {
        $value
    };
}

/// The receiver is `$x`, which is the first parameter of the function or, as in `jn`, its second.
macro_rules! method {
    ($(#[$doc:meta])* $name:ident($x:ident: F $(, $y:ident: $type:tt)*) -> $result:tt = $body:expr) => {
        $(#[$doc])*
        #[inline]
        #[must_use]
        pub fn $name(self $(, $y: lifted!($type))*) -> lifted!($result) {
            let $x = self.0;
            $(let $y = unwrapped!($y: $type);)*
            wrapped!($body, $result)
        }
    };
    ($(#[$doc:meta])* $name:ident($n:ident: i32, $x:ident: F) -> F = $body:expr) => {
        method!($(#[$doc])* $name($x: F, $n: i32) -> F = $body);
    };
    ($(#[$doc:meta])* $name:ident($vector:ident: (&[F])) -> F = $body:expr) => {
        $(#[$doc])*
        #[inline]
        #[must_use]
        pub fn $name($vector: &[Self]) -> Self {
            let $vector = bytemuck::TransparentWrapper::peel_slice($vector);
            Self::new($body)
        }
    };
    // `nan`, whose place the constant `NAN` takes.
    ($(#[$doc:meta])* $name:ident($tag:ident: (&str)) -> F = $body:expr) => {};
}

macro_rules! table_row {
    (Operator $($rest:tt)*) => {};
    (Comparison $($rest:tt)*) => {};
    ($origin:ident [$guarantee:literal] [] $name:ident $($rest:tt)*) => {
        method!(#[doc = concat!("The float's `", stringify!($name), "`: ", $guarantee, ".")] $name $($rest)*);
    };
    ($origin:ident $guarantee:tt [$function:ident] $($rest:tt)*) => {
        method!(#[doc = concat!("[`generic::", stringify!($function), "`] under `P`.")] $($rest)*);
    };
}

macro_rules! table_rows {
    ($(
        $origin:ident $treatment:ident $guarantee:tt $name:ident $operands:tt $types:tt -> $result:tt
        = $body:expr, $function:tt $fast:tt;
    )*) => {
        impl<F: Float, P: Policy> Rounded<F, P> {
            $(table_row!($origin $guarantee $function $name $types -> $result = $body);)*
        }

        /// Gives the item, unless the table has a method of that name.
        macro_rules! unless_in_table {
            $(($name $item:tt) => {};)*
            ($other:ident $item:tt) => { method! $item };
        }
    };
}

with_methods!(table_rows);

macro_rules! library_row {
    ([Std $($method:tt)*] $($rest:tt)*) => {};
    ($methods:tt $name:ident $parameters:tt -> $result:tt) => {
        unless_in_table!($name {
            #[doc = concat!("[`generic::", stringify!($name), "`] under `P`.")]
            $name $parameters -> $result = call!(generic::$name $parameters)
        });
    };
}

macro_rules! library_rows {
    ($(
        $docs:tt $name:ident $single:tt $parameters:tt -> $result:tt:
        $guarantees:tt $in_c:tt $methods:tt $fast:tt $tested:tt $timed:tt = $how:tt;
    )*) => {
        $(library_row!($methods $name $parameters -> $result);)*
    };
}

impl<F: Float, P: Policy> Rounded<F, P> {
    with_functions!(library_rows);
}

macro_rules! tests_of_bits {
    ($($name:ident -> $result:ty;)*) => {$(
        #[doc = concat!("The float's `", stringify!($name), "`, which never flushes.")]
        #[inline]
        #[must_use]
        pub fn $name(self) -> $result {
            as_primitive!(self, |x| x.$name())
        }
    )*};
}

/// These work on the bits, so no policy affects them.
impl<F: Float, P: Policy> Rounded<F, P> {
    tests_of_bits! {
        classify -> FpCategory;
        is_normal -> bool;
        is_subnormal -> bool;
        is_sign_negative -> bool;
        is_sign_positive -> bool;
    }

    /// The least float above this one, which may be subnormal.
    #[inline]
    #[must_use]
    pub fn next_up(self) -> Self {
        Self::new(F::decode(as_primitive!(self, |x| x.next_up().to_bits() as _)))
    }

    /// The greatest float below this one, which may be subnormal.
    #[inline]
    #[must_use]
    pub fn next_down(self) -> Self {
        Self::new(F::decode(as_primitive!(self, |x| x.next_down().to_bits() as _)))
    }

    /// IEEE 754's total order, which never flushes.
    #[inline]
    #[must_use]
    pub fn total_cmp(&self, other: &Self) -> Ordering {
        as_primitive!(self, |x| x.total_cmp(&bytemuck::cast(*other)))
    }
}

macro_rules! encodings {
    ($($float:ident: $bits:ty),*) => {$(
        impl<P: Policy> Rounded<$float, P> {
            /// The number with this encoding.
            #[inline]
            pub const fn from_bits(bits: $bits) -> Self {
                Self::new($float::from_bits(bits))
            }

            /// The encoding.
            #[inline]
            pub const fn to_bits(self) -> $bits {
                self.0.to_bits()
            }
        }
    )*};
}

encodings!(f32: u32, f64: u64);
