//! The GPU's directed division, reciprocal and square root, by Newton's method from a seed.
//!
//! Each finds a value `q` that, before its own rounding to nearest, was within a quarter ulp of
//! the truth. So `q` is the truth whenever that is representable, and a neighbour of it otherwise.
//! The residual of `q` is then exact, and `q + residual * slope` lies strictly between the same two
//! floats as the truth: one fma in the wanted mode rounds it.
//!
//! Operands near the ends of the range are scaled first. Scaling back may round again, which is
//! harmless because both roundings go the same way.

use core::hint::cold_path;

use crate::Real;
use crate::policy::{Policy, Rn};

/// Estimates within 2^-22 for f32 and 2^-19 for f64. Subnormal operands and results count as zero.
pub trait Seeds<F> {
    fn recip(&self, x: F) -> F;
    fn rsqrt(&self, x: F) -> F;
}

/// Whether the seeds need one more step.
const fn is_coarse<F: Real>() -> bool {
    F::FORMAT.precision > 24
}

/// From 2^this up, the lowest bit of a residual is still above the underflow threshold.
const fn safe_exponent<F: Real>() -> i32 {
    F::FORMAT.min_exponent() + F::FORMAT.precision as i32 + 2
}

#[inline]
fn fma<F: Real>(a: F, b: F, c: F) -> F {
    a.fma_in::<Rn>(b, c)
}

/// The upper 32 bits, which hold the sign and the exponent.
#[inline]
fn high<F: Real>(x: F) -> u32 {
    (x.encode() >> (8 * size_of::<F>() - 32)) as u32
}

#[inline]
fn from_high<F: Real>(bits: u32) -> F {
    F::decode(u64::from(bits) << (8 * size_of::<F>() - 32))
}

/// An f32 in the same order as |`x`|, or NaN if `x` is NaN or an f64 near overflow. Comparing
/// these spares the f64 unit, which most GPUs have few of.
#[inline]
fn rank<F: Real>(x: F) -> f32 {
    f32::from_bits(high(x)).abs()
}

#[inline]
fn is_safe<F: Real>(x: F) -> bool {
    rank(x) >= rank(F::power_of_two(safe_exponent::<F>()))
}

/// `a / b` from the seed `r`. An operand that is not normal, or an overflow, gives zero or NaN.
#[inline]
fn quotient<P: Policy, F: Real>(a: F, b: F, mut r: F) -> F {
    if is_coarse::<F>() {
        r = fma(fma(-b, r, F::exactly(1.0)), r, r);
    }
    let q = a * r;
    let q = fma(fma(-b, q, a), r, q);
    fma(-b, q, a).fma_in::<P::WithoutFtz>(r, q)
}

#[inline]
pub fn div<P: Policy, F: Real>(seeds: &impl Seeds<F>, a: F, b: F) -> F {
    let result = quotient::<P, F>(a, b, seeds.recip(b));
    if is_safe(a) & is_safe(result) {
        return result;
    }
    cold_path();
    scaled_div::<P, F>(seeds, a, b)
}

/// `a / b` for any operands.
#[inline]
fn scaled_div<P: Policy, F: Real>(seeds: &impl Seeds<F>, a: F, b: F) -> F {
    // Powers of two near 1 / sqrt(|x|), and their inverses, come from halving the exponent field.
    let one = high(F::exactly(1.0));
    let half_field = |x: F| (high(x) >> 1 & one) as i32 - (one >> 1 & one) as i32;
    let power = |field: i32| from_high::<F>(one.wrapping_add_signed(field));
    let (a_down, b_down) = (power(-half_field(a)), power(-half_field(b)));
    let scale = power(half_field(a)) * b_down;

    let (a, b) = (a.flush_in::<P>() * a_down * a_down, b.flush_in::<P>() * b_down * b_down);
    let r = seeds.recip(b);
    let result = quotient::<P, F>(a, b, r);
    if is_safe(result) { result.mul_in::<P>(scale).mul_in::<P>(scale) } else { a * r }
}

#[inline]
pub fn recip<P: Policy, F: Real>(seeds: &impl Seeds<F>, b: F) -> F {
    let one = F::exactly(1.0);
    let r = seeds.recip(b);
    let e = fma(-b, r, one);
    let q = fma(fma(e, e, e), r, r);
    let result = fma(-b, q, one).fma_in::<P::WithoutFtz>(r, q);
    if is_safe(result) {
        return result;
    }
    cold_path();
    let is_zero_or_infinite = b == b + b;
    if is_zero_or_infinite { r } else { scaled_div::<P, F>(seeds, one, b) }
}

/// It has no branch, since scaling costs no more than one would.
#[inline]
pub fn sqrt<P: Policy, F: Real>(seeds: &impl Seeds<F>, x: F) -> F {
    let (half, shift) = (F::exactly(0.5), F::FORMAT.precision as i32 + 1);
    let is_tiny = rank(x) < rank(F::power_of_two(safe_exponent::<F>()));
    let scale = |x: F, by| if is_tiny { x.mul_in::<P>(F::power_of_two(by)) } else { x };

    let x = scale(x, 2 * shift);
    let r = seeds.rsqrt(x);
    let slope = r * half;
    let mut q = x * r;
    if is_coarse::<F>() {
        q = fma(fma(-q, slope, half), q, q);
    }
    let q = fma(fma(-q, q, x), slope, q);
    let root = fma(-q, q, x).fma_in::<P::WithoutFtz>(slope, q);
    let is_zero_or_infinite = r == slope;
    scale(if is_zero_or_infinite { x } else { root }, -shift)
}

/// Runs the GPU's method on the CPU, with seeds as bad as their contract allows.
#[cfg(test)]
mod tests {
    use gpu_math_test_cases::{Family, Shape, Type};

    use super::*;
    use crate::policy::{Ftz, Rd, Ru, Rz};

    const CASES: u64 = if cfg!(debug_assertions) { 30_000 } else { 3_000_000 };

    /// The seeds' error, as a share of what is allowed.
    struct Skewed(f64);

    impl Skewed {
        fn estimate<F: Real>(&self, x: F, function: fn(f64) -> f64) -> F {
            let smallest = F::power_of_two(F::FORMAT.min_exponent());
            let flush = |x: F| if x.unsigned() < smallest { x * F::exactly(0.0) } else { x };
            // The last rounding to f32 adds the missing quarter.
            let allowed = if is_coarse::<F>() { 0.5f64.powi(19) } else { 0.75 * 0.5f64.powi(22) };
            flush(F::exactly(function(flush(x).widened()) * (1.0 + self.0 * allowed)))
        }
    }

    impl<F: Real> Seeds<F> for Skewed {
        fn recip(&self, x: F) -> F {
            self.estimate(x, f64::recip)
        }

        fn rsqrt(&self, x: F) -> F {
            self.estimate(x, |x| x.sqrt().recip())
        }
    }

    fn check<P: Policy, F: Real>(operand: Type) {
        let is_nan = |x: F| x.partial_cmp(&x).is_none();
        let same = |a: F, b: F| a.encode() == b.encode() || is_nan(a) && is_nan(b);
        for index in 0..CASES {
            let seeds = Skewed([1.0, -1.0, 0.0, 0.3, -0.6][index as usize % 5]);
            let case = |shape| Family { shape, operand }.case(index).map(F::decode);
            let ([a, b, _], [x, ..]) = (case(Shape::Ratio), case(Shape::Square));
            let policy = P::default();
            assert!(same(div::<P, F>(&seeds, a, b), a.div_in::<P>(b)), "{a:?} / {b:?} {policy:?}");
            assert!(same(recip::<P, F>(&seeds, b), b.recip_in::<P>()), "1 / {b:?} {policy:?}");
            assert!(same(sqrt::<P, F>(&seeds, x), x.sqrt_in::<P>()), "root {x:?} {policy:?}");
        }
    }

    fn check_widths<P: Policy>() {
        check::<P, f32>(Type::F32);
        check::<Ftz<P>, f32>(Type::F32);
        check::<P, f64>(Type::F64);
    }

    #[test]
    fn any_allowed_seed_gives_the_ieee_result() {
        check_widths::<Rz>();
        check_widths::<Ru>();
        check_widths::<Rd>();
    }
}
