//! The library for either width, under the names of its f64 functions.
//!
//! These are for code that is generic over [`Float`](crate::Float). Under `#[gpu_math]`,
//! `math::generic::erf(x)` takes the surrounding policy.
//!
//! ```
//! # use gpu_math_intrinsics as gpu_math;
//! use gpu_math::policy::{Rd, Ru};
//! use gpu_math::{Float, math};
//!
//! fn bounds<F: Float>(x: F) -> (F, F) {
//!     (math::generic::erf::<Rd, F>(x), math::generic::erf::<Ru, F>(x))
//! }
//!
//! assert_eq!(bounds(0.5f32), (math::erff::<Rd>(0.5), math::erff::<Ru>(0.5)));
//! assert_eq!(bounds(0.5f64), (math::erf::<Rd>(0.5), math::erf::<Ru>(0.5)));
//! ```

#![allow(clippy::extra_unused_type_parameters, reason = "every function takes a policy")]

use super::estimate::{self, convert, is_single, try_quick};
use super::irregular::argument;
use super::ladder::{self, functions};
use super::rows::{promise, typed};
use super::{division, exact, irregular, quick};
use crate::Real;
use crate::ops;
use crate::policy::{Policy, Rd, Rn, Ru, Rz};

macro_rules! definitions {
    ($(
        $docs:tt $name:ident $single:tt $parameters:tt -> $result:tt:
        $guarantees:tt $in_c:tt $methods:tt $fast:tt $tested:tt $timed:tt = $how:tt;
    )*) => {
        $(definition!($docs $name $parameters -> $result: $guarantees = $how);)*
    };
}

macro_rules! definition {
    ($docs:tt $name:ident $parameters:tt -> $result:tt: $guarantees:tt = (use $same:path)) => {
        #[doc(inline)]
        pub use $same as $name;
    };
    ([$($doc:tt)*] $name:ident($($x:ident: $type:tt),*) -> $result:tt: $guarantees:tt = { $($body:tt)* }) => {
        $($doc)*
        #[doc = concat!("\nGuarantee: ", promise!($guarantees), ".")]
        #[inline]
        pub fn $name<P: Policy, F: Real>($($x: typed!(F, $type)),*) -> typed!(F, $result) {
            $($body)*
        }
    };
    (
        $docs:tt $name:ident($($x:ident: $type:tt),*) -> F: [$in_single:ident $in_double:ident]
        = [$algorithm:path, f32 $single:tt $(, f64($double:ident $($retry:tt)*) $(, f32(last))?)?]
    ) => {
        definition!($docs $name($($x: $type),*) -> F: [$in_single $in_double] = {
            try_single!($single $($x: $type),*);
            let arguments = ($(wide!($x: $type)),*);
            $(if const { !is_single::<F>() } {
                try_double!($double $name(arguments));
            })?
            finish!($in_single $name(arguments))
        });
    };
}

/// For f32, returns from the function if the first tier is sure of the result.
macro_rules! try_single {
    (($attempt:block) $x:ident: F) => {
        if const { is_single::<F>() } {
            let $x: f32 = convert($x);
            if let Some(result) = $attempt {
                return convert(result);
            }
        }
    };
    (($($quick:ident)::+ $($everywhere:ident)?) $($x:ident: $type:tt),*) => {
        try_quick!(P, F, $($quick)::+($(narrow!($x: $type)),*) $(, $everywhere)?)
    };
    (($($quick:ident)::+ $($everywhere:ident)?, then $far:path) $x:ident: F) => {
        try_single!(($($quick)::+ $($everywhere)?) $x: F);

        #[cold]
        #[inline(never)]
        fn retry<P: Policy>(x: f32) -> Option<f32> {
            $far(x).round::<P>()
        }
        if const { cfg!(gpu_math_device) && is_single::<F>() }
            && let Some(result) = retry::<P>(convert($x))
        {
            return convert(result);
        }
    };
}

/// Returns from the function with an f64 result, if these tiers are sure of it.
macro_rules! try_double {
    (ladder $name:ident($arguments:ident)) => {
        return convert(ladder::round::<P, functions::$name, _>($arguments))
    };
    (refined $name:ident($arguments:ident)) => {
        return convert(estimate::round_refined::<P, functions::$name, _>(
            $arguments,
            super::long::$name,
        ))
    };
    (first $name:ident($arguments:ident)) => {
        if const { super::fused::HAS_FMA }
            && let Some(result) =
                super::fused::with_fma!(functions::$name::first($arguments).round::<P>())
        {
            return convert(result);
        } else {
            core::hint::cold_path();
        }
    };
}

/// Rounds the algorithm's estimate. It starts with the guarantee in f32.
macro_rules! finish {
    (CorrectlyRounded $name:ident($arguments:ident)) => {
        estimate::round::<P, F, functions::$name, _>($arguments)
    };
    (WithinOneUlp $name:ident($arguments:ident)) => {
        if const { is_single::<F>() } {
            convert(estimate::round_faithfully::<P, functions::$name, _>($arguments))
        } else {
            estimate::round::<P, F, functions::$name, _>($arguments)
        }
    };
}

/// An argument as the first tier of f32 takes it.
macro_rules! narrow {
    ($x:ident: F) => {
        convert($x)
    };
    ($n:ident: i32) => {
        $n
    };
}

/// An argument as the other tiers take it.
macro_rules! wide {
    ($x:ident: F) => {
        argument::<P, F>($x)
    };
    ($n:ident: i32) => {
        $n
    };
}

crate::with_functions!(definitions);
