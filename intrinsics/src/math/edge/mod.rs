//! The f32 results that need no series: at special values, at tiny arguments, where a function has
//! levelled off or left the range of f32, and where it is exact at whole numbers.
//!
//! Real data is full of these, and a whole warp waits for each. So they take a few f32 instructions,
//! with no call. Each function takes arguments that the policy has flushed, and last the
//! f32 that is nearest to the first tier's approximation, or NaN.

#![allow(clippy::extra_unused_type_parameters, reason = "every function takes a policy")]

mod elementary;
mod norm;
mod pow;
mod special;
#[cfg(test)]
mod tests;

use core::hint::select_unpredictable as select;

pub use elementary::*;
pub use norm::{hypot, norm, rnorm};
pub use pow::pow;
pub use special::*;

use super::quick::two_to;
use super::single::FirstTier;
use crate::ops;
use crate::policy::{Policy, Rn, Rounding};

const INFINITY: f32 = f32::INFINITY;
const NAN: f32 = f32::NAN;

/// A relative change that reaches no rounding boundary from a float.
const NUDGE: f32 = two_to(-30);

/// Below this, x^2 / 2 is less than half an ulp of a number under 1.
const TINY: f32 = two_to(-12);

/// A result, if one of its cases applies.
#[derive(Clone, Copy)]
pub struct Edge {
    result: f32,
    is_known: bool,
}

impl Edge {
    #[inline(always)]
    const fn at(condition: bool, result: f32) -> Self {
        Self { result, is_known: condition }
    }

    /// A short approximation. It belongs in a branch, so that the other cases do not pay for it.
    #[inline(always)]
    fn by<P: Policy>(guess: impl FirstTier) -> Self {
        core::hint::cold_path();
        let (result, is_sure) = guess.attempt::<P>();
        Self::at(is_sure, result)
    }

    /// Adds a case, which wins over the earlier ones.
    #[inline(always)]
    fn but(self, condition: bool, result: f32) -> Self {
        Self { result: select(condition, result, self.result), is_known: self.is_known | condition }
    }

    /// A result, and whether it applies.
    #[inline(always)]
    pub fn attempt(self) -> (f32, bool) {
        (self.result, self.is_known)
    }

    #[inline(always)]
    pub fn known(self) -> Option<f32> {
        let (result, is_known) = self.attempt();
        is_known.then_some(result)
    }
}

/// Whether `x` is NaN or at least `limit`.
#[inline(always)]
#[expect(clippy::neg_cmp_op_on_partial_ord, reason = "this is one instruction")]
fn reaches(x: f32, limit: f32) -> bool {
    !(x < limit)
}

/// Whether `x` is a whole number or infinite.
#[inline(always)]
fn is_whole(x: f32) -> bool {
    ops::integral::<Rn, f32>(x) == x
}

#[inline(always)]
const fn is_nearest<P: Policy>() -> bool {
    matches!(P::ROUNDING, Rounding::Nearest)
}

/// `x` plus a negligible amount with the sign of `side`, which is at most as large as `x`. A zero stays.
#[inline(always)]
fn beside<P: Policy>(x: f32, side: f32) -> f32 {
    if const { is_nearest::<P>() } { x } else { ops::fma::<P, f32>(side, NUDGE, x).copysign(x) }
}

/// `base`, which is about 1, plus a negligible amount with the sign of `side`, which is at most 1.
#[inline(always)]
fn near<P: Policy>(base: f32, side: f32) -> f32 {
    if const { is_nearest::<P>() } { base } else { ops::fma::<P, f32>(side, NUDGE, base) }
}

/// A function that is negligibly far from its `limit` at `x`, on the `side`, and reaches it at infinity.
#[inline(always)]
fn approaching<P: Policy>(limit: f32, side: f32, x: f32) -> f32 {
    near::<P>(limit, select(x.abs() == INFINITY, 0.0, side))
}

/// A result beyond the range of f32, with the sign of `x`, which is at least 2 in size. An infinity
/// and a NaN stay.
#[inline(always)]
fn overflow<P: Policy>(x: f32) -> f32 {
    ops::mul::<P, f32>(x, two_to(127))
}

/// A positive result below the range of f32 at `x`, or zero if `x` is infinite.
#[inline(always)]
fn underflow<P: Policy>(x: f32) -> f32 {
    let is_least = const { matches!(P::ROUNDING, Rounding::Up) && !P::FTZ } & (x.abs() < INFINITY);
    f32::from_bits(is_least.into())
}
