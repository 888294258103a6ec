//! Exponentials: e^x = 2^(k / 32) e^r, with a table and a quartic in |r| <= 2^-6.5.

use super::{Pair, fma, nearest_integer, two_to};
use crate::math::tables::entry;
use crate::math::tables::quick::{LN_2, LOG2_E, POWERS_OF_TWO};
use crate::policy::Policy;

/// Up to here, e^x and e^-x are normal.
const LIMIT: f32 = 87.0;

/// The absolute error of [`exp_split`]'s pair.
const ERROR: f32 = 1.25 * two_to(-36);

/// e^`x` as a pair between 0.98 and 2, and what to add to its encoding to scale it.
#[inline(always)]
fn exp_split(x: Pair) -> (Pair, u32) {
    let (k, bits) = nearest_integer(x.hi, 32.0 * LOG2_E[0]);
    let [power, excess] = entry(&POWERS_OF_TWO, bits & 31).0;
    let r_hi = fma(k, -LN_2[0] / 32.0, x.hi);
    let r_lo = fma(k, -LN_2[1] / 32.0, excess + x.lo);
    let r = r_hi + r_lo;
    let rest = fma(r * r, fma(fma(r, 1.0 / 24.0, 1.0 / 6.0), r, 0.5), r_lo);
    let Pair { hi, lo } = Pair::fused(power, r_hi, power);
    (Pair { hi, lo: fma(power, rest, lo) }, bits >> 5 << 23)
}

#[inline(always)]
fn round_exp<P: Policy>(x: Pair, error: f32, is_valid: bool) -> Option<f32> {
    let (value, scale) = exp_split(x);
    let rounded = value.round::<P>(error, is_valid & (x.hi.abs() < LIMIT))?;
    Some(f32::from_bits(rounded.to_bits().wrapping_add(scale)))
}

#[inline(always)]
pub fn exp<P: Policy>(x: f32) -> Option<f32> {
    round_exp::<P>(Pair { hi: x, lo: -0.0 }, ERROR, true)
}
