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

use super::estimate::{self, convert, is_single};
use super::ladder::{self, functions};
use super::rows::{promise, typed};
use super::single::{self, FirstTier};
use super::{division, edge, exact, irregular, quick, short};
use crate::ops;
use crate::policy::{Policy, Rd, Rn, Ru, Rz};
use crate::{Real, has_fast_f64};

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
            if const { is_single::<F>() } {
                $(let $x = narrow!($x: $type);)*
                return convert(in_single!($single $name($($x),*) else move || {
                    finish_single!($in_single $name($($x),*))
                }));
            }
            let arguments = ($(wide!($x: $type)),*);
            $(if const { !is_single::<F>() } {
                try_double!($double $name(arguments));
            })?
            estimate::round::<P, F, functions::$name, _>(arguments)
        });
    };
}

/// The f32 result, from the tiers that a row names.
macro_rules! in_single {
    (($($quick:ident)::+ $(, short $($on_cpu:ident)?)?) $name:ident $x:tt else $slowly:expr) => {
        single::round!(P, $($quick)::+ $x $(, short::$name $x $($on_cpu)?)?; edge::$name $x, $slowly)
    };
    // The short tier has no need of a second attempt.
    (($($quick:ident)::+, short, then $far:path) $name:ident($x:ident) else $slowly:expr) => {
        in_single!(($($quick)::+, short) $name($x) else retry!($far, $x if !has_fast_f64(), $slowly))
    };
    (($($quick:ident)::+ $(, short $on_cpu:ident)?, then $far:path) $name:ident($x:ident) else $slowly:expr) => {
        in_single!(($($quick)::+ $(, short $on_cpu)?) $name($x) else retry!($far, $x if true, $slowly))
    };
}

/// A closure that on a GPU makes a second attempt in pairs of f32, before it runs `$slowly`.
macro_rules! retry {
    ($far:path, $x:ident if $is_wanted:expr, $slowly:expr) => {{
        #[cold]
        #[inline(never)]
        fn retry<P: Policy>(x: f32) -> Option<f32> {
            $far(x).round::<P>()
        }
        move || {
            let is_wanted = const { cfg!(gpu_math_device) } && $is_wanted;
            is_wanted.then(|| retry::<P>($x)).flatten().unwrap_or_else($slowly)
        }
    }};
}

/// Returns from the function with an f64 result, if these tiers are sure of it.
macro_rules! try_double {
    (ladder $name:ident($arguments:expr)) => {
        return convert(ladder::round::<P, functions::$name, _>($arguments))
    };
    (refined $name:ident($arguments:expr)) => {
        return convert(estimate::round_refined::<P, functions::$name, _>(
            $arguments,
            super::long::$name,
        ))
    };
    (first $name:ident($arguments:expr)) => {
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

/// Rounds the algorithm's estimate to f32. It starts with the guarantee.
macro_rules! finish_single {
    (CorrectlyRounded $name:ident($($x:ident),+)) => {
        estimate::round_narrow::<P, functions::$name, _>(($($x),+))
    };
    (WithinOneUlp $name:ident($n:ident, $x:ident)) => {
        estimate::round_faithfully::<P, functions::$name, _>(($n, f64::from($x)))
    };
}

/// An argument as the first tier of f32 takes it.
macro_rules! narrow {
    ($x:ident: F) => {
        ops::flush::<P, f32>(convert($x))
    };
    ($n:ident: i32) => {
        $n
    };
}

/// An argument as the tiers of f64 take it.
macro_rules! wide {
    ($x:ident: F) => {
        $x.widened()
    };
    ($n:ident: i32) => {
        $n
    };
}

crate::with_functions!(definitions);
