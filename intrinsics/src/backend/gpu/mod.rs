//! Rounded operations as PTX instructions.

#[macro_use]
mod instruction;
pub mod approximate;

use super::{Arithmetic, Conversion, newton};
use crate::policy::{Policy, Rounding, flushes, is_native};

macro_rules! arithmetic {
    ($float:ident, $suffix:literal) => {
        impl Arithmetic for $float {
            #[inline]
            fn add_in<P: Policy>(self, b: Self) -> Self {
                let a = self;
                if const { is_native::<P, Self>() } {
                    return a + b;
                }
                rounded!(P, flushes::<P, Self>(), "add" "" [$suffix] (a: $float, b: $float) -> $float)
            }

            #[inline]
            fn mul_in<P: Policy>(self, b: Self) -> Self {
                let a = self;
                if const { is_native::<P, Self>() } {
                    return a * b;
                }
                rounded!(P, flushes::<P, Self>(), "mul" "" [$suffix] (a: $float, b: $float) -> $float)
            }

            #[inline]
            fn div_in<P: Policy>(self, b: Self) -> Self {
                let a = self;
                if const { is_native::<P, Self>() } {
                    return a / b;
                }
                if const { is_directed::<P>() } {
                    return newton::div::<P, _>(a, b);
                }
                rounded!(P, flushes::<P, Self>(), "div" "" [$suffix] (a: $float, b: $float) -> $float)
            }

            #[inline]
            fn fma_in<P: Policy>(self, b: Self, c: Self) -> Self {
                let a = self;
                if const { is_native::<P, Self>() } {
                    return builtin!(llvm ["fma", $suffix] (a: $float, b: $float, c: $float) -> $float);
                }
                rounded!(P, flushes::<P, Self>(), "fma" "" [$suffix] (a: $float, b: $float, c: $float) -> $float)
            }

            #[inline]
            fn recip_in<P: Policy>(self) -> Self {
                let a = self;
                // The f32 instruction is as fast in every mode as it is to nearest.
                if const { is_directed::<P>() && size_of::<Self>() == 8 } {
                    return newton::recip::<P, _>(a);
                }
                rounded!(P, flushes::<P, Self>(), "rcp" "" [$suffix] (a: $float) -> $float)
            }

            #[inline]
            fn sqrt_in<P: Policy>(self) -> Self {
                let a = self;
                if const { is_directed::<P>() } {
                    return newton::sqrt::<P, _>(a);
                }
                rounded!(P, flushes::<P, Self>(), "sqrt" "" [$suffix] (a: $float) -> $float)
            }

            #[inline]
            fn min_in<P: Policy>(self, b: Self) -> Self {
                let a = self;
                flushing!(flushes::<P, Self>(), ["min"] [$suffix] (a: $float, b: $float) -> $float)
            }

            #[inline]
            fn max_in<P: Policy>(self, b: Self) -> Self {
                let a = self;
                flushing!(flushes::<P, Self>(), ["max"] [$suffix] (a: $float, b: $float) -> $float)
            }

            #[inline]
            fn flush_in<P: Policy>(self) -> Self {
                if const { flushes::<P, Self>() } { self.mul_in::<P>(1.0) } else { self }
            }

            #[inline]
            fn integral_in<P: Policy>(self) -> Self {
                let a = self;
                rounded!(P, flushes::<P, Self>(), "cvt" "i" [$suffix, $suffix] (a: $float) -> $float)
            }
        }

        conversions!($float, $suffix: i32 ".s32", u32 ".u32", i64 ".s64", u64 ".u64");
    };
}

macro_rules! conversions {
    ($float:ident, $suffix:literal: $($integer:ident $integer_suffix:literal),*) => {$(
        impl Conversion<$float> for $integer {
            #[inline]
            fn to_float<P: Policy>(self) -> $float {
                let a = self;
                rounded!(P, false, "cvt" "" [$suffix, $integer_suffix] (a: $integer) -> $float)
            }

            #[inline]
            fn from_float<P: Policy>(a: $float) -> Self {
                rounded!(P, flushes::<P, $float>(), "cvt" "i" [$integer_suffix, $suffix] (a: $float) -> $integer)
            }
        }
    )*};
}

arithmetic!(f32, ".f32");
arithmetic!(f64, ".f64");

/// Whether to prefer `newton`: in the directed modes the instructions are slow subroutines.
const fn is_directed<P: Policy>() -> bool {
    !matches!(P::ROUNDING, Rounding::Nearest)
}

/// The upper 32 bits. Given shifts, LLVM would turn the work on this word into work on both.
#[inline]
pub fn high_bits(a: f64) -> u32 {
    builtin!(llvm ["nvvm.d2i.hi"] (a: f64) -> u32)
}

/// Adds `count` * `unit` to the upper 32 bits.
#[inline]
pub fn add_to_high_bits(x: f64, count: u32, unit: u32) -> f64 {
    let (high, low) = (high_bits(x), builtin!(llvm ["nvvm.d2i.lo"] (x: f64) -> u32));
    let high = builtin!(pure ["mad.lo.u32"] (count: u32, unit: u32, high: u32) -> u32);
    builtin!(llvm ["nvvm.lohi.i2d"] (low: u32, high: u32) -> f64)
}

/// The absolute value of the upper 32 bits as an f32. A comparison takes it for free, but not the
/// integer mask that LLVM would make of it.
#[inline]
pub fn rank(x: f64) -> f32 {
    let word = f32::from_bits(high_bits(x));
    builtin!(pure ["abs.f32"] (word: f32) -> f32)
}

#[inline]
pub fn widen<P: Policy>(a: f32) -> f64 {
    if const { P::FTZ } { builtin!(pure ["cvt.ftz.f64.f32"] (a: f32) -> f64) } else { a.into() }
}

#[inline]
pub fn narrow<P: Policy>(a: f64) -> f32 {
    rounded!(P, P::FTZ, "cvt" "" [".f32.f64"] (a: f64) -> f32)
}

#[inline]
pub fn to_f16<P: Policy>(a: f32) -> u16 {
    rounded!(P, false, "cvt" "" [".f16.f32"] (a: f32) -> u16)
}

#[inline]
pub fn from_f16(a: u16) -> f32 {
    builtin!(pure ["cvt.f32.f16"] (a: u16) -> f32)
}
