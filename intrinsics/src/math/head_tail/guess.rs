//! What the first tier returns, and the test that rounds it.

use super::words::{flipped, is_between, scaled};
use super::{Pair, fma};
use crate::backend::approximate::is_hardware;
use crate::math::estimate::Estimate;
use crate::math::wide::{Double, Wide};
use crate::ops;
use crate::policy::{Policy, Rounding};

/// A number within |`size`| * `ratio` of `value`, and then scaled and given a sign. A NaN in it
/// declines the arguments, which often spares a test of the domain.
#[derive(Clone, Copy)]
pub struct Guess {
    pub(super) value: Pair,
    size: f64,
    ratio: f64,
    /// The exponent of a power of two, which must leave the result normal unless it `is_of_any_size`.
    pub(super) scale: i32,
    is_of_any_size: bool,
    pub(super) sign: u32,
    pub(super) is_valid: bool,
}

impl Guess {
    /// No guess at all.
    pub const NONE: Self = Self::new(Pair::of(0.0), 0.0, 0.0).provided(false);

    /// The error is at most |`size`| * `ratio`. The rounding test takes that product for free.
    #[inline(always)]
    pub(super) const fn new(value: Pair, size: f64, ratio: f64) -> Self {
        Self { value, size, ratio, scale: 0, is_of_any_size: false, sign: 0, is_valid: true }
    }

    #[inline(always)]
    pub(super) const fn relative(value: Pair, ratio: f64) -> Self {
        Self::new(value, value.hi, ratio)
    }

    #[inline(always)]
    pub(super) const fn absolute(value: Pair, error: f64) -> Self {
        Self::new(value, error, 1.0)
    }

    /// A second attempt, made only where `least` <= |`x`| < `limit`. Its result may be subnormal or out
    /// of range, and so has a longer rounding test.
    #[inline(always)]
    pub(super) fn between(x: f64, least: f64, limit: f64, attempt: impl FnOnce() -> Self) -> Self {
        let guess = if is_between(x, least, limit) { attempt() } else { Self::NONE };
        Self { is_of_any_size: true, ..guess }
    }

    /// The bound on the error of `value`.
    #[inline(always)]
    pub(super) fn error(self) -> f64 {
        self.size.abs() * self.ratio
    }

    #[inline(always)]
    pub(super) const fn provided(self, condition: bool) -> Self {
        Self { is_valid: self.is_valid & condition, ..self }
    }

    /// Negates if `sign` is the sign bit of a high word, and not if it is zero.
    #[inline(always)]
    pub(super) fn signed(self, sign: u32) -> Self {
        Self { sign: self.sign ^ sign, ..self }
    }

    /// Multiplies by 2^`exponent` after rounding, so that the tail cannot underflow.
    #[inline(always)]
    pub(super) fn scaled(self, exponent: i32) -> Self {
        Self { scale: self.scale + exponent, ..self }
    }

    /// The rounded result, if every number that it may be rounds alike.
    #[inline(always)]
    pub fn round<P: Policy>(self) -> Option<f64> {
        if self.is_of_any_size {
            return self.unrounded()?.settled_in_floats::<P>();
        }
        let is_directed = !matches!(P::ROUNDING, Rounding::Nearest);
        if is_directed && !is_hardware() {
            // A CPU has no instruction that adds in a directed mode.
            let (inner, outer) = self.neighbours()?;
            let is_outward = P::ROUNDING.is_outward(inner.is_sign_negative());
            return Some(if is_outward { outer } else { inner });
        }
        let is_symmetric = matches!(P::ROUNDING, Rounding::Nearest | Rounding::TowardZero);
        let (before, after) = if is_symmetric { (0, self.sign) } else { (self.sign, 0) };
        let (hi, lo) = (flipped(self.value.hi, before), flipped(self.value.lo, before));
        let first = ops::add::<P, f64>(hi, fma(self.size, -self.ratio, lo));
        let second = ops::add::<P, f64>(hi, fma(self.size, self.ratio, lo));
        ((first == second) & self.is_valid).then_some(flipped(scaled(first, self.scale), after))
    }

    /// The result rounded down and rounded up, if it is surely between two neighbouring floats.
    #[inline(always)]
    pub fn enclose(self) -> Option<(f64, f64)> {
        if self.is_of_any_size {
            return self.unrounded()?.enclosed_in_floats();
        }
        let (inner, outer) = self.neighbours()?;
        Some(if inner.is_sign_negative() { (outer, inner) } else { (inner, outer) })
    }

    /// The result rounded toward zero and away from it. The tail of a normalized pair is at most half
    /// the way to the next float, so an error that is less than the tail reaches neither float.
    #[inline(always)]
    fn neighbours(self) -> Option<(f64, f64)> {
        let Pair { hi, lo } = self.value.normalized();
        let nearest = flipped(scaled(hi, self.scale), self.sign);
        let inner = nearest.to_bits().wrapping_sub((hi.to_bits() ^ lo.to_bits()) >> 63);
        ((lo.abs() > self.error()) & self.is_valid)
            .then_some((f64::from_bits(inner), f64::from_bits(inner.wrapping_add(1))))
    }

    /// The value and its bound, unless the arguments were declined.
    #[inline(always)]
    pub fn unrounded(self) -> Option<Estimate<Double>> {
        let Pair { hi, lo } = Pair::sum(self.value.hi, self.value.lo);
        let value = Double { hi, lo }.negated_if(self.sign != 0);
        (self.is_valid && (lo + self.error()).is_finite())
            .then_some(Estimate::within(value, self.error()).scaled(self.scale))
    }
}
