//! Circular functions: sin(k pi / 128 + r) = S + C r - S r^2 / 2 - C r^3 / 6 + ..., to the fifth
//! power of |r| <= 2^-6.3, with S and C from a table.

use super::pair::Pair;
use super::{fma, nearest_integer, two_to};
use crate::math::tables::entry;
use crate::math::tables::quick::{PI, SINES};
use crate::policy::Policy;

/// The relative error of a sine or cosine, apart from the reduction.
const ERROR: f32 = 1.5 * two_to(-35);

/// The sine and cosine of an angle, either of which the compiler drops if it is unused.
struct Point {
    sin: Pair,
    cos: Pair,
    /// The absolute error that the reduction adds, and a floor under which results are declined.
    error: f32,
    is_valid: bool,
}

impl Point {
    #[inline(always)]
    fn radians(x: f32) -> Self {
        let (k, steps) = nearest_integer(x, 128.0 / PI[0]);
        let rest = Pair { hi: fma(k, -PI[0] / 128.0, x), lo: k * (-PI[1] / 128.0) };
        Self::new(steps, rest, fma(x.abs(), two_to(-47), two_to(-126)), x)
    }

    #[inline(always)]
    fn half_turns(x: f32) -> Self {
        let (k, steps) = nearest_integer(x, 128.0);
        Self::new(steps, Pair::new(PI).times_float(fma(k, -1.0 / 128.0, x)), two_to(-126), x)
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
            error,
            is_valid: x.abs() < two_to(15),
        }
    }

    #[inline(always)]
    fn round<P: Policy>(self, pick: impl Fn(&Self) -> Pair) -> Option<f32> {
        let value = pick(&self);
        value.round::<P>(fma(value.hi.abs(), ERROR, self.error), self.is_valid)
    }
}

#[inline(always)]
pub fn sin<P: Policy>(x: f32) -> Option<f32> {
    Point::radians(x).round::<P>(|point| point.sin)
}

#[inline(always)]
pub fn cos<P: Policy>(x: f32) -> Option<f32> {
    Point::radians(x).round::<P>(|point| point.cos)
}

#[inline(always)]
pub fn sinpi<P: Policy>(x: f32) -> Option<f32> {
    Point::half_turns(x).round::<P>(|point| point.sin)
}

#[inline(always)]
pub fn cospi<P: Policy>(x: f32) -> Option<f32> {
    Point::half_turns(x).round::<P>(|point| point.cos)
}

#[inline(always)]
pub fn tan<P: Policy>(x: f32) -> Option<f32> {
    let Point { sin, cos, error, is_valid } = Point::radians(x);
    let value = sin.over(cos.normalized());
    // The slope of the tangent magnifies the reduction's error.
    let size = (value.hi + value.lo).abs();
    value.round::<P>(fma(size, fma(size, error, 1.5 * ERROR), error), is_valid)
}
