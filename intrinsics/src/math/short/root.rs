//! Roots and norms. In f64 the square of an f32 is exact, so a norm has only a few roundings.

use super::guess::Guess;
use super::{fma, horner, quotient, two_to};
use crate::math::head_tail::seed::precise_roots;
use crate::math::head_tail::words::{flipped, high, is_below, scaled};
use crate::math::quick::sign_bit;
use crate::math::tables::entry;
use crate::math::tables::head_tail_log::{CUBE_ROOT, CUBE_ROOTS_OF_TWO};
use crate::math::wide::is_positive_finite;

#[inline(always)]
pub fn rsqrt(x: f32) -> Guess {
    let (_, reciprocal, is_valid) = precise_roots(x.into());
    Guess::new(reciprocal, 49).provided(is_valid)
}

/// One step of Newton's method squares the polynomial's error of 2^-21.9.
#[inline(always)]
pub fn cbrt(x: f32) -> Guess {
    let size = f64::from(x.abs());
    // The bias of the exponent is 3 * 341.
    let field = high(size) >> 20;
    let rough =
        horner(scaled(size, 1023 - field as i32), CUBE_ROOT) * entry(&CUBE_ROOTS_OF_TWO, field % 3);
    let rough = scaled(rough, (field / 3) as i32 - 341);
    let (ratio, is_valid) = quotient(size, rough * rough);
    let value = flipped(fma(ratio - rough, 1.0 / 3.0, rough), sign_bit(x));
    Guess::new(value, 43).provided(is_valid & is_positive_finite(size))
}

#[inline(always)]
fn sum_of_squares<const N: usize>(vector: [f32; N]) -> f64 {
    let mut sum = -0.0;
    for x in vector {
        sum = fma(x.into(), x.into(), sum);
    }
    sum
}

/// It declines a subnormal result.
#[inline(always)]
pub fn norm<const N: usize>(vector: [f32; N]) -> Guess {
    let sum = sum_of_squares(vector);
    let (root, _, is_valid) = precise_roots(sum);
    Guess::new(root, 49).provided(is_valid & !is_below(sum, two_to(-250)))
}

#[inline(always)]
pub fn rnorm<const N: usize>(vector: [f32; N]) -> Guess {
    let (_, reciprocal, is_valid) = precise_roots(sum_of_squares(vector));
    Guess::new(reciprocal, 49).near_underflow().provided(is_valid)
}

#[inline(always)]
pub fn hypot(x: f32, y: f32) -> Guess {
    norm([x, y])
}
