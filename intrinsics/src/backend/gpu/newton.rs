//! Directed division, reciprocal and square root, by Newton's method from a hardware seed.
//!
//! Each finds a value `q` that, before its own rounding to nearest, was within a quarter ulp of
//! the truth. So `q` is the truth whenever that is representable, and a neighbour of it otherwise.
//! The residual of `q` is then exact, and `q + residual * slope` lies strictly between the same two
//! floats as the truth: one fma in the wanted mode rounds it.
//!
//! A zero, infinite, NaN or subnormal operand, or an overflow, makes the result zero or NaN, so one
//! test of the result sends all of them to the instruction. So does a residual that might underflow.

use super::approximate;
use crate::Real;
use crate::policy::{Ftz, Policy, Rn};

pub trait Seed: Real {
    /// Whether the seeds need one more step: those of f64 are within 2^-19, those of f32 2^-22.
    const IS_COARSE: bool = Self::FORMAT.precision > 24;
    /// From 2^this up, the lowest bit of a residual is still above the underflow threshold.
    const SAFE_EXPONENT: i32 = Self::FORMAT.min_exponent() + Self::FORMAT.precision as i32 + 2;

    fn recip_seed(self) -> Self;
    fn rsqrt_seed(self) -> Self;
    /// Whether |self| >= 2^`exponent`. False for NaN, and perhaps near overflow.
    fn reaches(self, exponent: i32) -> bool;
}

impl Seed for f32 {
    #[inline]
    fn recip_seed(self) -> Self {
        approximate::recip::<Ftz<Rn>>(self)
    }

    #[inline]
    fn rsqrt_seed(self) -> Self {
        approximate::rsqrt_seed(self)
    }

    #[inline]
    fn reaches(self, exponent: i32) -> bool {
        self.abs() >= crate::real::Encoding::power_of_two(exponent)
    }
}

impl Seed for f64 {
    #[inline]
    fn recip_seed(self) -> Self {
        let x = self;
        builtin!(["ptx:rcp.approx.ftz.f64"] (x: f64) -> f64)
    }

    #[inline]
    fn rsqrt_seed(self) -> Self {
        let x = self;
        builtin!(["ptx:rsqrt.approx.ftz.f64"] (x: f64) -> f64)
    }

    #[inline]
    fn reaches(self, exponent: i32) -> bool {
        // Comparing the high words as f32 spares the f64 unit, which most GPUs have few of.
        let high = |bits: u64| f32::from_bits((bits >> 32) as u32);
        high(self.to_bits()).abs() >= high(crate::format::Format::F64.power_of_two(exponent))
    }
}

#[inline]
fn fma<F: Real>(a: F, b: F, c: F) -> F {
    a.fma_in::<Rn>(b, c)
}

#[inline]
pub fn div<P: Policy, F: Seed>(a: F, b: F) -> Option<F> {
    let mut r = b.recip_seed();
    if F::IS_COARSE {
        r = fma(fma(-b, r, F::exactly(1.0)), r, r);
    }
    let q = a * r;
    let q = fma(fma(-b, q, a), r, q);
    let result = fma(-b, q, a).fma_in::<P::WithoutFtz>(r, q);
    (a.reaches(F::SAFE_EXPONENT) & result.reaches(F::SAFE_EXPONENT)).then_some(result)
}

#[inline]
pub fn recip<P: Policy, F: Seed>(b: F) -> Option<F> {
    let one = F::exactly(1.0);
    let r = b.recip_seed();
    let e = fma(-b, r, one);
    let q = fma(fma(e, e, e), r, r);
    let result = fma(-b, q, one).fma_in::<P::WithoutFtz>(r, q);
    result.reaches(F::SAFE_EXPONENT).then_some(result)
}

#[inline]
pub fn sqrt<P: Policy, F: Seed>(x: F) -> Option<F> {
    let half = F::exactly(0.5);
    let r = x.rsqrt_seed();
    let slope = r * half;
    let mut q = x * r;
    if F::IS_COARSE {
        q = fma(fma(-q, slope, half), q, q);
    }
    let q = fma(fma(-q, q, x), slope, q);
    let result = fma(-q, q, x).fma_in::<P::WithoutFtz>(slope, q);
    result.reaches(F::SAFE_EXPONENT / 2).then_some(result)
}
