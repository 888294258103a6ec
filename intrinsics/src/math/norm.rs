//! Euclidean norms and their reciprocals.
//!
//! A norm can be a float, or lie arbitrarily close to one. So when double-double cannot tell,
//! the sum of squares is compared with the square of the nearest f64 exactly, in integers.

use core::cmp::Ordering;

use super::estimate::Estimate;
use super::wide::{Wide, is_positive_finite, split, split_odd, two_to};
use crate::Real;
use crate::ops;
use crate::policy::Policy;

/// The components of a vector. They lie in the range of f32, or are zero, infinite or NaN.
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

/// A signed fixed-point sum of squares, in 16-bit digits whose carries wait until the end.
struct ExactSum([i64; 60]);

impl ExactSum {
    /// The exponent of the lowest digit: below the square of the last bit of any norm.
    const LOWEST: i32 = -448;

    /// Adds `sign` * (`integer` * 2^`exponent`)^2, where `integer` has at most 53 bits.
    #[inline]
    fn add_square(&mut self, sign: i64, integer: u64, exponent: i32) {
        let position = (2 * exponent - Self::LOWEST) as usize;
        let mut bits = u128::from(integer).pow(2) << (position % 16);
        for digit in self.0.iter_mut().skip(position / 16).take(8) {
            *digit += sign * i64::from(bits as u16);
            bits >>= 16;
        }
    }

    #[inline]
    fn sign(&self) -> Ordering {
        let (carry, rest) = self.0.iter().fold((0, 0), |(carry, rest), digit| {
            ((carry + digit) >> 16, rest | (carry + digit) & 0xffff)
        });
        carry.cmp(&0).then(rest.cmp(&0))
    }
}

/// Compares the norm of `vector`, or its reciprocal, with `candidate`.
#[inline(never)]
fn compare(vector: impl Vector, reciprocal: bool, candidate: f64) -> Ordering {
    let (integer, exponent) = split_odd(candidate);
    let mut sum = ExactSum([0; 60]);
    let (sign, factor) = if reciprocal { (-1, integer) } else { (1, 1) };
    for (integer, exponent) in vector.components().filter(|&x| x != 0.0).map(split_odd) {
        sum.add_square(sign, integer * factor, exponent);
    }
    if reciprocal {
        sum.add_square(1, 1, -exponent);
    } else {
        sum.add_square(-1, integer, exponent);
    }
    sum.sign()
}

#[inline(always)]
fn length<W: Wide>(vector: impl Vector, reciprocal: bool) -> Estimate<W> {
    let (sum, count) = vector.components().fold((W::from(-0.0), 0.0), |(sum, count), x| {
        (W::from(x).times_plus(x.into(), sum), count + 1.0)
    });
    if !is_positive_finite(sum.hi()) {
        // An infinite component wins over a NaN.
        let is_infinite = vector.components().any(f64::is_infinite);
        let norm = if is_infinite { f64::INFINITY } else { sum.hi().abs() };
        return Estimate::exact(if reciprocal { 1.0 / norm } else { norm });
    }
    let value = if reciprocal { sum.root().reciprocal() } else { sum.root() };
    let candidate = value.hi();
    let error = candidate * (W::ERROR + count * W::EPSILON);
    // A reciprocal is only ever rounded to f32, whose boundaries have 25 bits.
    let is_boundary = !reciprocal || candidate.to_bits().trailing_zeros() >= 28;
    if W::IS_FINAL && is_boundary && (value - candidate).hi().abs() <= error {
        return match compare(vector, reciprocal, candidate) {
            Ordering::Equal => Estimate::exact(candidate),
            side => Estimate::beside(candidate, f64::from(side as i8)),
        };
    }
    Estimate::within(value, error)
}

#[inline(always)]
pub fn norm<W: Wide>(vector: impl Vector) -> Estimate<W> {
    length(vector, false)
}

/// The components must be f32.
#[inline(always)]
pub fn rnorm<W: Wide>(vector: impl Vector) -> Estimate<W> {
    length(vector, true)
}

#[inline(always)]
pub fn hypot<W: Wide>((x, y): (f64, f64)) -> Estimate<W> {
    if !W::IS_FINAL {
        return norm([x, y]);
    }
    let (large, small) = if x.abs() < y.abs() { (y.abs(), x.abs()) } else { (x.abs(), y.abs()) };
    if small == f64::INFINITY {
        return Estimate::exact(small);
    }
    if small == 0.0 || large == f64::INFINITY {
        return Estimate::exact(large);
    }
    if x.is_nan() || y.is_nan() {
        return Estimate::undefined();
    }
    let ((large, scale), (small, exponent)) = (split::<W>(large), split::<W>(small));
    if exponent - scale < -30 {
        return Estimate::beside(large, 1.0).scaled(scale);
    }
    norm([large, small * two_to(exponent - scale)]).scaled(scale)
}
