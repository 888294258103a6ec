//! Circular functions: sin(k pi / 128 + r) = S + C r - S r^2 / 2 - C r^3 / 6 + ..., to the fifth
//! power of |r| <= 2^-6.3, with S and C from a table.

use super::guess::{FLOOR, Guess};
use super::pair::Pair;
use super::{fma, nearest_integer, two_to};
use crate::math::tables::circular::{DEGREES_PER_RADIAN, PI, RADIANS_PER_DEGREE, SINES};
use crate::math::tables::entry;

/// The error of a sine or cosine relative to each of its parts, apart from the reduction.
const ERROR: [f32; 2] = [two_to(-39), 1.5 * two_to(-22)];

/// The sine and cosine of an angle, either of which the compiler drops if it is unused.
struct Point {
    sin: Pair,
    cos: Pair,
    /// Of the distance from the table's angle.
    square: f32,
    /// The absolute error that the reduction adds, and a floor under which results are declined.
    error: f32,
    is_valid: bool,
}

impl Point {
    /// The reduction's error is taken `margin` times.
    #[inline(always)]
    fn radians(x: f32, margin: f32) -> Self {
        let (k, steps) = nearest_integer(x, 128.0 / PI[0]);
        let rest = Pair { hi: fma(k, -PI[0] / 128.0, x), lo: k * (-PI[1] / 128.0) };
        Self::new(steps, rest, fma(x.abs(), margin * two_to(-47), FLOOR), x)
    }

    #[inline(always)]
    fn half_turns(x: f32) -> Self {
        let (k, steps) = nearest_integer(x, 128.0);
        Self::new(steps, Pair::new(PI).times_float(fma(k, -1.0 / 128.0, x)), FLOOR, x)
    }

    /// The angle `steps` * pi / 128 + `rest`, which was reduced from `x`.
    #[inline(always)]
    fn new(steps: u32, rest: Pair, error: f32, x: f32) -> Self {
        let [s, s_lo, c, c_lo] = entry(&SINES, steps & 255).0;
        let r = rest.hi + rest.lo;
        let square = r * r;
        let even = fma(square, 1.0 / 24.0, -0.5);
        let odd = r * fma(square, 1.0 / 120.0, -1.0 / 6.0);
        let turn = |value: Pair, slope: Pair| {
            Pair::fused(slope.hi, rest.hi, value.hi)
                .plus_small(fma(slope.hi, rest.lo, fma(slope.lo, r, value.lo)))
                .plus_small_product(square, fma(slope.hi, odd, value.hi * even))
        };
        let (s, c) = (Pair::new([s, s_lo]), Pair::new([c, c_lo]));
        Self {
            sin: turn(s, c),
            cos: turn(c, s.scaled(-1.0)),
            square,
            error,
            is_valid: x.abs() < two_to(15),
        }
    }

    #[inline(always)]
    fn guess(&self, value: Pair) -> Guess {
        Guess::by_parts(value, ERROR, self.error).provided(self.is_valid)
    }
}

#[inline(always)]
pub fn sin(x: f32) -> Guess {
    let point = Point::radians(x, 1.25);
    point.guess(point.sin)
}

#[inline(always)]
pub fn cos(x: f32) -> Guess {
    let point = Point::radians(x, 1.25);
    point.guess(point.cos)
}

#[inline(always)]
pub fn sinpi(x: f32) -> Guess {
    let point = Point::half_turns(x);
    point.guess(point.sin)
}

#[inline(always)]
pub fn cospi(x: f32) -> Guess {
    let point = Point::half_turns(x);
    point.guess(point.cos)
}

#[inline(always)]
pub fn tan(x: f32) -> Guess {
    // The low parts grow with x, and the division errs in step with them.
    let Point { sin, cos, square, error, is_valid } = Point::radians(x, 4.0);
    let value = sin.over_normalized(cos.normalized());
    // The slope of the tangent magnifies the reduction's error.
    let size = (value.hi + value.lo).abs();
    let error = fma(size, fma(size, error, fma(square, 1.25 * two_to(-21), two_to(-38))), error);
    Guess::absolute(value, error).provided(is_valid)
}

#[inline(always)]
pub fn to_degrees(x: f32) -> Guess {
    Guess::relative(Pair::new(DEGREES_PER_RADIAN).times_float(x), two_to(-45))
}

#[inline(always)]
pub fn to_radians(x: f32) -> Guess {
    Guess::relative(Pair::new(RADIANS_PER_DEGREE).times_float(x), two_to(-45))
}
