//! Remainders and integer quotients, if need be by long division of the significands. All are
//! exact before their one rounding.

use super::exact::{copysign, is_finite, is_nan, nan};
use super::fused::with_fma;
use crate::Real;
use crate::ops;
use crate::policy::{Policy, Rn};
use crate::soft::Unpacked;

/// |x| = `quotient` |y| + `remainder` * 2^`exponent`.
struct Division {
    /// The low bits of the quotient, short of its last `skipped` bits.
    quotient: u128,
    skipped: i32,
    remainder: u64,
    exponent: i32,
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
                return Self { quotient, skipped, remainder, exponent: y.exponent };
            }
        }
    }

    /// `units` * 2^`exponent`, with the given sign.
    #[inline]
    fn float<F: Real>(&self, negative: bool, units: u64) -> F {
        F::decode(Unpacked::finite(negative, units.into(), self.exponent).round::<Rn>(F::FORMAT))
    }
}

/// The remainder of truncating division, and the low bits of the quotient's magnitude.
#[inline]
fn truncating<F: Real>(x: F, y: F) -> (F, u32) {
    with_fma!(by_short_division(x, y)).unwrap_or_else(|| by_long_division(x, y))
}

/// A short quotient is the integer nearest to the rounded one, or the integer before that.
#[inline(always)]
fn by_short_division<F: Real>(x: F, y: F) -> Option<(F, u32)> {
    let (dividend, divisor, zero) = (x.unsigned(), y.unsigned(), F::default());
    let rest = |quotient: F| ops::fma::<Rn, F>(-quotient, divisor, dividend);
    // Adding this leaves the nearest integer in the low bits.
    let shift = F::power_of_two(F::FORMAT.fraction_bits() as i32);
    let nearest = dividend / divisor + shift;
    let shifted = nearest - if rest(nearest - shift) < zero { F::exactly(1.0) } else { zero };
    let remainder = rest(shifted - shift);
    let is_short = (nearest < shift + shift) & (remainder >= zero);
    is_short.then_some((copysign(remainder, x), shifted.encode() as u32))
}

#[cold]
#[inline(never)]
fn by_long_division<F: Real>(x: F, y: F) -> (F, u32) {
    if !is_finite(x) || is_nan(y) || y == F::default() {
        return (nan(), 0);
    }
    if x.unsigned() < y.unsigned() {
        return (x, 0);
    }
    let division = Division::new(x, y, i32::MAX);
    (division.float(x.has_sign_bit(), division.remainder), division.quotient as u32)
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
        let Division { quotient, skipped, remainder, .. } = Division::new(x, y, 120);
        (quotient + u128::from(rounds_away && remainder != 0), skipped)
    };
    F::decode(Unpacked::finite(is_negative, integer, exponent).round::<P>(F::FORMAT))
}
