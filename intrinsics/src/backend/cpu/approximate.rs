//! Stand-ins for the GPU's approximate instructions. They keep NVIDIA's error bounds and special
//! cases, but not its bits.

use super::{flush, narrow, widen};
use crate::backend::Arithmetic;
use crate::policy::{Ftz, Policy, Rn};
use crate::real::Encoding;

/// Evaluates `function` on an operand and a result that `P` may flush.
#[inline]
fn flushing<P: Policy>(function: impl FnOnce(f32) -> f32, x: f32) -> f32 {
    flush::<P, f32>(function(flush::<P, f32>(x)))
}

#[inline]
#[expect(clippy::extra_unused_type_parameters, reason = "both backends have one signature")]
pub fn sin<P: Policy>(x: f32) -> f32 {
    // The hardware flushes the operand under every policy.
    flushing::<Ftz<Rn>>(libm::sinf, x)
}

#[inline]
pub fn cos<P: Policy>(x: f32) -> f32 {
    flushing::<P>(libm::cosf, x)
}

#[inline]
pub fn exp2<P: Policy>(x: f32) -> f32 {
    flushing::<P>(libm::exp2f, x)
}

#[inline]
pub fn log2<P: Policy>(x: f32) -> f32 {
    flushing::<P>(libm::log2f, x)
}

#[inline]
pub fn sqrt<P: Policy>(x: f32) -> f32 {
    flushing::<P>(f32::sqrt_in::<Rn>, x)
}

#[inline]
pub fn recip<P: Policy>(x: f32) -> f32 {
    flushing::<P>(f32::recip, x)
}

#[inline]
pub fn div<P: Policy>(x: f32, y: f32) -> f32 {
    // The hardware multiplies by a reciprocal, which it flushes.
    if y.abs() > f32::power_of_two(126) {
        return x * 0f32.copysign(y);
    }
    div_full::<P>(x, y)
}

#[inline]
pub fn div_full<P: Policy>(x: f32, y: f32) -> f32 {
    narrow::<P::WithRounding<Rn>>(widen::<P>(x) / widen::<P>(y))
}

/// An estimate of 1 / sqrt(x) within 2^-22, for a normal `x`.
#[inline]
pub fn rsqrt_seed(x: f32) -> f32 {
    1.0 / flush::<Ftz<Rn>, f32>(x).sqrt_in::<Rn>()
}
