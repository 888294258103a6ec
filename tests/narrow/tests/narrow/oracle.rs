//! The formats and their rounding, from their definitions, in plain f64. A kernel can call all of it.
//!
//! A true result is held as an f64 that lies between the same narrow numbers and midpoints. Products
//! of narrow numbers are exact in f64. A quotient or a root is exact, or is far from those boundaries.

use gpu_math::narrow::{BFloat16, Binary16, NarrowFloat, NarrowFormat, Ofp8E4M3, Ofp8E5M2};
use gpu_math::policy::Rounding;
use rustc_apfloat::ieee::{self, Double, IeeeFloat, Semantics};
use rustc_apfloat::{Float, FloatConvert, Round};

/// A format, as its standard gives it.
pub trait Format: NarrowFormat {
    const NAME: &str;
    const WIDTH: u32;
    const PRECISION: u32;
    const BIAS: i32;
    const GREATEST: f64;
    /// What a positive overflow gives.
    const BEYOND: f64;
    /// The same format in LLVM's arithmetic.
    type Llvm: Semantics;

    /// The number that the low bits encode.
    fn number(bits: u64) -> NarrowFloat<Self>;
}

macro_rules! formats {
    ($($format:ident $name:literal $llvm:ident: $width:literal, $precision:literal, $bias:literal, $greatest:expr, $beyond:ident;)*) => {$(
        impl Format for $format {
            const NAME: &str = $name;
            const WIDTH: u32 = $width;
            const PRECISION: u32 = $precision;
            const BIAS: i32 = $bias;
            const GREATEST: f64 = $greatest;
            const BEYOND: f64 = f64::$beyond;
            type Llvm = ieee::$llvm;

            fn number(bits: u64) -> NarrowFloat<Self> {
                NarrowFloat::<Self>::from_bits(bits as _)
            }
        }
    )*};
}

formats! {
    Binary16 "f16" HalfS: 16, 11, 15, 65504.0, INFINITY;
    BFloat16 "bf16" BFloatS: 16, 8, 127, 255.0 * power_of_two(120), INFINITY;
    Ofp8E4M3 "f8e4m3" Float8E4M3FNS: 8, 4, 7, 448.0, NAN;
    Ofp8E5M2 "f8e5m2" Float8E5M2S: 8, 3, 15, 57344.0, INFINITY;
}

pub const fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

fn exponent(x: f64) -> i32 {
    (x.abs().to_bits() >> 52) as i32 - 1023
}

/// The exponent of the distance between the narrow numbers around `x`.
fn last_place<E: Format>(x: f64) -> i32 {
    exponent(x).max(1 - E::BIAS) - (E::PRECISION as i32 - 1)
}

pub fn ulp<E: Format>(x: f64) -> f64 {
    power_of_two(last_place::<E>(x))
}

/// Whether the bits are the same, or both are NaN.
pub fn same(a: f64, b: f64) -> bool {
    a.to_bits() == b.to_bits() || a.is_nan() && b.is_nan()
}

/// The value of an encoding.
#[inline(never)]
pub fn value<E: Format>(x: NarrowFloat<E>) -> f64 {
    let bits: u32 = x.to_bits().into();
    let (sign, implicit) = (1 << (E::WIDTH - 1), 1 << (E::PRECISION - 1));
    let (field, fraction) = ((bits % sign / implicit) as i32, bits % implicit);
    let significand = if field == 0 { 2 * fraction } else { implicit + fraction };
    let size = f64::from(significand) * power_of_two(field - E::BIAS - (E::PRECISION as i32 - 1));
    let special = if fraction == 0 { f64::INFINITY } else { f64::NAN };
    (if size > E::GREATEST { special } else { size }).copysign(if bits < sign { 1.0 } else { -1.0 })
}

/// |`x`| in ulps: the whole number of them, and the fraction.
fn in_ulps<E: Format>(x: f64) -> (f64, f64) {
    let ulps = x.abs() * power_of_two(-last_place::<E>(x));
    (ulps.floor(), ulps - ulps.floor())
}

/// This many ulps of `x`, with its sign. An overflow gives the greatest number if it `stays_finite`.
fn from_ulps<E: Format>(ulps: f64, x: f64, stays_finite: bool) -> f64 {
    let size = if x.is_finite() { ulps * ulp::<E>(x) } else { x.abs() };
    let beyond = if stays_finite && x.is_finite() { E::GREATEST } else { E::BEYOND };
    (if size > E::GREATEST { beyond } else { size }).copysign(x)
}

#[inline(never)]
pub fn round<E: Format>(x: f64, mode: Rounding) -> f64 {
    let (whole, fraction) = in_ulps::<E>(x);
    let is_outward = mode == if x < 0.0 { Rounding::Down } else { Rounding::Up };
    let goes_up = match mode {
        Rounding::Nearest => fraction > 0.5 || fraction == 0.5 && whole as u32 % 2 == 1,
        _ => is_outward && fraction > 0.0,
    };
    from_ulps::<E>(whole + f64::from(goes_up), x, mode != Rounding::Nearest && !is_outward)
}

pub fn saturate<E: Format>(x: f64, mode: Rounding) -> f64 {
    if x.abs() > E::GREATEST { E::GREATEST.copysign(x) } else { round::<E>(x, mode) }
}

/// The least random bits that take `x` away from zero, or 2^32 if none do.
pub fn threshold<E: Format>(x: f64) -> u64 {
    (1 << 32) - (in_ulps::<E>(x).1 * power_of_two(32)) as u64
}

pub fn stochastic<E: Format>(x: f64, bits: u32) -> f64 {
    let goes_up = u64::from(bits) >= threshold::<E>(x);
    from_ulps::<E>(in_ulps::<E>(x).0 + f64::from(goes_up), x, true)
}

/// Stands for `nearest + error`. An f64 whose last bit is set is no boundary, nor are any between it
/// and its neighbours.
pub fn beside(nearest: f64, error: f64) -> f64 {
    match () {
        _ if nearest.to_bits() % 2 == 1 => nearest,
        _ if error > 0.0 => nearest.next_up(),
        _ if error < 0.0 => nearest.next_down(),
        _ => nearest,
    }
}

/// `mode` gives the sign of a zero.
pub fn sum(a: f64, b: f64, mode: Rounding) -> f64 {
    let (large, small) = if a.abs() < b.abs() { (b, a) } else { (a, b) };
    let nearest = if mode == Rounding::Down { -(-a - b) } else { a + b };
    beside(nearest, small - (nearest - large))
}

/// Long division, in which every subtraction is exact.
pub fn remainder(a: f64, b: f64) -> f64 {
    if !a.is_finite() || b.is_nan() || b == 0.0 {
        return f64::NAN;
    }
    let mut rest = a.abs();
    while rest >= b.abs() {
        let aligned = b.abs() * power_of_two(exponent(rest) - exponent(b));
        rest -= if aligned > rest { aligned * 0.5 } else { aligned };
    }
    rest.copysign(a)
}

/// The lesser, skipping a NaN, with -0 below +0.
pub fn least(a: f64, b: f64) -> f64 {
    if b.is_nan() || a < b || a == b && a.is_sign_negative() { a } else { b }
}

#[test]
fn the_oracle_agrees_with_llvm() {
    fn check<E: Format>() {
        let modes = [
            Round::NearestTiesToEven,
            Round::TowardZero,
            Round::TowardPositive,
            Round::TowardNegative,
        ];
        let wide = |x: IeeeFloat<E::Llvm>| {
            f64::from_bits(FloatConvert::<Double>::convert(x, &mut false).value.to_bits() as u64)
        };
        for index in 0..if cfg!(debug_assertions) { 1 << 12 } else { 1 << 21 } {
            let random = gpu_math_test_cases::mix(index);
            let bits = [0, 16, 32].map(|shift| (random >> shift) % (1 << E::WIDTH));
            let [a, b, c] = bits.map(|bits| value(E::number(bits)));
            let [x, y, z] = bits.map(|bits| IeeeFloat::<E::Llvm>::from_bits(bits.into()));
            for (mode, llvm) in Rounding::ALL.into_iter().zip(modes) {
                let near = Double::from_bits((a * b / c).to_bits().into());
                for (name, ours, theirs) in [
                    ("value", a, x),
                    ("sum", sum(a, b, mode), x.add_r(y, llvm).value),
                    ("product", a * b, x.mul_r(y, llvm).value),
                    ("quotient", a / b, x.div_r(y, llvm).value),
                    ("remainder", remainder(a, b), x.c_fmod(y).value),
                    ("fma", sum(a * b, c, mode), x.mul_add_r(y, z, llvm).value),
                    ("conversion", a * b / c, near.convert_r(llvm, &mut false).value),
                ] {
                    // Here `rustc_apfloat` forgets the sign, and rounds E4M3 the wrong way.
                    let is_misrounded = E::BEYOND.is_nan() && (-512.0..-448.0).contains(&ours);
                    if is_misrounded && matches!(mode, Rounding::Up | Rounding::Down) {
                        continue;
                    }
                    let (ours, theirs, format) = (round::<E>(ours, mode), wide(theirs), E::NAME);
                    assert!(
                        same(ours, theirs),
                        "{format} {name} of {bits:x?}, {mode:?}: {ours}, {theirs}"
                    );
                }
            }
        }
    }
    crate::each_format!(check());
}
