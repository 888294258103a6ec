//! Method calls: a type for each row of the table.

#![allow(non_camel_case_types)]

use core::cmp::Ordering;

use super::operand::{Operand, same};
use super::table::with_methods;
use crate::math::methods::{self as library, Library};
use crate::policy::Policy;
use crate::{fast, math, ops};

type Comparison = Option<Ordering>;

/// A method of `N` operands, the receiver included.
pub trait Method<const N: usize> {
    /// `None` if the operands or the result are not those of the float method.
    fn apply<P: Policy, F: Library, O>(operands: [Operand; N]) -> Option<O>;
}

/// The method `M` under `math = "fast"`, which leaves f64 as it is.
pub struct Fast<M>(M);

#[inline]
pub fn try_method<P: Policy, M: Method<N>, O, const N: usize>(operands: [Operand; N]) -> Option<O> {
    match operands[0] {
        Operand::F32(_) => M::apply::<P, f32, O>(operands),
        Operand::F64(_) => M::apply::<P, f64, O>(operands),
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

pub(super) use count;

macro_rules! method_types {
    (
        $($origin:ident $treatment:ident $guarantee:literal {
            $($name:ident $operands:tt -> $result:tt = $body:expr $(, fast $fast:expr)?;)*
        })*
        ; untouched $untouched:tt
    ) => {
        $($(method_type!($name $operands -> $result = $body $(, $fast)?);)*)*
    };
}

macro_rules! method_type {
    ($name:ident($($x:ident: $type:ty),*) -> $result:ty = $body:expr) => {
        pub struct $name;

        impl Method<{ count!($($x)*) }> for $name {
            #[inline]
            fn apply<P: Policy, F: Library, O>([$($x),*]: [Operand; count!($($x)*)]) -> Option<O> {
                if const { size_of::<O>() == size_of::<$result>() } {
                    $(let $x: $type = $x.get()?;)*
                    return same::<$result, O>($body);
                }
                None
            }
        }
    };
    ($name:ident($($x:ident: $type:ty),*) -> $result:ty = $body:expr, $fast:expr) => {
        method_type!($name($($x: $type),*) -> $result = $body);

        impl Method<{ count!($($x)*) }> for Fast<$name> {
            #[inline]
            fn apply<P: Policy, F: Library, O>([$($x),*]: [Operand; count!($($x)*)]) -> Option<O> {
                if const { size_of::<F>() == size_of::<f32>() } {
                    return same($fast($($x.get()?),*));
                }
                $name::apply::<P, F, O>([$($x),*])
            }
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

/// A function that has only an f32 form.
#[inline]
fn single<F: Library>(name: &'static str, x: F, function: impl FnOnce(f32) -> f32) -> F {
    same(x).and_then(|x| same(function(x))).unwrap_or_else(|| super::refusal::refused(name))
}

#[inline]
#[track_caller]
pub(super) fn clamped<P: Policy, F: Library>(x: F, low: F, high: F) -> F {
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
