//! The first tier of f32 where f64 is fast: on a CPU, and on a GPU for data centres.
//!
//! Each function is a short polynomial in f64, within about 2^-40 of the truth. That has the range of
//! every f32 result, so underflow and overflow cost nothing. About one argument in 20,000 is too near
//! a rounding boundary. The comments derive each bound, and the generator of the tables checks the
//! error of each polynomial. The roundings in f64 count only where a comment says so.

mod erf;
mod exp;
mod guess;
mod inverse_trig;
mod log;
mod root;
#[cfg(test)]
mod tests;
mod trig;

pub use erf::{erf, erfc, normcdf};
pub use exp::{cosh, exp, exp2, exp10, expm1, pow, sinh, tanh};
pub use inverse_trig::{acos, asin, atan, atan2};
pub use log::{acosh, asinh, atanh, log, log_base, log1p, log2, log10};
pub use root::{cbrt, hypot, norm, rnorm, rsqrt};
pub use trig::{cos, cospi, sin, sinpi, tan, to_degrees, to_radians};

use core::hint::{black_box, select_unpredictable};

use super::head_tail::seed::Reciprocal;
use super::pair::{fma, horner};
use super::wide::two_to;
use crate::backend::approximate::is_hardware;

/// How many steps make the multiple of `step` that is nearest to `x * scale`, and the rest. `step`
/// is a power of two. The rest has one rounding, and the sign of an `x` that is zero.
#[inline(always)]
fn split_product(x: f64, scale: f64, step: f64) -> (u32, f64) {
    let (multiple, steps) = super::head_tail::nearest_multiple(x, scale, step);
    (steps as u32, fma(x, scale, -multiple))
}

/// `a` if the `condition` holds, or else `b`.
#[inline(always)]
fn select<T: Copy>(condition: bool, a: T, b: T) -> T {
    if is_hardware() {
        return select_unpredictable(condition, a, b);
    }
    #[cfg(gpu_math_cpu_build)]
    if super::lanes::is_in_vector() {
        return select_unpredictable(condition, a, b);
    }
    // If LLVM saw a choice between floats, an x86 would branch and often mispredict.
    [b, a][black_box(usize::from(condition)) % 2]
}

/// The quotient within 2^-51, and whether it is valid.
#[inline(always)]
fn quotient(dividend: f64, divisor: f64) -> (f64, bool) {
    if !is_hardware() {
        return (dividend / divisor, true);
    }
    let reciprocal = Reciprocal::of(divisor);
    (dividend * reciprocal.precise(), reciprocal.is_valid)
}
