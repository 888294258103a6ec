//! Euclidean norms and their reciprocals.
//!
//! A norm can be a float or a midpoint, or lie arbitrarily close to one. So when double-double cannot
//! tell, the sum of squares is compared with the square of that boundary exactly, in integers.

use core::cmp::Ordering;

use super::estimate::Estimate;
use super::wide::{Wide, is_positive_finite, split, split_odd, two_to};
use crate::Real;
use crate::ops;
use crate::policy::Policy;

/// The components of a vector.
pub trait Vector: Copy {
    fn components(self) -> impl Iterator<Item = f64>;
}

impl<const N: usize> Vector for [f64; N] {
    #[inline]
    fn components(self) -> impl Iterator<Item = f64> {
        self.into_iter()
    }
}

/// A slice, as the policy reads it.
impl<P: Policy, F: Real> Vector for (P, &[F]) {
    #[inline]
    fn components(self) -> impl Iterator<Item = f64> {
        self.1.iter().map(|&x| ops::flush::<P, F>(x).widened())
    }
}

/// Compares the norm of `vector`, or its reciprocal, with a number near it: `integer` * 2^`exponent`,
/// where 2^53 <= `integer` <= 2^54.
///
/// The squares can span 4,200 bits. So this takes them 32 bits at a time from the top, beside the
/// digits of the sum that would give that number, and stops when the lower bits cannot matter.
#[inline(never)]
fn compare(vector: impl Vector, reciprocal: bool, integer: u64, exponent: i32) -> Ordering {
    // What is left of the target is `remainder` * 2^`position`, divided by `square` or by 2^128.
    let square = u128::from(integer).pow(2);
    let (mut remainder, mut position) = match reciprocal {
        true => (1 << 104, -2 * exponent - 104),
        false => (square << 18, 2 * exponent + 110),
    };
    let mut excess = 0i128;
    loop {
        position -= 32;
        if reciprocal {
            for _ in 0..32 {
                (remainder, excess) = (remainder << 1, excess << 1);
                if remainder >= square {
                    (remainder, excess) = (remainder - square, excess - 1);
                }
            }
        } else {
            excess = (excess << 32) - (remainder >> 96) as i128;
            remainder <<= 32;
        }
        // Each square that has lower bits will add more than 0 and less than 1 to the excess.
        let mut unfinished = 0;
        for (odd, exponent) in vector.components().filter(|&x| x != 0.0).map(split_odd) {
            let (square, shift) = (u128::from(odd).pow(2), position - 2 * exponent);
            let aligned = match shift > 0 {
                true => square.checked_shr(shift.unsigned_abs()),
                false => square.checked_shl(shift.unsigned_abs()),
            };
            excess += i128::from(aligned.unwrap_or(0) as u32);
            unfinished += i128::from(shift > 0);
        }
        let side = match (excess, remainder) {
            (0, 0) => unfinished.cmp(&0),
            (1.., _) => Ordering::Greater,
            _ if excess + unfinished <= 0 => Ordering::Less,
            _ => continue,
        };
        return if reciprocal { side.reverse() } else { side };
    }
}

/// An exponent that brings the largest component near 1, so that no square that counts leaves the
/// range of f64.
#[inline(always)]
fn common_scale(vector: impl Vector) -> i32 {
    let field = vector.components().map(|x| (x.abs().to_bits() >> 52) as i32).fold(0, i32::max);
    (field - 1023).clamp(-1000, 1000)
}

/// Each square adds one operation's error to the sum.
#[inline(always)]
fn length<W: Wide>(vector: impl Vector, reciprocal: bool) -> Estimate<W> {
    let scale = if W::IS_FINAL { common_scale(vector) } else { 0 };
    let (mut sum, mut count) = (W::from(-0.0), 0.0);
    for x in vector.components() {
        let x = W::from(x * two_to(-scale));
        (sum, count) = (x.times_plus(x, sum), count + 1.0);
    }
    if sum.is_known() && !is_positive_finite(sum.hi()) {
        // An infinite component wins over a NaN.
        let is_infinite = vector.components().any(f64::is_infinite);
        let norm = if is_infinite { f64::INFINITY } else { sum.hi().abs() };
        return Estimate::exact(if reciprocal { 1.0 / norm } else { norm });
    }
    let (value, scale) =
        if reciprocal { (sum.root().reciprocal(), -scale) } else { (sum.root(), scale) };
    let error = value.hi() * (W::ERROR + count * W::EPSILON);
    if W::IS_FINAL {
        // The nearest boundary is `hi`, or the midpoint on the side of the low part.
        let (hi, lo) = (value.hi(), (value - value.hi()).hi());
        let to_midpoint = (f64::beside(hi, lo) - hi) / 2.0;
        let offset = if lo.abs() <= error { 0.0 } else { to_midpoint };
        if (lo - offset).abs() <= error {
            let exponent = split::<W>(hi.min(hi + 2.0 * offset)).1 - 53;
            let units = |x: f64| (x * two_to(-exponent)) as i64;
            let side =
                compare(vector, reciprocal, (units(hi) + units(offset)) as u64, exponent + scale);
            // Any number on that side of the boundary, and before the next, rounds as the norm does.
            let nudge = f64::from(side as i8) * hi * two_to(-100);
            return Estimate::within(W::from(hi) + (offset + nudge), 0.0).scaled(scale);
        }
    }
    Estimate::within(value, error).scaled(scale)
}

/// The root of the sum of the squares.
#[inline(always)]
pub fn norm<W: Wide>(vector: impl Vector) -> Estimate<W> {
    length(vector, false)
}

/// The reciprocal of [`norm`].
#[inline(always)]
pub fn rnorm<W: Wide>(vector: impl Vector) -> Estimate<W> {
    length(vector, true)
}

#[inline(always)]
pub fn hypot<W: Wide>((x, y): (f64, f64)) -> Estimate<W> {
    if W::IS_FINAL {
        // The commonest exact and nearly exact results need no comparison.
        let (large, small) =
            if x.abs() < y.abs() { (y.abs(), x.abs()) } else { (x.abs(), y.abs()) };
        if small == 0.0 {
            return Estimate::exact(large);
        }
        if large.is_finite() && small * two_to(30) < large {
            return Estimate::beside(large, 1.0);
        }
    }
    norm([x, y])
}
