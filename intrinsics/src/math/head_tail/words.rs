//! Work on the high word of an f64, which holds its sign and exponent. That spares a GPU's f64 unit.

pub const SIGN: u32 = 1 << 31;

#[inline(always)]
pub const fn high(x: f64) -> u32 {
    (x.to_bits() >> 32) as u32
}

#[inline(always)]
pub fn from_high(word: u32) -> f64 {
    f64::from_bits(u64::from(word) << 32)
}

#[inline(always)]
pub fn sign_of(x: f64) -> u32 {
    high(x) & SIGN
}

/// Negates `x` if `sign` is [`SIGN`], and not if it is zero.
#[inline(always)]
pub fn flipped(x: f64, sign: u32) -> f64 {
    f64::from_bits(x.to_bits() ^ u64::from(sign) << 32)
}

/// `x` * 2^`exponent`, where `x` is normal before and after.
#[inline(always)]
pub fn scaled(x: f64, exponent: i32) -> f64 {
    f64::from_bits(x.to_bits().wrapping_add(u64::from((exponent << 20) as u32) << 32))
}

/// Whether |`x`| < `limit`, which has at most 21 bits. It is false for NaN.
#[inline(always)]
pub fn is_below(x: f64, limit: f64) -> bool {
    if cfg!(gpu_math_device) { rank(x) < rank(limit) } else { x.abs() < limit }
}

/// Whether `least` <= |`x`| < `limit`, in the same way.
#[inline(always)]
pub fn is_between(x: f64, least: f64, limit: f64) -> bool {
    !is_below(x, least) & is_below(x, limit)
}

/// An f32 in the same order as |`x`|, or NaN from 2^1017 up.
#[inline(always)]
fn rank(x: f64) -> f32 {
    f32::from_bits(high(x)).abs()
}
