//! Remainders and integer quotients, if need be by long division. All are exact before their one rounding.

use core::hint::cold_path;

use super::exact::{copysign, is_finite, is_nan, nan};
use super::fused::with_fma;
use crate::Real;
use crate::ops;
use crate::policy::{Policy, Rn};
use crate::soft::Unpacked;

/// A long division of two significands.
struct Division {
    /// The quotient, short of its last `skipped` bits.
    quotient: u128,
    skipped: i32,
    remainder: u64,
}

impl Division {
    /// Divides finite numbers with |`x`| >= |`y`| > 0, for at most `limit` binary places.
    #[inline]
    fn new<F: Real>(x: F, y: F, limit: i32) -> Self {
        let unpack = |x: F| Unpacked::decode::<Rn>(F::FORMAT, x.encode());
        let (x, y) = (unpack(x), unpack(y));
        let (dividend, divisor) = (x.significand as u64, y.significand as u64);
        // A subnormal divisor is short, so the first quotient already has this many places.
        let head_start = (dividend | 1).ilog2().saturating_sub((divisor | 1).ilog2()) as i32;
        let mut places = (x.exponent - y.exponent).min(limit - head_start);
        let skipped = x.exponent - y.exponent - places;
        let (mut quotient, mut remainder) = (0, dividend);
        loop {
            let step = places.min(64 - F::FORMAT.precision as i32);
            let digit = (remainder << step).checked_div(divisor).unwrap_or_default();
            quotient = (quotient << step) + u128::from(digit);
            remainder = (remainder << step) - digit * divisor;
            places -= step;
            if places == 0 {
                return Self { quotient, skipped, remainder };
            }
        }
    }
}

/// The remainder of truncating division, and the low three bits or more of the quotient's magnitude.
#[inline]
fn truncating<F: Real>(x: F, y: F) -> (F, u32) {
    if let (remainder, quotient, true) = with_fma!(short_division(x, y)) {
        return (remainder, quotient);
    }
    cold_path();
    if !is_finite(x) | is_nan(y) | (y == F::default()) {
        return (nan(), 0);
    }
    if !is_finite(y) { (x, 0) } else { by_long_division(x, y) }
}

/// The remainder, the quotient, and whether that is short enough for both to be right. It is then the
/// integer nearest to the rounded quotient, or the integer before that.
#[inline(always)]
fn short_division<F: Real>(x: F, y: F) -> (F, u32, bool) {
    let (dividend, divisor, zero) = (x.unsigned(), y.unsigned(), F::default());
    let rest = |quotient: F| ops::fma::<Rn, F>(-quotient, divisor, dividend);
    // Adding this leaves the nearest integer in the low bits.
    let shift = F::power_of_two(F::FORMAT.fraction_bits() as i32);
    let nearest = dividend / divisor + shift;
    let shifted = nearest - if rest(nearest - shift) < zero { F::exactly(1.0) } else { zero };
    let remainder = rest(shifted - shift);
    let is_short = (nearest < shift + shift) & (remainder >= zero);
    (copysign(remainder, x), shifted.encode() as u32, is_short)
}

/// Each step takes away a multiple of 8 `y`, whose quotient is short.
#[inline(never)]
fn by_long_division<F: Real>(mut x: F, y: F) -> (F, u32) {
    let places = F::FORMAT.fraction_bits() as i32;
    let is_subnormal = y.unsigned() < F::power_of_two(F::FORMAT.min_exponent());
    let normal = if is_subnormal { y * F::power_of_two(places) } else { y };
    let fraction = (1 << places) - 1;
    with_fma!(loop {
        let aligned = F::decode(x.encode() & !fraction | normal.encode() & fraction);
        let multiple = aligned.unsigned() * F::power_of_two(5 - places);
        // If it is less than 8 `y`, then `y` itself gives a short quotient.
        let is_last = multiple < y.unsigned() * F::exactly(8.0)
            || x.unsigned() < F::power_of_two(F::FORMAT.min_exponent());
        let (remainder, quotient, _) = short_division(x, if is_last { y } else { multiple });
        if is_last {
            break (remainder, quotient);
        }
        x = remainder;
    })
}

#[inline]
pub fn fmod<P: Policy, F: Real>(x: F, y: F) -> F {
    ops::flush::<P, F>(truncating(ops::flush::<P, F>(x), ops::flush::<P, F>(y)).0)
}

/// The remainder of division to the nearest integer, and that integer's sign and low three bits.
#[inline]
pub fn remquo<P: Policy, F: Real>(x: F, y: F) -> (F, i32) {
    let (x, y) = (ops::flush::<P, F>(x), ops::flush::<P, F>(y));
    let (remainder, quotient) = truncating(x, y);
    // Doubling is exact, or overflows to the right answer.
    let doubled = remainder.unsigned() + remainder.unsigned();
    let rounds_up = doubled > y.unsigned() || (doubled == y.unsigned() && quotient & 1 == 1);
    let remainder = if rounds_up { remainder - copysign(y, x) } else { remainder };
    let low_bits = (quotient.wrapping_add(rounds_up.into()) & 7) as i32;
    let is_negative = x.has_sign_bit() != y.has_sign_bit();
    (ops::flush::<P, F>(remainder), if is_negative { -low_bits } else { low_bits })
}

#[inline]
pub fn rem_euclid<P: Policy, F: Real>(x: F, y: F) -> F {
    let (x, y) = (ops::flush::<P, F>(x), ops::flush::<P, F>(y));
    let (remainder, _) = truncating(x, y);
    if remainder < F::default() {
        return ops::flush::<P, F>(ops::add::<P::WithoutFtz, F>(remainder, y.unsigned()));
    }
    ops::flush::<P, F>(remainder)
}

#[inline(never)]
pub fn div_euclid<P: Policy, F: Real>(x: F, y: F) -> F {
    let (x, y) = (ops::flush::<P, F>(x), ops::flush::<P, F>(y));
    if !is_finite(x) || is_nan(y) || y == F::default() {
        return x / y;
    }
    let (rounds_away, is_negative) = (x < F::default(), x.has_sign_bit() != y.has_sign_bit());
    let (integer, exponent) = if x.unsigned() < y.unsigned() {
        (rounds_away.into(), 0)
    } else {
        // No fraction with a 53-bit divisor repeats a bit 54 times, so the last places of a
        // quotient this long say all that rounding needs about those that follow.
        let Division { quotient, skipped, remainder } = Division::new(x, y, 120);
        (quotient + u128::from(rounds_away && remainder != 0), skipped)
    };
    F::decode(Unpacked::finite(is_negative, integer, exponent).round::<P>(F::FORMAT))
}
