//! A lower bound of a function at one point, and an upper bound at another, for intervals.
//!
//! Each is the correctly rounded one. In f64, equal points take one evaluation.

use super::estimate::{convert, is_single};
use super::generic;
use super::ladder::{self, functions};
use crate::Real;
use crate::policy::{Rd, Ru};

macro_rules! definitions {
    ($(
        $docs:tt $name:ident $single:tt $parameters:tt -> $result:tt:
        $guarantees:tt $in_c:tt $methods:tt $fast:tt $tested:tt $timed:tt = $how:tt;
    )*) => {
        $(definition!($name $parameters = $how);)*
    };
}

macro_rules! definition {
    (
        $name:ident($($x:ident: $float:ident),+)
        = [$second:path, f32 $single:tt, f64(ladder $($retry:tt)*) $($last:tt)*]
    ) => {
        #[doc = concat!("`", stringify!($name), "` rounded down at `low`, and rounded up at `high`.")]
        #[inline(always)]
        #[allow(unused_parens, clippy::double_parens)]
        pub fn $name<F: Real>(low: ($($float),+), high: ($($float),+)) -> (F, F) {
            if const { is_single::<F>() } {
                let ($($x),+) = low;
                let below = generic::$name::<Rd, F>($($x),+);
                let ($($x),+) = high;
                return (below, generic::$name::<Ru, F>($($x),+));
            }
            let widen = |($($x),+): ($($float),+)| ($($x.widened()),+);
            let bits = |($($x),+): ($($float),+)| ($($x.encode()),+);
            let (below, mut above) = ladder::enclose::<functions::$name, _>(widen(low));
            if bits(low) != bits(high) {
                above = ladder::enclose::<functions::$name, _>(widen(high)).1;
            }
            (convert(below), convert(above))
        }
    };
    ($($no_ladder:tt)*) => {};
}

crate::with_functions!(definitions);
