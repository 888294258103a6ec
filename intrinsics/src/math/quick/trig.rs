//! Circular functions: sin(k pi / 128 + r) = S + C r - S r^2 / 2 - C r^3 / 6 + ..., to the fifth
//! power of |r| <= 2^-6.3, with S and C from a table.

use super::{Pair, fma, nearest_integer, two_to};
use crate::math::tables::entry;
use crate::math::tables::quick::{PI, SINES};
use crate::policy::Policy;

/// The number of steps in a right angle.
const RIGHT_ANGLE: u32 = 64;

/// The relative error of [`sine`].
const ERROR: f32 = 1.5 * two_to(-35);

/// The sine of `steps` * pi / 128 + `rest`.
#[inline(always)]
fn sine(steps: u32, rest: Pair) -> Pair {
    let [s, s_lo, c, c_lo] = entry(&SINES, steps & 255).0;
    let r = rest.hi + rest.lo;
    let square = r * r;
    let even = s * fma(square, 1.0 / 24.0, -0.5);
    let curve = fma(c * r, fma(square, 1.0 / 120.0, -1.0 / 6.0), even);
    let Pair { hi, lo } = Pair::fused(c, rest.hi, s);
    Pair { hi, lo: fma(square, curve, fma(c, rest.lo, fma(c_lo, r, s_lo + lo))) }
}

/// sin(`x` + `turn` * pi / 128).
#[inline(always)]
fn turned_sine<P: Policy>(x: f32, turn: u32) -> Option<f32> {
    let (k, steps) = nearest_integer(x, 128.0 / PI[0]);
    let rest = Pair { hi: fma(k, -PI[0] / 128.0, x), lo: k * (-PI[1] / 128.0) };
    let value = sine(steps.wrapping_add(turn), rest);
    // The reduction's error grows with x. The floor rejects results that might be subnormal.
    let absolute = fma(x.abs(), two_to(-47), two_to(-126));
    value.round::<P>(fma(value.hi.abs(), ERROR, absolute), x.abs() < two_to(15))
}

#[inline(always)]
pub fn sin<P: Policy>(x: f32) -> Option<f32> {
    turned_sine::<P>(x, 0)
}

#[inline(always)]
pub fn cos<P: Policy>(x: f32) -> Option<f32> {
    turned_sine::<P>(x, RIGHT_ANGLE)
}
