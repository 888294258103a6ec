//! Functions that need no approximation: each is exact, or one rounded operation.

use super::wide::{Double, split};
use crate::Real;
use crate::ops;
use crate::policy::{Policy, Rn, Rz};
use crate::soft::Unpacked;

#[inline]
pub fn nan<F: Real>() -> F {
    F::decode(F::FORMAT.nan())
}

#[inline]
pub fn is_nan<F: Real>(x: F) -> bool {
    x.partial_cmp(&x).is_none()
}

#[inline]
pub fn is_finite<F: Real>(x: F) -> bool {
    x.unsigned() < F::decode(F::FORMAT.infinity())
}

#[inline]
pub fn copysign<F: Real>(magnitude: F, sign: F) -> F {
    F::decode(magnitude.unsigned().encode() | sign.encode() & F::FORMAT.sign_bit())
}

/// Rounds to an integer in the direction of `R`, flushing if `P` does.
#[inline]
pub fn integral<P: Policy, R: Policy, F: Real>(x: F) -> F {
    ops::integral::<P::WithRounding<R>, F>(x)
}

/// Rounds to the nearest integer, ties away from zero.
#[inline]
pub fn round<F: Real>(x: F) -> F {
    ops::integral::<Rz, F>(ops::add::<Rz, F>(x, copysign(F::exactly(0.5), x)))
}

/// `x` minus its integer part.
#[inline]
pub fn fract<P: Policy, F: Real>(x: F) -> F {
    ops::sub::<P::WithRounding<Rn>, F>(x, integral::<P, Rz, F>(x))
}

#[inline]
pub fn fdim<P: Policy, F: Real>(x: F, y: F) -> F {
    if ops::flush::<P, F>(x) <= ops::flush::<P, F>(y) {
        F::default()
    } else {
        ops::sub::<P, F>(x, y)
    }
}

#[inline]
pub fn midpoint<P: Policy, F: Real>(a: F, b: F) -> F {
    let half = F::exactly(0.5);
    let huge = F::power_of_two(F::FORMAT.max_exponent() - 1);
    if a.unsigned() < huge && b.unsigned() < huge {
        // Halving is inexact only where the sum is too small to be.
        return ops::mul::<P, F>(ops::add::<P, F>(a, b), half);
    }
    // Beside a huge number only the sign of a small one matters, and halving might lose that.
    let halve = |x: F| if x.unsigned() < half { x } else { x * half };
    ops::add::<P, F>(halve(a), halve(b))
}

#[inline]
pub fn ldexp<P: Policy, F: Real>(x: F, exponent: i32) -> F {
    if (F::FORMAT.min_exponent()..=F::FORMAT.max_exponent()).contains(&exponent) {
        return ops::mul::<P, F>(x, F::power_of_two(exponent));
    }
    let mut result = Unpacked::decode::<P>(F::FORMAT, x.encode());
    result.exponent += exponent.clamp(-4096, 4096);
    F::decode(result.round::<P>(F::FORMAT))
}

/// `m` and `e` such that `x` = `m` * 2^`e` and 0.5 <= |`m`| < 1, or else `x` and 0.
#[inline]
pub fn frexp<P: Policy, F: Real>(x: F) -> (F, i32) {
    let x = ops::flush::<P, F>(x);
    if x == F::default() || !is_finite(x) {
        return (x, 0);
    }
    let (significand, exponent) = split::<Double>(x.widened());
    (F::exactly(0.5 * significand), exponent + 1)
}

#[inline]
pub fn ilogb<P: Policy, F: Real>(x: F) -> i32 {
    match frexp::<P, F>(x) {
        (m, _) if m == F::default() || is_nan(m) => i32::MIN,
        (m, _) if !is_finite(m) => i32::MAX,
        (_, exponent) => exponent - 1,
    }
}
