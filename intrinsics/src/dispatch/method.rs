//! Method calls: a type for each row of the table.

#![allow(non_camel_case_types)]

use core::cmp::Ordering;

use super::any_float::may_hold_narrow;
use super::fast::fast_or;
use super::libdevice;
use super::operand::{Operand, same};
use super::table::{call, with_methods, with_rows};
use crate::Real;
use crate::math::rows::typed;
use crate::math::{exact, generic};
use crate::narrow::methods::classify;
use crate::narrow::operations::{self, is_nearest};
use crate::narrow::{BFloat16, Binary16, NarrowFloat, NarrowFormat, Ofp8E4M3, Ofp8E5M2};
use crate::ops;
use crate::policy::Policy;

type Comparison = Option<Ordering>;

/// A method of `N` operands, the receiver included.
pub trait Method<const N: usize> {
    /// `None` if the operands or the result are not those of the float method.
    fn apply<P: Policy, F: Real, O>(operands: [Operand; N]) -> Option<O>;

    /// The same for a narrow float. A method that does not round is left to the native call.
    #[inline]
    fn apply_narrow<P: Policy, E: NarrowFormat, O>(_: [Operand; N]) -> Option<O> {
        None
    }
}

/// The method `M` under `math = "fast"`, which leaves f64 as it is.
pub struct Fast<M>(M);

/// The method `M` under `math = "cuda"`.
pub struct Cuda<M>(M);

#[inline]
pub fn try_method<P: Policy, M: Method<N>, O, const N: usize>(operands: [Operand; N]) -> Option<O> {
    match operands[0] {
        Operand::F32(_) => M::apply::<P, f32, O>(operands),
        Operand::F64(_) => M::apply::<P, f64, O>(operands),
        // To nearest, a narrow float's own method is right.
        _ if const { may_hold_narrow::<O>() && !is_nearest::<P>() } => {
            try_narrow::<P, M, O, N>(operands)
        }
        _ => None,
    }
}

#[inline]
fn try_narrow<P: Policy, M: Method<N>, O, const N: usize>(operands: [Operand; N]) -> Option<O> {
    match operands[0] {
        Operand::F16(_) => M::apply_narrow::<P, Binary16, O>(operands),
        Operand::Bf16(_) => M::apply_narrow::<P, BFloat16, O>(operands),
        Operand::E4M3(_) => M::apply_narrow::<P, Ofp8E4M3, O>(operands),
        Operand::E5M2(_) => M::apply_narrow::<P, Ofp8E5M2, O>(operands),
        _ => None,
    }
}

/// `native`, unless [`try_method`] has an answer.
#[inline]
pub fn apply_method<P: Policy, M: Method<N>, O, const N: usize>(
    native: O,
    operands: [Operand; N],
) -> O {
    try_method::<P, M, O, N>(operands).unwrap_or(native)
}

macro_rules! count {
    ($($item:tt)*) => { [$(stringify!($item)),*].len() };
}

macro_rules! method_types {
    ($(
        $origin:ident $treatment:ident $guarantee:tt $name:ident $operands:tt $types:tt -> $result:tt
        = $body:expr, [$($function:ident)?] [$($fast:ident)?];
    )*) => {$(
        pub struct $name;

        method!($name: $operands $types -> $result = $body, {
            classify!(apply_narrow $origin $treatment $name $types -> $result);
        });
        $(method!(Cuda<$name>: $operands $types -> $result = call!(libdevice::generic::$function $types));)?
        $(method!(Fast<$name>: $operands $types -> $result = fast_or!($fast $types, $body));)?
    )*};
}

macro_rules! method {
    ($method:ty: [$($operand:ident),*] ($($x:ident: $type:ty),*) -> $result:ty = $body:expr $(, { $($narrow:tt)* })?) => {
        impl Method<{ count!($($x)*) }> for $method {
            #[inline]
            fn apply<P: Policy, F: Real, O>([$($operand),*]: [Operand; count!($($x)*)]) -> Option<O> {
                if const { size_of::<O>() == size_of::<$result>() } {
                    $(let $x: $type = $x.get()?;)*
                    return same::<$result, O>($body);
                }
                None
            }

            $($($narrow)*)?
        }
    };
}

macro_rules! apply_narrow {
    (other) => {};
    (exact $($row:tt)*) => {};
    ($rounded_or_operator:ident $name:ident($($x:ident: $type:tt),*) -> $result:tt) => {
        #[inline]
        fn apply_narrow<P: Policy, E: NarrowFormat, O>([$($x),*]: [Operand; count!($($x)*)]) -> Option<O> {
            if const { size_of::<O>() == size_of::<typed!(NarrowFloat<E>, $result)>() } {
                return same(operations::$name::<P, E>($($x.get_narrow()?),*));
            }
            None
        }
    };
}

with_methods!(method_types);

/// `comparison`, made from constants. The audit cannot see into `ops::compare`, so it would not know
/// that the result differs from the `None` by which a method leaves a call to the native one.
#[inline]
fn spelt_out(comparison: Comparison) -> Comparison {
    if comparison.is_some_and(Ordering::is_lt) {
        Some(Ordering::Less)
    } else if comparison.is_some_and(Ordering::is_gt) {
        Some(Ordering::Greater)
    } else {
        comparison.is_some_and(Ordering::is_eq).then_some(Ordering::Equal)
    }
}

#[inline]
#[track_caller]
pub fn clamped<P: Policy, F: Real>(x: F, low: F, high: F) -> F {
    let is_less = |a, b| ops::compare::<P, F>(a, b) == Some(Ordering::Less);
    assert!(
        ops::compare::<P, F>(low, high).is_some_and(Ordering::is_le),
        "min > max, or either was NaN"
    );
    ops::flush::<P, F>(if is_less(x, low) {
        low
    } else if is_less(high, x) {
        high
    } else {
        x
    })
}
