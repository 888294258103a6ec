//! The math library, under CUDA's names.

use crate::ops;
use crate::policy::Policy;
use crate::real::Encoding;

/// `1 / sqrt(x)`.
#[inline]
pub fn rsqrtf<P: Policy>(x: f32) -> f32 {
    ops::narrow::<P>(1.0 / ops::sqrt::<crate::policy::Rn, f64>(ops::flush::<P, f32>(x).widened()))
}
