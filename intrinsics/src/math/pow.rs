//! Powers: e^(y ln x), unless the result is a short binary number, which integers then give.
//!
//! In double-double ln x is within 2^-101, as [`exp_of_product`] asks, so a power is within 2^-91.

use super::estimate::Estimate;
use super::exp::exp_of_product;
use super::log::ln_of_argument;
use super::wide::{Wide, is_positive_finite, nearest_integer, split_odd};
use crate::ops;
use crate::policy::Rz;

#[inline]
pub fn is_integer(x: f64) -> bool {
    ops::integral::<Rz, f64>(x) == x
}

#[inline]
pub fn is_odd_integer(x: f64) -> bool {
    is_integer(x) && x.abs() >= 1.0 && !is_integer(0.5 * x)
}

/// `x`^`y` if that has at most 54 bits, as every float and every midpoint has, for a positive,
/// finite `x` other than 1. Plain f64 does not look: such a result fails its rounding test.
#[inline]
pub fn exact_power<W: Wide>(x: f64, mut y: f64) -> Option<Estimate<W>> {
    if !(W::IS_FINAL && y.abs() < 2000.0) {
        return None;
    }
    let (mut base, mut exponent) = split_odd(x);
    // Each binary place of y takes an exact square root, and no float has more than ten.
    while !is_integer(y) {
        if exponent & 1 != 0 {
            return None;
        }
        let root = (base as f64).root() as u64;
        if root * root != base {
            return None;
        }
        (base, exponent, y) = (root, exponent / 2, 2.0 * y);
    }
    let (_, count) = nearest_integer(y);
    let power = if base == 1 { 1 } else { base.checked_pow(count.try_into().ok()?)? };
    // The halves are exact in f64, and so is their sum in double-double.
    let value = W::from((power & !0xffff) as f64) + (power & 0xffff) as f64;
    (power < 1 << 54).then_some(Estimate::within(value, 0.0).scaled(exponent * count))
}

#[inline(always)]
pub fn pow<W: Wide>((x, y): (f64, f64)) -> Estimate<W> {
    let base = x.abs();
    let is_ordinary = is_positive_finite(base) && base != 1.0 && y.abs() > 0.0;
    let magnitude = if is_ordinary && (x.is_sign_positive() || is_integer(y)) {
        match exact_power(base, y) {
            Some(power) => power,
            None => exp_of_product(y, ln_of_argument(base)),
        }
    } else if y == 0.0 || x == 1.0 {
        return Estimate::exact(1.0);
    } else if x.is_nan() || y.is_nan() || (x < 0.0 && x.is_finite() && !is_integer(y)) {
        return Estimate::undefined();
    } else {
        Estimate::exact(if y > 0.0 { base } else { 1.0 / base })
    };
    magnitude.negated_if(x.is_sign_negative() && is_odd_integer(y))
}
