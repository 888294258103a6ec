//! Reduces an angle to a step of the table of sines, and a small rest.

use super::guess::FLOOR;
use super::pair::Pair;
use super::{fma, nearest_integer, two_to};
use crate::math::tables::circular::{PI, TURNS_PER_RADIAN};
use crate::math::tables::entry;

/// `steps` * pi / 128 + `rest`.
#[derive(Clone, Copy)]
pub struct Angle {
    pub steps: u32,
    pub rest: Pair,
    /// The absolute error that the reduction adds, and a floor under which results are declined.
    pub error: f32,
}

impl Angle {
    /// For `x` below 2^15 in size. The error grows with it.
    #[inline(always)]
    pub fn radians(x: f32) -> Self {
        let (k, steps) = nearest_integer(x, 128.0 / PI[0]);
        let rest = Pair { hi: fma(k, -PI[0] / 128.0, x), lo: k * (-PI[1] / 128.0) };
        Self { steps, rest, error: fma(x.abs(), 1.25 * two_to(-47), FLOOR) }
    }

    /// For `x` below 2^15 in size.
    #[inline(always)]
    pub fn half_turns(x: f32) -> Self {
        let (k, steps) = nearest_integer(x, 128.0);
        Self { steps, rest: Pair::new(PI).times_float(fma(k, -1.0 / 128.0, x)), error: FLOOR }
    }

    /// `fraction` / 2^64 turns.
    #[inline(always)]
    pub fn turns(fraction: u64) -> Self {
        let (high, low) = ((fraction >> 32) as u32, fraction as u32);
        let rest = Pair::new(PI)
            .scaled(two_to(-39))
            .times_float((high << 8) as i32 as f32)
            .plus_small_product(low as f32, PI[0] * two_to(-63));
        Self { steps: high.wrapping_add(1 << 23) >> 24, rest, error: two_to(-50) }
    }
}

/// The fraction of a turn in `x` radians, in units of 2^-64, by Payne and Hanek's reduction: only
/// 96 bits of 1 / (2 pi) decide it. `x` is at least 1 in size.
#[inline(always)]
pub fn turns_of(x: f32) -> u64 {
    let first_bit = (x.abs().to_bits() >> 23).wrapping_add(64).wrapping_sub(150) & 255;
    let word = |index| u64::from(*entry(&TURNS_PER_RADIAN, first_bit / 32 + index));
    let window = |index| (word(index) << 32 | word(index + 1)) << (first_bit % 32) >> 32;
    let significand = u64::from(x.to_bits() & ((1 << 23) - 1) | 1 << 23);
    let [high, middle, low] = [0, 1, 2].map(|index| significand * window(index));
    let size = (high << 32).wrapping_add(middle + (low >> 32));
    if x < 0.0 { !size } else { size }
}
