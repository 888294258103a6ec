//! Logarithms: ln(2^e m) = e ln 2 - ln c + ln(1 + r), where c has 8 bits, so that r = m c - 1 is
//! exact, and |r| < 2^-7.4.

use super::{Pair, fma, two_to};
use crate::math::tables::entry;
use crate::math::tables::quick::{LN_2_FIXED, LOGARITHMS};
use crate::policy::Policy;

#[inline(always)]
fn is_positive_normal(x: f32) -> bool {
    let least = f32::MIN_POSITIVE.to_bits();
    x.to_bits().wrapping_sub(least) < f32::INFINITY.to_bits() - least
}

/// ln `x` for a positive, normal `x`, and a bound on its error.
#[inline(always)]
fn ln_pair(x: f32) -> (Pair, f32) {
    // Each step spans 2^16 encodings, and starts half a step before its centre.
    let offset = x.to_bits().wrapping_sub(1f32.to_bits() - (1 << 15));
    let exponent_field = offset & 0xff80_0000;
    let m = f32::from_bits(x.to_bits().wrapping_sub(exponent_field));
    let e = exponent_field as i32 as f32;
    let [packed, table_lo] = entry(&LOGARITHMS, offset >> 16 & 127).0;
    let c = f32::from_bits(packed.to_bits() & 0xffff_0000);

    let r = fma(m, c, -1.0);
    let whole = fma(e, LN_2_FIXED[0] * two_to(-23), (packed - c) * 256.0);
    let linear = whole + r;
    let Pair { hi, lo } = Pair::fused(-0.5 * r, r, linear);
    let lo = lo + ((whole - linear) + r);
    let cubic = fma(fma(r, 0.2, -0.25), r, 1.0 / 3.0);
    let lo = fma(r * r * r, cubic, lo) + fma(e, LN_2_FIXED[1] * two_to(-23), table_lo);
    // Around 1 there is no table entry, and so no absolute error.
    let floor = crate::ops::min::<crate::policy::Rn, f32>(whole.abs(), two_to(-39));
    (Pair { hi, lo }, fma(hi.abs(), two_to(-37), floor))
}

#[inline(always)]
pub fn ln<P: Policy>(x: f32) -> Option<f32> {
    let (value, error) = ln_pair(x);
    value.round::<P>(error, is_positive_normal(x) & (x != 1.0))
}
