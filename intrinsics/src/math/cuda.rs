//! The f32 and f64 instances of [`generic`], under CUDA's names.

use super::generic;
use super::rows::{promise, typed};
use crate::policy::Policy;

macro_rules! instances {
    ($(
        $docs:tt $name:ident [$($single:ident)?] $parameters:tt -> $result:tt:
        [$in_single:ident $in_double:ident] $in_c:tt $methods:tt $fast:tt $tested:tt $timed:tt = $how:tt;
    )*) => {$(
        instance!($docs $name = $name::<f64> $parameters -> $result: $in_double);
        $(instance!($docs $single = $name::<f32> $parameters -> $result: $in_single);)?
    )*};
}

macro_rules! instance {
    (
        [$($doc:tt)*] $name:ident = $generic:ident::<$float:ty>($($x:ident: $type:tt),*) -> $result:tt:
        $guarantee:ident
    ) => {
        $($doc)*
        #[doc = concat!("\nThe result is ", promise!($guarantee), ".")]
        #[inline]
        pub fn $name<P: Policy>($($x: typed!($float, $type)),*) -> typed!($float, $result) {
            generic::$generic::<P, $float>($($x),*)
        }
    };
}

crate::with_functions!(instances);
