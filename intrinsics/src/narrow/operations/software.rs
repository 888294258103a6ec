//! Conversions from and to f32, on the bits.

use super::is_nearest;
use crate::format::Format;
use crate::narrow::format::is;
use crate::narrow::{BFloat16, NarrowFloat, NarrowFormat};
use crate::policy::{Policy, Rounding, Rz};

const SIGN: u32 = Format::F32.sign_bit() as u32;
const INFINITY: u32 = Format::F32.infinity() as u32;
const FRACTION_BITS: u32 = Format::F32.fraction_bits();

/// The f32 encoding of the normal number whose narrow encoding is `magnitude`.
#[inline]
const fn widened<E: NarrowFormat>(magnitude: u32) -> u32 {
    (magnitude << E::DROPPED_BITS) + (E::EXTRA_BIAS << FRACTION_BITS)
}

#[inline]
pub fn to_f32<E: NarrowFormat>(x: NarrowFloat<E>) -> f32 {
    if const { is::<E, BFloat16>() } {
        return f32::from_bits(x.code() << E::DROPPED_BITS);
    }
    let (magnitude, least_normal) = (x.magnitude(), E::MIN_NORMAL);
    let wide = if magnitude < least_normal {
        // Give a subnormal the implicit bit that it lacks, and subtract that again.
        let sum = f32::from_bits(widened::<E>(magnitude + least_normal));
        (sum - f32::from_bits(widened::<E>(least_normal))).to_bits()
    } else if magnitude > E::MAX {
        magnitude << E::DROPPED_BITS | INFINITY
    } else {
        widened::<E>(magnitude)
    };
    f32::from_bits(wide | if x.is_sign_negative() { SIGN } else { 0 })
}

/// The narrow encoding of |`x`|, exactly, as a fixed-point number: its bits, and how many of them
/// follow the point. The bits are below 2^31, and below 2^24 if more than `DROPPED_BITS` follow it.
#[inline]
const fn unrounded<E: NarrowFormat>(x: f32) -> (u32, u32) {
    let magnitude = x.to_bits() & !SIGN;
    // Below the narrow format's normal range, each binade has one more place. A subnormal f32 has
    // the exponent of the least normal one.
    let binades = (magnitude >> FRACTION_BITS).saturating_sub(1);
    let removed = least(binades, E::EXTRA_BIAS);
    (magnitude - (removed << FRACTION_BITS), E::DROPPED_BITS + E::EXTRA_BIAS - removed)
}

#[inline]
const fn least(a: u32, b: u32) -> u32 {
    if a < b { a } else { b }
}

/// `bits` / 2^`places`, rounded to an integer as the magnitude of `x` is.
#[inline]
const fn shifted<P: Policy>(bits: u32, places: u32, x: f32) -> u32 {
    let below_one = (1 << places) - 1;
    let increment = match P::ROUNDING {
        Rounding::Nearest => below_one / 2 + (bits >> places & 1),
        rounding => below_one * rounding.is_outward(x.is_sign_negative()) as u32,
    };
    (bits + increment) >> places
}

/// This encoding with the sign of `x`, or NaN if `x` is.
#[inline]
const fn signed<E: NarrowFormat>(magnitude: u32, x: f32) -> NarrowFloat<E> {
    let sign = if x.is_sign_negative() { E::SIGN } else { 0 };
    NarrowFloat::from_code(if x.is_nan() { E::NAN } else { sign | magnitude })
}

#[inline]
pub const fn saturated<P: Policy, E: NarrowFormat>(x: f32) -> NarrowFloat<E> {
    if const { is_nearest::<P>() && !is::<E, BFloat16>() } {
        return signed(nearest_by_adding::<E>(x), x);
    }
    let (bits, places) = unrounded::<E>(x);
    // With 25 places it is already less than half, and more would not change how it rounds.
    signed(least(shifted::<P>(bits, least(places, 25), x), E::MAX), x)
}

/// The encoding of the finite number nearest to |`x`|, in half the instructions that shifts take.
/// It adds a power of two whose ulp is the narrow one, which f32 lacks the range for with bf16.
#[inline]
const fn nearest_by_adding<E: NarrowFormat>(x: f32) -> u32 {
    let (least_normal, max) = (widened::<E>(E::MIN_NORMAL), f32::from_bits(widened::<E>(E::MAX)));
    let size = if x.abs() < max { x.abs() } else { max };
    let binade =
        if size.to_bits() > least_normal { size.to_bits() } else { least_normal } & INFINITY;
    let large = binade + (E::DROPPED_BITS << FRACTION_BITS);
    let ulps = (size + f32::from_bits(large)).to_bits() - large;
    // The implicit bit, and a carry out of the significand, add themselves to the exponent.
    ((binade - least_normal) >> E::DROPPED_BITS) + ulps
}

/// Turns `saturated`, which comes from `x`, into infinity if `x` overflows, or NaN if there is none.
#[inline]
pub const fn unsaturated<P: Policy, E: NarrowFormat>(
    saturated: NarrowFloat<E>,
    x: f32,
) -> NarrowFloat<E> {
    let last_to_fit = match P::ROUNDING {
        // A tie goes up if `MAX` is odd.
        Rounding::Nearest => widened::<E>(E::MAX) + (1 << (E::DROPPED_BITS - 1)) - E::MAX % 2,
        rounding if rounding.is_outward(x.is_sign_negative()) => widened::<E>(E::MAX),
        _ => f32::MAX.to_bits(),
    };
    NarrowFloat::from_code(saturated.code() + (x.abs() > f32::from_bits(last_to_fit)) as u32)
}

#[inline]
pub const fn from_f32<P: Policy, E: NarrowFormat>(x: f32) -> NarrowFloat<E> {
    if const { is::<E, BFloat16>() } {
        // The exponent fields agree, so the sign can stay, and a carry overflows as it should.
        let code = if x.is_nan() { E::NAN } else { shifted::<P>(x.to_bits(), E::DROPPED_BITS, x) };
        return NarrowFloat::from_code(code);
    }
    unsaturated::<P, E>(saturated::<P, E>(x), x)
}

#[inline]
pub const fn stochastic<E: NarrowFormat>(x: f32, random: u32) -> NarrowFloat<E> {
    let (bits, places) = unrounded::<E>(x);
    // What lies below 32 places cannot make a sum with `random` carry.
    let with_32_places = (bits as u64) << 32 >> least(places, 63);
    let truncated = ((with_32_places + random as u64) >> 32) as u32;
    unsaturated::<Rz, E>(signed(least(truncated, E::MAX), x), x)
}

/// True of every midpoint of two narrow numbers. What else it is true of is not zero or infinite.
#[inline]
pub fn may_be_midpoint<E: NarrowFormat>(x: f32) -> bool {
    let (magnitude, half_ulp) = (x.to_bits() & !SIGN, 1 << (E::DROPPED_BITS - 1));
    // Below the normal range a midpoint ends in more zeros, unless f32 is subnormal there too.
    let is_tiny = E::EXTRA_BIAS > 0 && (1..widened::<E>(E::MIN_NORMAL)).contains(&magnitude);
    (magnitude % half_ulp == 0) & ((magnitude & half_ulp != 0) | is_tiny)
}
