//! `+ - * / %` as functions, which round for floats and call the type's own operator otherwise.
//!
//! No call names a type argument, since rustc would then report each type error twice.

use core::marker::PhantomData;
use core::ops::{Add, Div, Mul, Rem, Sub};

use super::arithmetic::{may_be_operand, op, try_binary};
use crate::policy::{Ftz, Policy, Rd, Rn, Ru, Rz};

/// Takes a whole signature, so that a user's type error quotes only that line.
macro_rules! function {
    ($name:ident[$($generics:tt)*]($($first:ty)?) = $policy:ty, $operator:ident, $sign:tt) => {
        #[inline]
        #[track_caller]
        pub fn $name<$($generics)*>($(_: $first,)? a: A, b: B) -> O {
            if const { may_be_operand::<A>() && may_be_operand::<B>() }
                && let Some(result) = try_binary::<$policy, op::$operator, A, B, O>(&a, &b)
            {
                return result;
            }
            a $sign b
        }
    };
}

/// Each function takes the policy first.
pub mod under {
    use super::*;

    function!(add[P: Policy, A: Add<B, Output = O>, B, O](PhantomData<P>) = P, Add, +);
    function!(sub[P: Policy, A: Sub<B, Output = O>, B, O](PhantomData<P>) = P, Sub, -);
    function!(mul[P: Policy, A: Mul<B, Output = O>, B, O](PhantomData<P>) = P, Mul, *);
    function!(div[P: Policy, A: Div<B, Output = O>, B, O](PhantomData<P>) = P, Div, /);
    function!(rem[P: Policy, A: Rem<B, Output = O>, B, O](PhantomData<P>) = P, Rem, %);
    function!(fastdiv[P: Policy, A: Div<B, Output = O>, B, O](PhantomData<P>) = P, FastDiv, /);
}

/// A module for each fixed policy, which is much less for a user's crate to compile.
macro_rules! fixed {
    ($name:ident: $policy:ty) => {
        pub mod $name {
            use super::*;

            function!(add[A: Add<B, Output = O>, B, O]() = $policy, Add, +);
            function!(sub[A: Sub<B, Output = O>, B, O]() = $policy, Sub, -);
            function!(mul[A: Mul<B, Output = O>, B, O]() = $policy, Mul, *);
            function!(div[A: Div<B, Output = O>, B, O]() = $policy, Div, /);
            function!(rem[A: Rem<B, Output = O>, B, O]() = $policy, Rem, %);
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
