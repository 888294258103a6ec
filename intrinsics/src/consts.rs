//! Mathematical constants, rounded under a policy. These are f32, and [`mod@f64`] has the same names.
//!
//! In annotated code, `consts::pi()` takes the surrounding policy.
//!
//! ```
//! # use gpu_math_intrinsics as gpu_math;
//! use gpu_math::consts;
//! use gpu_math::policy::{Rd, Ru};
//!
//! assert_eq!(consts::pi::<Rd>().next_up(), consts::pi::<Ru>());
//! ```

use crate::dispatch::constant::pack;
use crate::format::Format;
use crate::policy::{Policy, Rn};
use crate::soft::Unpacked;

/// Passes to `$callback` each constant, and the side of core's f64 that its true value lies on.
#[doc(hidden)]
#[macro_export]
macro_rules! with_constants {
    ($callback:ident $($argument:tt)*) => {
        $callback! {
            [$($argument)*]
            pi "π": above PI;
            tau "2π": above TAU;
            frac_pi_2 "π/2": above FRAC_PI_2;
            frac_pi_3 "π/3": below FRAC_PI_3;
            frac_pi_4 "π/4": above FRAC_PI_4;
            frac_pi_6 "π/6": below FRAC_PI_6;
            frac_pi_8 "π/8": above FRAC_PI_8;
            frac_1_pi "1/π": below FRAC_1_PI;
            frac_2_pi "2/π": below FRAC_2_PI;
            frac_2_sqrt_pi "2/√π": above FRAC_2_SQRT_PI;
            sqrt_2 "√2": below SQRT_2;
            frac_1_sqrt_2 "1/√2": below FRAC_1_SQRT_2;
            e "e": above E;
            ln_2 "ln 2": above LN_2;
            ln_10 "ln 10": below LN_10;
            log2_e "log₂ e": above LOG2_E;
            log2_10 "log₂ 10": above LOG2_10;
            log10_e "log₁₀ e": above LOG10_E;
            log10_2 "log₁₀ 2": below LOG10_2;
        }
    };
}

macro_rules! functions {
    ([$float:ident] $($name:ident $what:literal: $side:ident $nearest:ident;)*) => {$(
        #[doc = concat!($what, ", rounded in the direction of `P`.")]
        #[inline]
        pub const fn $name<P: Policy>() -> $float {
            const { pack::<P, $float>($side(core::f64::consts::$nearest), 0.0) }
        }
    )*};
}

macro_rules! names {
    ([] $($name:ident $what:literal: $side:ident $nearest:ident;)*) => {
        &[$(stringify!($name)),*]
    };
}

with_constants!(functions f32);

/// The same constants as f64.
pub mod f64 {
    use super::{Policy, above, below, pack};

    with_constants!(functions f64);
}

#[doc(hidden)]
pub const NAMES: &[&str] = with_constants!(names);

/// A number that rounds as anything just above `nearest` does.
const fn above(nearest: core::primitive::f64) -> Unpacked {
    let exact = Unpacked::decode::<Rn>(Format::F64, nearest.to_bits());
    Unpacked::finite(false, (exact.significand << 3) + 1, exact.exponent - 3)
}

/// A number that rounds as anything just below `nearest` does.
const fn below(nearest: core::primitive::f64) -> Unpacked {
    let above = above(nearest);
    Unpacked { significand: above.significand - 2, ..above }
}
