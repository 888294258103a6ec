//! Work on the high word of an f64, which holds its sign and exponent. That spares a GPU's f64 unit.

use crate::backend::approximate::is_hardware;
pub use crate::backend::high_bits as high;
use crate::backend::{add_to_high_bits, rank};

pub const SIGN: u32 = 1 << 31;

/// [`high`] of a constant, which the compiler can fold.
#[inline(always)]
pub const fn word_for(x: f64) -> u32 {
    (x.to_bits() >> 32) as u32
}

#[inline(always)]
pub fn from_high(word: u32) -> f64 {
    f64::from_bits(u64::from(word) << 32)
}

#[inline(always)]
pub fn sign_of(x: f64) -> u32 {
    word_for(x) & SIGN
}

/// Negates `x` if `sign` is [`SIGN`], and not if it is zero.
#[inline(always)]
pub fn flipped(x: f64, sign: u32) -> f64 {
    // Adding the sign bit carries nothing into the word.
    add_to_high_bits(x, sign, 1)
}

/// `x` * 2^`exponent`, where `x` is normal before and after.
#[inline(always)]
pub fn scaled(x: f64, exponent: i32) -> f64 {
    add_to_high_bits(x, exponent as u32, 1 << 20)
}

/// Whether |`x`| < `limit`, which is a constant of at most 21 bits. It is false for NaN.
///
/// As an f32, the high word keeps the order of the numbers, and is NaN from 2^1017 up.
#[inline(always)]
pub fn is_below(x: f64, limit: f64) -> bool {
    if is_hardware() { rank(x) < f32::from_bits(word_for(limit)) } else { x.abs() < limit }
}

/// Whether `least` <= |`x`| < `limit`, in the same way.
#[inline(always)]
pub fn is_between(x: f64, least: f64, limit: f64) -> bool {
    !is_below(x, least) & is_below(x, limit)
}

/// Whether |`x`| > |`y`|. A GPU looks only at the high words.
#[inline(always)]
pub fn is_larger(x: f64, y: f64) -> bool {
    if is_hardware() { rank(x) > rank(y) } else { x.abs() > y.abs() }
}
