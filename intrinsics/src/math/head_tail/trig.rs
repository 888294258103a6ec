//! Circular functions.
//!
//! An angle is k pi / 512 + r with |r| < 2^-8.3. Its sine is S cos r + C sin r, with S and C from a
//! table of half a turn. Where the sine is small S is zero, so the result is as accurate as r.

use super::words::{SIGN, is_below, is_between};
use super::{Guess, Pair, TINY, constant, fma, horner, nearest_multiple, two_to};
use crate::math::tables::elementary::{DEGREES_PER_RADIAN, PI, RADIANS_PER_DEGREE};
use crate::math::tables::head_tail_trig::{COS, SIN, SINE_TAILS, SINES, STEP, TAN};
use crate::math::tables::{Doubles, Row2, entry};

/// The tail is below 2^-17.7 of S, and the equal of seven roundings makes 2^-67.9. Beside a zero, the
/// result may be half of S.
const ERROR: f64 = 1.25 * two_to(-67);

/// What each step adds to the absolute error of r: the step's own error, and six roundings of its tail.
const STEP_ERROR: f64 = two_to(-111);

/// Up to here, the tail of r stays small.
const LIMIT: f64 = two_to(30);

#[derive(Clone, Copy)]
struct Angle {
    /// S and C.
    sin: Pair,
    cos: Pair,
    /// The sign that an odd number of half turns gives them.
    sign: u32,
    r: Pair,
    /// The absolute error of r, over [`ERROR`], is the product of these.
    doubt: [f64; 2],
}

impl Angle {
    #[inline(always)]
    fn new(steps: i32, r: Pair, doubt: [f64; 2]) -> Self {
        let Doubles([sin, cos]) = *entry(&SINES, steps as u32 & 511);
        let Row2([sin_tail, cos_tail]) = *entry(&SINE_TAILS, steps as u32 & 511);
        let (sin, cos) = (Pair::new([sin, sin_tail.into()]), Pair::new([cos, cos_tail.into()]));
        Self { sin, cos, sign: (steps as u32) << 22 & SIGN, r, doubt }
    }

    /// Cody and Waite's reduction, whose first fma is exact.
    #[inline(always)]
    fn radians(x: f64) -> Self {
        let (k, steps) = nearest_multiple(x, 1.0 / STEP[0], 1.0);
        let r = Pair { hi: fma(k, -STEP[0], x), lo: k * -STEP[1] };
        // The tail stands in for k, since it is at hand for longer.
        Self::new(steps, r, [r.lo.abs(), STEP_ERROR / ERROR / STEP[1].abs()])
    }

    /// The doubt declines results that are zero or tiny.
    #[inline(always)]
    fn half_turns(x: f64) -> Self {
        let (node, steps) = nearest_multiple(x, 1.0, 1.0 / 512.0);
        Self::new(steps, constant(PI).times_float(x - node), [TINY, 1.0])
    }

    /// `value` + `slope` `r`, with the tail of `r` given apart.
    #[inline(always)]
    fn linear(self, value: Pair, slope: Pair, tail: f64) -> Pair {
        Pair::fused(slope.hi, self.r.hi, value.hi)
            .plus_small(fma(slope.lo, self.r.hi, value.lo))
            .plus_small_product(slope.hi, tail)
    }

    /// `value` cos r + `slope` sin r.
    #[inline(always)]
    fn advance(self, value: Pair, slope: Pair) -> Guess {
        let r = self.r.hi + self.r.lo;
        let square = r * r;
        let curve = fma(value.hi, horner(square, COS), slope.hi * (r * horner(square, SIN)));
        let sum = self.linear(value, slope, self.r.lo).plus_small_product(square, curve);
        Guess::new(sum, fma(self.doubt[0], self.doubt[1], sum.hi.abs()), ERROR).signed(self.sign)
    }

    #[inline(always)]
    fn sin(self) -> Guess {
        self.advance(self.sin, self.cos)
    }

    #[inline(always)]
    fn cos(self) -> Guess {
        self.advance(self.cos, self.sin.scaled(-1.0))
    }
}

#[inline(always)]
pub fn sin(x: f64) -> Guess {
    Angle::radians(x).sin().provided(is_between(x, TINY, LIMIT))
}

#[inline(always)]
pub fn cos(x: f64) -> Guess {
    Angle::radians(x).cos().provided(is_below(x, LIMIT))
}

/// (S + C tan r) / (C - S tan r). One of the two may have a tail of 2^-18.3, with twelve roundings.
/// The slope of the tangent magnifies the doubt.
#[inline(always)]
pub fn tan(x: f64) -> Guess {
    let angle @ Angle { sin, cos, r, .. } = Angle::radians(x);
    let rounded = r.hi + r.lo;
    let square = rounded * rounded;
    let tail = fma(rounded * square, horner(square, TAN), r.lo);
    let (above, below) = (angle.linear(sin, cos, tail), angle.linear(cos, sin.scaled(-1.0), tail));
    let (value, is_valid) = above.over(below);
    let doubt = angle.doubt[0] * angle.doubt[1];
    Guess::new(value, fma(doubt, fma(value.hi, value.hi, 1.0), value.hi.abs()), ERROR)
        .provided(is_valid & is_between(x, TINY, LIMIT))
}

#[inline(always)]
pub fn sinpi(x: f64) -> Guess {
    Angle::half_turns(x).sin().provided(is_below(x, two_to(41)))
}

#[inline(always)]
pub fn cospi(x: f64) -> Guess {
    Angle::half_turns(x).cos().provided(is_below(x, two_to(41)))
}

/// The constant errs by 2^-106, and the tail has two roundings.
#[inline(always)]
fn multiple(x: f64, factor: Pair) -> Guess {
    Guess::relative(factor.times_float(x), two_to(-102)).provided(is_between(x, TINY, 1.0 / TINY))
}

#[inline(always)]
pub fn to_degrees(x: f64) -> Guess {
    multiple(x, constant(DEGREES_PER_RADIAN))
}

#[inline(always)]
pub fn to_radians(x: f64) -> Guess {
    multiple(x, constant(RADIANS_PER_DEGREE))
}
