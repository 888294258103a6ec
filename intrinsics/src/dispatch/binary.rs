//! `+ - * / %` as functions, which round for floats and call the type's own operator otherwise.
//!
//! No call names a type argument, since rustc would then report each type error twice.

use core::marker::PhantomData;
use core::ops::{Add, Div, Mul, Rem, Sub};

use super::arithmetic::{may_be_operand, op, try_binary};
use crate::policy::{Ftz, Policy, Rd, Rn, Ru, Rz};

/// The type's own operator.
///
/// LLVM optimises a function before it inlines it, and puts the later parameter first in a sum or
/// a product. This and [`rounded`] take `b` first, so that integer code keeps the user's order.
trait Native<A, B, O> {
    fn native(b: B, a: A) -> O;
}

macro_rules! natives {
    ($($operator:ident: $bound:ident, $sign:tt;)*) => {$(
        impl<A: $bound<B, Output = O>, B, O> Native<A, B, O> for op::$operator {
            #[inline]
            #[track_caller]
            fn native(b: B, a: A) -> O {
                a $sign b
            }
        }
    )*};
}

natives! {
    Add: Add, +;
    Sub: Sub, -;
    Mul: Mul, *;
    Div: Div, /;
    Rem: Rem, %;
    FastDiv: Div, /;
}

#[inline]
#[track_caller]
fn rounded<P: Policy, Op: op::Operator + Native<A, B, O>, A, B, O>(b: B, a: A) -> O {
    match try_binary::<P, Op, A, B, O>(&a, &b) {
        Some(result) => result,
        None => Op::native(b, a),
    }
}

/// Takes a whole signature, so that a user's type error quotes only that line.
macro_rules! function {
    ($name:ident[$($generics:tt)*]($($first:ty)?) = $policy:ty, $operator:ident) => {
        #[inline]
        #[track_caller]
        pub fn $name<$($generics)*>($(_: $first,)? a: A, b: B) -> O {
            // Other sizes make no instance of `rounded`, which would slow a debug build.
            if const { may_be_operand::<A>() && may_be_operand::<B>() && may_be_operand::<O>() } {
                rounded::<$policy, op::$operator, A, B, O>(b, a)
            } else {
                op::$operator::native(b, a)
            }
        }
    };
}

/// A policy, as an argument.
pub struct PolicyMarker<P>(PhantomData<P>);

impl<P> PolicyMarker<P> {
    pub const VALUE: Self = Self(PhantomData);
}

/// Each function takes the policy first.
pub mod under {
    use super::*;

    function!(add[P: Policy, A: Add<B, Output = O>, B, O](PolicyMarker<P>) = P, Add);
    function!(sub[P: Policy, A: Sub<B, Output = O>, B, O](PolicyMarker<P>) = P, Sub);
    function!(mul[P: Policy, A: Mul<B, Output = O>, B, O](PolicyMarker<P>) = P, Mul);
    function!(div[P: Policy, A: Div<B, Output = O>, B, O](PolicyMarker<P>) = P, Div);
    function!(rem[P: Policy, A: Rem<B, Output = O>, B, O](PolicyMarker<P>) = P, Rem);
    function!(fastdiv[P: Policy, A: Div<B, Output = O>, B, O](PolicyMarker<P>) = P, FastDiv);
}

/// A module for each fixed policy, which is much less for a user's crate to compile.
macro_rules! fixed {
    ($name:ident: $policy:ty) => {
        pub mod $name {
            use super::*;

            function!(add[A: Add<B, Output = O>, B, O]() = $policy, Add);
            function!(sub[A: Sub<B, Output = O>, B, O]() = $policy, Sub);
            function!(mul[A: Mul<B, Output = O>, B, O]() = $policy, Mul);
            function!(div[A: Div<B, Output = O>, B, O]() = $policy, Div);
            function!(rem[A: Rem<B, Output = O>, B, O]() = $policy, Rem);
        }
    };
}

fixed!(under_rz: Rz);
fixed!(under_ru: Ru);
fixed!(under_rd: Rd);
fixed!(under_rn_ftz: Ftz<Rn>);
fixed!(under_rz_ftz: Ftz<Rz>);
fixed!(under_ru_ftz: Ftz<Ru>);
fixed!(under_rd_ftz: Ftz<Rd>);
