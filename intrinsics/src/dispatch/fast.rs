//! The functions of `math::generic` under `math = "fast"`, which leaves f64 as it is.

use super::table::call;
use crate::Real;
use crate::math::generic;
use crate::math::rows::typed;
use crate::policy::Policy;

/// The function `$fast` if `F` is f32, and otherwise `$exact`. Every type is `F`, or a pair of them.
macro_rules! fast_or {
    ($fast:ident($($x:ident: F),*), $exact:expr) => {
        if const { size_of::<F>() == size_of::<f32>() } {
            use $crate::dispatch::operand::renamed;
            // SAFETY: `F` is f32, and the fast form has the f32 signature of the exact one.
            unsafe { renamed($crate::fast::$fast::<P>($(renamed($x)),*)) }
        } else {
            $exact
        }
    };
}

pub(super) use fast_or;

macro_rules! functions {
    ($(
        $docs:tt $name:ident $single:tt $parameters:tt -> $result:tt:
        $guarantees:tt $in_c:tt $methods:tt [$($fast:ident)?] $tested:tt $timed:tt = $how:tt;
    )*) => {$($(
        #[inline]
        pub fn $name<P: Policy, F: Real> $parameters -> typed!(F, $result) {
            fast_or!($fast $parameters, call!(generic::$name $parameters))
        }
    )?)*};
}

crate::with_functions!(functions);
