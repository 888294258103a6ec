//! Circular functions.
//!
//! An angle is reduced to k pi / 64 + r with |r| <= pi / 128. Its sine is then
//! S cos r + C sin r, with S and C from a table and the rest from Taylor series. Where the sine is
//! small S is zero, so the result is as accurate as r.
//!
//! In double-double each series is within 2^-88 r^2, or 2^-98.7. The terms' sizes add up to at most
//! 3.01 times the sine, which is within 2^-96, and a tangent within 2^-94. Reducing radians adds
//! [`REDUCTION_ERROR`] to the angle, which counts only where r is below 2^-44.

use super::estimate::Estimate;
use super::fused::HAS_FMA;
use super::pow::is_integer;
use super::tables::elementary::{
    COS_SERIES, DEGREES_PER_RADIAN, PI, RADIANS_PER_DEGREE, SIN_SERIES, SINE_STEP, SINES,
    TURNS_PER_RADIAN,
};
use super::tables::entry;
use super::wide::{Double, Wide, nearest_integer, split, two_to};

/// The angle `steps` * pi / 64 + `rest`.
#[derive(Clone, Copy)]
pub struct Angle<W> {
    steps: i32,
    rest: W,
}

/// The number of steps in a right angle.
pub const RIGHT_ANGLE: i32 = 32;

/// The absolute error of Payne and Hanek's reduction, 2^-139 turns, in radians.
const REDUCTION_ERROR: f64 = two_to(-136);

impl<W: Wide> Angle<W> {
    /// Reduces a finite `x`.
    #[inline(always)]
    pub fn radians(x: f64) -> Self {
        if W::IS_FINAL && x.abs() < PI.hi / 128.0 {
            return Self { steps: 0, rest: x.into() };
        }
        if !W::IS_FINAL && x.abs() < two_to(if HAS_FMA { 36 } else { 20 }) {
            // Cody and Waite's reduction: the first two products are exact, or fused.
            let (k, steps) = nearest_integer(x * (64.0 / PI.hi));
            let rest = SINE_STEP.iter().fold(x, |rest, &part| k.times_plus(-part, rest));
            return Self { steps, rest: rest.into() };
        }
        let Self { steps, rest } = Self::payne_hanek(x.abs());
        Self { steps: if x < 0.0 { -steps } else { steps }, rest: rest.negated_if(x < 0.0) }
    }

    /// Multiplies `x` >= 2^-6 by the 192 bits of 1 / (2 pi) that decide its fraction of a turn.
    #[inline(always)]
    fn payne_hanek(x: f64) -> Self {
        let first_bit = (x.to_bits() >> 52) as u32 + 64 - 1075;
        let significand = x.to_bits() & ((1 << 52) - 1) | 1 << 52;
        let (low, carry) = multiply_window(significand, first_bit + 128, 0);
        let (middle, carry) = multiply_window(significand, first_bit + 64, carry);
        let (high, _) = multiply_window(significand, first_bit, carry);

        let steps = (high.wrapping_add(1 << 56) >> 57) as i32;
        // What is left is a signed fraction of a step, taken in pieces that f64 holds exactly.
        let first = ((high << 7) as i64 >> 16) as f64 * two_to(-48);
        let second = ((high & 0x1ff) << 40 | middle >> 24) as i64 as f64 * two_to(-97);
        let third = ((middle & 0xff_ffff) << 24 | low >> 40) as i64 as f64;
        Self::from_steps(steps, W::from(first) + second + third * two_to(-145))
    }

    /// Reduces `x` pi, for |`x`| < 2^53.
    #[inline(always)]
    pub fn half_turns(x: f64) -> Self {
        let x = if W::IS_FINAL { x - 4.0 * nearest_integer(x / 4.0).0 } else { x };
        let (k, steps) = nearest_integer(64.0 * x);
        Self::from_steps(steps, (64.0 * x - k).into())
    }

    /// Adds an angle of less than 2^36 radians.
    #[inline(always)]
    pub fn plus(self, radians: W) -> Self {
        let (sum, step) = (self.rest + radians, W::constant(PI).times_power(1.0 / 64.0));
        let (k, steps) = nearest_integer(sum.hi() / step.hi());
        Self { steps: self.steps.wrapping_add(steps), rest: sum - step * k }
    }

    #[inline(always)]
    fn from_steps(steps: i32, fraction: W) -> Self {
        Self { steps, rest: fraction * W::constant(PI).times_power(1.0 / 64.0) }
    }

    /// Adds `steps` * pi / 64.
    #[inline(always)]
    pub fn turned(self, steps: i32) -> Self {
        Self { steps: self.steps.wrapping_add(steps), ..self }
    }

    #[inline(always)]
    pub fn sin(self) -> W {
        self.sin_cos().0
    }

    #[inline(always)]
    pub fn sin_cos(self) -> (W, W) {
        let (r, square) = (self.rest, self.rest.square());
        let sin_r = (r * square).times_plus(square.series(&SIN_SERIES), r);
        let cos_r_m1 = square * square.series(&COS_SERIES);
        let sine = |turn| W::constant(*entry(&SINES, self.turned(turn).steps as u32 & 127));
        let (s, c) = (sine(0), sine(RIGHT_ANGLE));
        let sum = |s: W, c: W| s.times_plus(cos_r_m1, c.times_plus(sin_r, s));
        (sum(s, c), sum(c, -s))
    }
}

/// `factor` times 64 bits of 1 / (2 pi), plus `carry`, as a low and a high word.
#[inline(always)]
pub fn multiply_window(factor: u64, first_bit: u32, carry: u64) -> (u64, u64) {
    let word = |index| *entry(&TURNS_PER_RADIAN, first_bit / 64 + index);
    let (high, low) = (word(0), word(1));
    let shift = first_bit % 64;
    factor.carrying_mul(high << shift | low >> 1 >> (63 - shift), carry)
}

/// A function of `x` radians whose derivative is at most `slope` in size. Up to 1, no reduced angle
/// lies near a zero or a pole.
#[inline(always)]
fn after_reduction<W: Wide>(value: W, x: f64, slope: f64) -> Estimate<W> {
    let estimate = Estimate::near(value);
    if W::IS_FINAL && x.abs() > 1.0 {
        return Estimate::within(value, estimate.error() + slope * REDUCTION_ERROR);
    }
    estimate
}

/// Whether a sine or cosine is so near 1 in size that, with its error, no midpoint lies between.
#[inline(always)]
fn is_at_peak<W: Wide>(value: W) -> bool {
    value.hi().abs() == 1.0 && (value - value.hi()).hi().abs() < W::TINY * W::TINY / 2.0
}

/// The sine or cosine of `x`, which is not exact. Near a peak, its error must not carry it past 1.
#[inline(always)]
fn within_one<W: Wide>(value: W, x: f64) -> Estimate<W> {
    if W::IS_FINAL && is_at_peak(value) {
        return Estimate::beside(value.hi(), -value.hi());
    }
    after_reduction(value, x, 1.0)
}

#[inline(always)]
pub fn sin<W: Wide>(x: f64) -> Estimate<W> {
    if x.abs() < W::TINY {
        Estimate::nearly_identity(x, -x)
    } else if x.is_finite() {
        within_one(Angle::radians(x).sin(), x)
    } else {
        Estimate::undefined()
    }
}

#[inline(always)]
pub fn cos<W: Wide>(x: f64) -> Estimate<W> {
    if x.abs() < W::TINY {
        Estimate::nearly_one(-x.abs())
    } else if x.is_finite() {
        within_one(Angle::radians(x).turned(RIGHT_ANGLE).sin(), x)
    } else {
        Estimate::undefined()
    }
}

#[inline(always)]
pub fn tan<W: Wide>(x: f64) -> Estimate<W> {
    if x.abs() < W::TINY {
        Estimate::nearly_identity(x, x)
    } else if x.is_finite() {
        let (sin, cos) = Angle::<W>::radians(x).sin_cos();
        let tan = sin / cos;
        after_reduction(tan, x, 1.0 + tan.hi() * tan.hi())
    } else {
        Estimate::undefined()
    }
}

/// sin(pi `x` + `steps` * pi / 64), exact where it is 0 or 1 in size; a zero becomes `zero`.
#[inline(always)]
fn sin_of_half_turns<W: Wide>(x: f64, steps: i32, zero: f64) -> Estimate<W> {
    if !x.is_finite() {
        return Estimate::undefined();
    }
    // Large floats are even integers.
    let x = if x.abs() < two_to(W::RESULT_BITS) { x } else { 0.0 };
    let value = Angle::<W>::half_turns(x).turned(steps).sin();
    match value.hi() {
        0.0 => Estimate::exact(zero),
        one if one.abs() == 1.0 && is_integer(2.0 * x) => Estimate::exact(one),
        one if is_at_peak(value) => Estimate::beside(one, -one),
        _ => Estimate::near(value),
    }
}

#[inline(always)]
pub fn sinpi<W: Wide>(x: f64) -> Estimate<W> {
    if W::IS_FINAL && x.abs() < two_to(-500) {
        return multiple(x, PI);
    }
    sin_of_half_turns(x, 0, 0f64.copysign(x))
}

#[inline(always)]
pub fn cospi<W: Wide>(x: f64) -> Estimate<W> {
    if x.abs() < W::TINY / 4.0 {
        return Estimate::nearly_one(-x.abs());
    }
    sin_of_half_turns(x, RIGHT_ANGLE, 0.0)
}

/// `x` times a positive constant, within 2^-104 in double-double.
#[inline(always)]
pub fn multiple<W: Wide>(x: f64, constant: Double) -> Estimate<W> {
    if x == 0.0 || !x.is_finite() {
        return Estimate::exact(x);
    }
    let (x, scale) = if W::IS_FINAL { split::<W>(x) } else { (x, 0) };
    Estimate::near(W::constant(constant) * x).scaled(scale)
}

#[inline(always)]
pub fn to_degrees<W: Wide>(x: f64) -> Estimate<W> {
    multiple(x, DEGREES_PER_RADIAN)
}

#[inline(always)]
pub fn to_radians<W: Wide>(x: f64) -> Estimate<W> {
    multiple(x, RADIANS_PER_DEGREE)
}
