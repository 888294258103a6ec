//! Functions that need no approximation: each is exact, or one rounded operation.

use super::estimate::{convert, is_single};
use super::wide::{Double, split};
use crate::Real;
use crate::ops;
use crate::policy::{Policy, Rn, Rz, flushes};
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
pub fn is_infinite<F: Real>(x: F) -> bool {
    x.unsigned() == F::decode(F::FORMAT.infinity())
}

/// 1 with the sign of `x`, or NaN.
#[inline]
pub fn signum<F: Real>(x: F) -> F {
    if is_nan(x) { x } else { copysign(F::exactly(1.0), x) }
}

/// `x` clamped to [+0, 1], or 0 for NaN.
#[inline]
pub fn saturate<P: Policy, F: Real>(x: F) -> F {
    ops::min::<P, F>(ops::max::<P, F>(x, F::default()), F::exactly(1.0))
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

#[inline]
pub fn fract<P: Policy, F: Real>(x: F) -> F {
    ops::sub::<P::WithRounding<Rn>, F>(x, integral::<P, Rz, F>(x))
}

#[inline]
pub fn modf<P: Policy, F: Real>(x: F) -> (F, F) {
    let fraction = if is_infinite(x) { F::default() } else { fract::<P, F>(x) };
    (copysign(fraction, x), integral::<P, Rz, F>(x))
}

/// Converts a whole number as CUDA does: it saturates, and NaN gives `i64::MIN`.
#[inline]
pub fn to_integer<F: Real>(x: F) -> i64 {
    match () {
        _ if is_nan(x) => i64::MIN,
        _ if const { is_single::<F>() } => convert::<F, f32>(x) as i64,
        _ => x.widened() as i64,
    }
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

#[inline]
pub fn logb<P: Policy, F: Real>(x: F) -> F {
    match ilogb::<P, F>(x) {
        _ if !is_finite(x) => x.unsigned(),
        i32::MIN => F::exactly(f64::NEG_INFINITY),
        exponent => F::exactly(exponent.into()),
    }
}

#[inline]
pub fn nextafter<P: Policy, F: Real>(x: F, y: F) -> F {
    let (x, y, zero) = (ops::flush::<P, F>(x), ops::flush::<P, F>(y), F::default());
    let least =
        if flushes::<P, F>() { F::power_of_two(F::FORMAT.min_exponent()) } else { F::decode(1) };
    match x.partial_cmp(&y) {
        None => nan(),
        Some(side) if side.is_eq() => y,
        _ if x == zero => copysign(least, y),
        // The encodings of one sign are in the order of their magnitudes.
        _ if (x < y) == (x > zero) => F::decode(x.encode() + 1),
        _ => ops::flush::<P, F>(F::decode(x.encode() - 1)),
    }
}
