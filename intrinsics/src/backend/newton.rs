//! The GPU's directed division, reciprocal and square root, by Newton's method from a seed.
//!
//! Each finds a value `q` that, before its own rounding to nearest, was within a quarter ulp of
//! the truth. So `q` is the truth whenever that is representable, and a neighbour of it otherwise.
//! The residual of `q` is then exact, and `q + residual * slope` lies strictly between the same two
//! floats as the truth: one fma in the wanted mode rounds it.
//!
//! Operands near the ends of the range are scaled first. Scaling back may round again, which is
//! harmless because both roundings go the same way.
//!
//! NVIDIA bounds the error of the f32 seeds, and not of the f64 ones. So an f64 seed is used only if
//! its residual is small, and the scaled operands of the other path take an f32 seed.

use core::hint::cold_path;

use super::approximate;
use crate::Real;
use crate::policy::{Ftz, Policy, Rn};

/// The greatest relative error of an f64 seed that is used, as a power of two. With an error e, `q`
/// errs by at most 1.5 e^3, and a quarter ulp is at least 2^-55.
const TOLERANCE: i32 = -19;

/// 1 / `x` within 2^-22, if `x` is in the range of f32. Subnormal operands and results count as zero.
#[inline]
fn recip_seed<F: Real>(x: F) -> F {
    F::exactly(approximate::recip::<Ftz<Rn>>(x.widened() as f32).into())
}

/// The same for 1 / sqrt(`x`).
#[inline]
fn rsqrt_seed<F: Real>(x: F) -> F {
    F::exactly(approximate::rsqrt_seed(x.widened() as f32).into())
}

/// 1 / `x` for any `x`. For f64 its residual must be checked.
#[inline]
fn unchecked_recip_seed<F: Real>(x: F) -> F {
    if is_coarse::<F>() {
        F::exactly(approximate::recip_seed_f64(x.widened()))
    } else {
        recip_seed(x)
    }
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

/// Whether a seed with this `residual` is good enough. An f32 seed always is.
#[inline]
fn is_close<F: Real>(residual: F) -> bool {
    !is_coarse::<F>() || rank(residual) < rank(F::power_of_two(TOLERANCE))
}

/// Half of the exponent of `x`, in the place of the exponent field.
#[inline]
fn half_field<F: Real>(x: F) -> i32 {
    let one = high(F::exactly(1.0));
    (high(x) >> 1 & one) as i32 - (one >> 1 & one) as i32
}

/// The power of two whose exponent is this `field`.
#[inline]
fn power<F: Real>(field: i32) -> F {
    from_high(high(F::exactly(1.0)).wrapping_add_signed(field))
}

/// `a / b` from the seed `r`, and the seed's residual. An operand that is not normal, or an
/// overflow, gives zero or NaN.
#[inline]
fn quotient<P: Policy, F: Real>(a: F, b: F, mut r: F) -> (F, F) {
    let e = fma(-b, r, F::exactly(1.0));
    if is_coarse::<F>() {
        r = fma(e, r, r);
    }
    let q = a * r;
    let q = fma(fma(-b, q, a), r, q);
    (fma(-b, q, a).fma_in::<P::WithoutFtz>(r, q), e)
}

#[inline]
pub fn div<P: Policy, F: Real>(a: F, b: F) -> F {
    let (result, e) = quotient::<P, F>(a, b, unchecked_recip_seed(b));
    if is_close(e) & is_safe(a) & is_safe(result) {
        return result;
    }
    cold_path();
    scaled_div::<P, F>(a, b)
}

/// `a / b` for any operands.
#[inline]
fn scaled_div<P: Policy, F: Real>(a: F, b: F) -> F {
    // These are near 1 / sqrt(|a|) and 1 / sqrt(|b|), and are normal for any operands.
    let (a_down, b_down) = (power::<F>(-half_field(a)), power::<F>(-half_field(b)));
    let scale = power::<F>(half_field(a)) * b_down;

    let (a, b) = (a.flush_in::<P>() * a_down * a_down, b.flush_in::<P>() * b_down * b_down);
    let r = recip_seed(b);
    let (result, _) = quotient::<P, F>(a, b, r);
    if is_safe(result) { result.mul_in::<P>(scale).mul_in::<P>(scale) } else { a * r }
}

#[inline]
pub fn recip<P: Policy, F: Real>(b: F) -> F {
    let one = F::exactly(1.0);
    let r = unchecked_recip_seed(b);
    let e = fma(-b, r, one);
    let q = fma(fma(e, e, e), r, r);
    let result = fma(-b, q, one).fma_in::<P::WithoutFtz>(r, q);
    if is_close(e) & is_safe(result) {
        return result;
    }
    cold_path();
    let is_zero_or_infinite = b == b + b;
    if is_zero_or_infinite { r } else { scaled_div::<P, F>(one, b) }
}

/// sqrt(`x`) from the seed `r`, and the seed's residual.
#[inline]
fn root<P: Policy, F: Real>(x: F, r: F) -> (F, F) {
    let half = F::exactly(0.5);
    let (mut q, slope) = (x * r, r * half);
    let e = fma(-q, slope, half);
    if is_coarse::<F>() {
        q = fma(e, q, q);
    }
    let q = fma(fma(-q, q, x), slope, q);
    (fma(-q, q, x).fma_in::<P::WithoutFtz>(slope, q), e)
}

/// sqrt(`x`) for an `x` that is in the range of f32 and not tiny, or is special.
#[inline]
fn scaled_sqrt<P: Policy, F: Real>(x: F) -> F {
    let r = rsqrt_seed(x);
    let is_zero_or_infinite = r == r * F::exactly(0.5);
    if is_zero_or_infinite { x } else { root::<P, F>(x, r).0 }
}

#[inline]
pub fn sqrt<P: Policy, F: Real>(x: F) -> F {
    if !is_coarse::<F>() {
        // Scaling costs no more than a branch would.
        let shift = F::FORMAT.precision as i32 + 1;
        let is_tiny = rank(x) < rank(F::power_of_two(safe_exponent::<F>()));
        let scale = |x: F, by| if is_tiny { x.mul_in::<P>(F::power_of_two(by)) } else { x };
        return scale(scaled_sqrt::<P, F>(scale(x, 2 * shift)), -shift);
    }
    // A negative seed would have the same residual.
    let seed = F::exactly(approximate::rsqrt_seed_f64(x.widened()).abs());
    let (result, e) = root::<P, F>(x, seed);
    if is_close(e) & is_safe(x) {
        return result;
    }
    cold_path();
    let down = power::<F>(-half_field(x));
    scaled_sqrt::<P, F>(x * down * down) * power(half_field(x))
}

/// Runs the GPU's method on the CPU.
#[cfg(test)]
mod tests {
    use gpu_math_test_cases::{Family, Shape, Type};

    use super::approximate::skew::Skew;
    use super::*;
    use crate::policy::{Rd, Ru, Rz};

    const CASES: u64 = if cfg!(debug_assertions) { 30_000 } else { 3_000_000 };

    fn check<P: Policy, F: Real>(operand: Type) {
        let is_nan = |x: F| x.partial_cmp(&x).is_none();
        let same = |a: F, b: F| a.encode() == b.encode() || is_nan(a) && is_nan(b);
        for index in 0..CASES {
            let case = |shape| Family { shape, operand }.case(index).map(F::decode);
            let ([a, b, _], [x, ..]) = (case(Shape::Ratio), case(Shape::Square));
            let how = (P::default(), Skew::varied(index));
            how.1.apply(|| {
                assert!(same(div::<P, F>(a, b), a.div_in::<P>(b)), "{a:?} / {b:?} {how:?}");
                assert!(same(recip::<P, F>(b), b.recip_in::<P>()), "1 / {b:?} {how:?}");
                assert!(same(sqrt::<P, F>(x), x.sqrt_in::<P>()), "root {x:?} {how:?}");
            });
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
