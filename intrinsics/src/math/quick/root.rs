//! Roots, by one Newton step from a hardware seed, with an exact residual.

use super::{fma, two_to};
use crate::backend::approximate;
use crate::ops;
use crate::policy::Policy;

/// With e = 1 - x y^2, the root is y + y e / 2 + 3 y e^2 / 8, and the last term is in the margin.
/// An `x` that is not positive and normal makes e a NaN.
#[inline(always)]
pub fn rsqrt<P: Policy>(x: f32) -> Option<f32> {
    const MARGIN: f32 = two_to(-41);
    let y = approximate::rsqrt_seed(x);
    let root = x * y;
    let e = fma(-fma(x, y, -root), y, fma(-root, y, 1.0));
    let below = ops::fma::<P::WithoutFtz, f32>(0.5 * y, e - MARGIN, y);
    let above = ops::fma::<P::WithoutFtz, f32>(0.5 * y, e + MARGIN, y);
    (below == above).then_some(below)
}
