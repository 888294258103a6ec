//! The GPU's common paths, in f32 instructions only, since most GPUs run f64 64 times slower.
//!
//! Each finds its result as a sum of two floats with a bound on the error, and returns it only if
//! both ends of that interval round alike. Everything else, about one input in a thousand and all
//! special values, is left to the wide algorithm. The bounds are proved by the exhaustive sweep.

mod exp;
mod log;
mod root;
#[cfg(test)]
mod tests;
mod trig;

pub use exp::exp;
pub use log::ln;
pub use root::rsqrt;
pub use trig::{cos, sin};

use crate::format::Format;
use crate::ops;
use crate::policy::{Policy, Rn};

/// The unevaluated sum `hi + lo`, where `lo` is much the smaller but may exceed an ulp of `hi`.
#[derive(Clone, Copy)]
struct Pair {
    hi: f32,
    lo: f32,
}

impl Pair {
    /// `a * b + c` with its rounding error. `c` is zero or within a factor of two of the result.
    #[inline(always)]
    fn fused(a: f32, b: f32, c: f32) -> Self {
        let hi = fma(a, b, c);
        Self { hi, lo: fma(a, b, c - hi) }
    }

    /// The rounded sum, if `is_valid` and every number within `error` of it rounds alike.
    #[inline(always)]
    fn round<P: Policy>(self, error: f32, is_valid: bool) -> Option<f32> {
        let below = ops::add::<P::WithoutFtz, f32>(self.hi, self.lo - error);
        let above = ops::add::<P::WithoutFtz, f32>(self.hi, self.lo + error);
        ((below == above) & is_valid).then_some(below)
    }
}

#[inline(always)]
fn fma(a: f32, b: f32, c: f32) -> f32 {
    ops::fma::<Rn, f32>(a, b, c)
}

/// 2^`exponent`, which must be normal.
#[inline(always)]
const fn two_to(exponent: i32) -> f32 {
    f32::from_bits(Format::F32.power_of_two(exponent) as u32)
}

/// The integer nearest to `x * scale`, which must be below 2^22, and bits that end in it.
#[inline(always)]
fn nearest_integer(x: f32, scale: f32) -> (f32, u32) {
    const SHIFT: f32 = 1.5 * two_to(23);
    let shifted = fma(x, scale, SHIFT);
    (shifted - SHIFT, shifted.to_bits())
}
