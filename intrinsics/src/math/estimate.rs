//! What an algorithm returns, and how that is rounded.
//!
//! An algorithm knows neither the policy nor the format of its result. For an f32 result it runs
//! in f64, and again in double-double if its error bound straddles a rounding boundary; with several
//! arguments, the last tier may follow. For an f64 result it runs in double-double. Where no tier
//! follows that, a directed mode first moves it outward by the bound.

use super::fused::with_fma;
use super::ladder::Ladder;
use super::long::Final;
use super::shortcut::Shortcut;
use super::wide::{Double, Wide, two_to};
use crate::Real;
use crate::format::Format;
use crate::ops;
use crate::policy::{Policy, Rd, Rn, Rounding, Ru};
use crate::soft::Unpacked;

gpu_math_protocol::anchor!(ESTIMATE);

/// A result within [`error`](Self::error) * 2^`scale` of `value` * 2^`scale`.
#[derive(Clone, Copy)]
pub struct Estimate<W> {
    /// The result before it is scaled.
    pub value: W,
    /// `None` stands for the usual relative error, which has a cheaper rounding test.
    error: Option<f64>,
    /// Kept apart, so that the value neither overflows nor underflows.
    pub scale: i32,
}

impl<W: Wide> Estimate<W> {
    /// A result with the usual relative error.
    #[inline]
    pub fn near(value: W) -> Self {
        Self { value, error: None, scale: 0 }
    }

    /// A result with its own absolute error.
    #[inline]
    pub fn within(value: W, error: f64) -> Self {
        Self { value, error: Some(error), scale: 0 }
    }

    /// The absolute error. If it is zero, the value rounds as the true result does.
    #[inline]
    pub fn error(self) -> f64 {
        self.error.unwrap_or(self.value.hi().abs() * W::ERROR)
    }

    /// A sum that may have cancelled, whose error is that of a term of the given `size`.
    #[inline]
    pub fn difference(value: W, size: f64) -> Self {
        Self::within(value, size.abs().max(value.hi().abs()) * W::ERROR)
    }

    /// A result that is `x` itself, which may be infinite or NaN.
    #[inline]
    pub fn exact(x: f64) -> Self {
        Self::within(x.into(), 0.0)
    }

    /// NaN.
    #[inline]
    pub fn undefined() -> Self {
        Self::exact(f64::NAN)
    }

    /// A result just off the nonzero float `x`, in the direction of the sign of `side`.
    #[inline]
    pub fn beside(x: f64, side: f64) -> Self {
        Self::within(W::beside(x, side), 0.0)
    }

    /// The result of an odd function that is `x` plus a negligible term with the sign of `side`.
    #[inline]
    pub fn nearly_identity(x: f64, side: f64) -> Self {
        if x == 0.0 { Self::exact(x) } else { Self::beside(x, side) }
    }

    /// The result of a function that is 1 plus a negligible term with the sign of `term`.
    #[inline]
    pub fn nearly_one(term: f64) -> Self {
        if term == 0.0 { Self::exact(1.0) } else { Self::beside(1.0, term) }
    }

    /// A positive result beyond the range of every format, at `x`; infinity if `x` is infinite.
    #[inline]
    pub fn overflow(x: f64) -> Self {
        if x.is_finite() { Self::exact(1.0).scaled(2000) } else { Self::exact(x.abs()) }
    }

    /// A positive result below the range of every format, at `x`; zero if `x` is infinite.
    #[inline]
    pub fn underflow(x: f64) -> Self {
        if x.is_finite() { Self::exact(1.0).scaled(-2000) } else { Self::exact(1.0 / x.abs()) }
    }

    /// Multiplies by 2^`exponent`.
    #[inline]
    pub fn scaled(self, exponent: i32) -> Self {
        Self { scale: self.scale + exponent, ..self }
    }

    /// Changes the sign if `negate`.
    #[inline]
    pub fn negated_if(self, negate: bool) -> Self {
        Self { value: self.value.negated_if(negate), ..self }
    }
}

/// A function that is generic over [`Wide`], as a type. Unlike a function value, it is sure to be
/// inlined into code that is compiled for an fma.
pub trait Algorithm<A> {
    /// Evaluates it in the precision `W`.
    fn at<W: Wide>(arguments: A) -> Estimate<W>;

    /// The f32 result's stand-in where plain f64 cannot tell. This one has no rounding test: it is
    /// for functions that a sweep of every input proves, or that compare in integers.
    #[cold]
    #[inline(never)]
    fn final_stand_in(arguments: A) -> f64 {
        with_fma!(Self::at::<Double>(arguments)).to_odd()
    }
}

/// Calls `$round` with the `$algorithm` that takes a `$type`.
macro_rules! rounded {
    ($round:ident::<$($known:ty),+>, $($algorithm:ident)::+, $arguments:expr => $(for[$($generic:tt)+])? ($($type:ty),+)) => {{
        use $crate::math::estimate::{Algorithm, Estimate, $round};
        struct This;
        #[allow(unused_parens)]
        impl<$($($generic)+)?> Algorithm<($($type),+)> for This {
            #[inline(always)]
            fn at<W: $crate::math::wide::Wide>(arguments: ($($type),+)) -> Estimate<W> {
                $($algorithm)::+(arguments)
            }
        }
        $round::<$($known),+, This, _>($arguments)
    }};
}

pub(super) use rounded;

#[inline(always)]
pub fn round<P: Policy, F: Real, G: Algorithm<A>, A: Copy>(arguments: A) -> F {
    if const { is_single::<F>() } {
        convert(ops::narrow::<P>(stand_in::<G, A>(arguments)))
    } else {
        convert(final_estimate::<G, A>(arguments).round_within_one_ulp::<P::WithoutFtz>())
    }
}

/// Rounds to f64. Where double-double leaves the result in doubt, `refine` gives a closer estimate.
#[inline(always)]
pub fn round_refined<P: Policy, G: Algorithm<A>, A: Copy>(
    arguments: A,
    refine: impl FnOnce(A) -> Estimate<Double>,
) -> f64 {
    let settled = final_estimate::<G, A>(arguments).settled::<P::WithoutFtz>();
    settled.unwrap_or_else(|| refine(arguments).round_within_one_ulp::<P::WithoutFtz>())
}

/// Converts between two names of one type.
#[inline(always)]
pub fn convert<A: Real, B: Real>(x: A) -> B {
    B::decode(x.encode())
}

pub const fn is_single<F: Real>() -> bool {
    F::FORMAT.precision == Format::F32.precision
}

/// An f64 that rounds to the same f32 as the true result, under every policy.
#[cold]
#[inline(never)]
fn stand_in<G: Algorithm<A>, A: Copy>(arguments: A) -> f64 {
    stand_in_inline::<G, A>(arguments)
}

/// Arguments that hold f32.
pub trait Narrow: Copy {
    /// The same with f64.
    type Wide: Copy;

    fn widen(self) -> Self::Wide;
}

impl Narrow for f32 {
    type Wide = f64;

    #[inline(always)]
    fn widen(self) -> f64 {
        self.into()
    }
}

impl Narrow for (f32, f32) {
    type Wide = (f64, f64);

    #[inline(always)]
    fn widen(self) -> (f64, f64) {
        (self.0.into(), self.1.into())
    }
}

/// [`round`] to f32. The arguments are widened inside the call, or else the caller would keep the
/// first tier's wide copies for it, in twice the registers.
#[inline(always)]
pub fn round_narrow<P: Policy, G: Algorithm<N::Wide>, N: Narrow>(arguments: N) -> f32 {
    #[cold]
    #[inline(never)]
    fn stand_in<G: Algorithm<N::Wide>, N: Narrow>(arguments: N) -> f64 {
        stand_in_inline::<G, _>(arguments.widen())
    }

    ops::narrow::<P>(stand_in::<G, N>(arguments))
}

#[inline(always)]
fn stand_in_inline<G: Algorithm<A>, A: Copy>(arguments: A) -> f64 {
    with_fma!(match G::at::<f64>(arguments).settled() {
        Some(result) => result,
        None => G::final_stand_in(arguments),
    })
}

/// Rounds to f32 where double-double is not known to settle every case, so that a directed
/// result is still on the named side.
#[cold]
#[inline(never)]
pub fn round_faithfully<P: Policy, G: Algorithm<A>, A: Copy>(arguments: A) -> f32 {
    match G::at::<f64>(arguments).settled() {
        Some(result) => ops::narrow::<P>(result),
        None => f32::from_bits(round_outward::<P, f32>(final_estimate::<G, A>(arguments)) as u32),
    }
}

impl Estimate<f64> {
    /// The value, if no f32 rounding boundary lies within its error.
    #[inline(always)]
    fn settled(self) -> Option<f64> {
        // Every f32, and every midpoint of two, is an f64 whose low 28 bits are zero.
        const ULPS: u32 = (f64::ERROR * two_to(53)) as u32;
        let size = self.value.abs();
        let is_settled = match self.error {
            None => (self.value.to_bits() as u32).wrapping_add(ULPS) % (1 << 28) > 2 * ULPS,
            Some(error) => ((size - error).to_bits() ^ (size + error).to_bits()) >> 28 == 0,
        };
        is_settled.then_some(scale_for_single(self.value, self.scale))
    }
}

/// The final stand-in where no sweep can prove the f32 results, as with several arguments. It tests
/// the double-double estimate too, and leaves a doubtful one to the last tier.
#[cold]
#[inline(never)]
pub fn tested_stand_in<G: Ladder<A>, A: Copy>(arguments: A) -> f64 {
    let estimate = G::second(arguments);
    let (Double { hi, lo }, error) = (estimate.value, estimate.error());
    // The error is far below an ulp of `hi`, so no other boundary is within reach.
    if error > 0.0 && lo.abs() <= error && hi.to_bits().trailing_zeros() >= 28 {
        return G::last(arguments).to_odd();
    }
    estimate.to_odd()
}

impl Final {
    /// Rounds to odd, as [`Estimate::to_odd`] does.
    #[inline]
    fn to_odd(self) -> f64 {
        let size = (self.limbs[3] >> 11 | 1) as f64;
        scale_for_single(size.negated_if(self.negative), self.exponent + 256 - 53)
    }
}

impl Estimate<Double> {
    /// Rounds to odd, which keeps an inexact result off every f32 rounding boundary.
    #[inline]
    pub fn to_odd(self) -> f64 {
        let Double { hi, lo } = self.value;
        let is_settled = lo == 0.0 || hi.to_bits() & 1 == 1;
        scale_for_single(if is_settled { hi } else { f64::beside(hi, lo) }, self.scale)
    }
}

#[inline]
fn scale_for_single(value: f64, scale: i32) -> f64 {
    value * two_to(scale.clamp(-600, 600))
}

/// One copy of the algorithm serves every policy.
#[inline(never)]
fn final_estimate<G: Algorithm<A>, A>(arguments: A) -> Estimate<Double> {
    with_fma!(G::at(arguments))
}

#[inline(never)]
fn round_outward<P: Policy, F: Real>(estimate: Estimate<Double>) -> u64 {
    let error = estimate.error();
    let outward = match P::ROUNDING {
        Rounding::Nearest => 0.0,
        Rounding::TowardZero => -error.copysign(estimate.value.hi),
        Rounding::Up => error,
        Rounding::Down => -error,
    };
    estimate.round_moved::<P>(outward, F::FORMAT)
}

impl Estimate<Shortcut> {
    /// The estimate, if an early exit gave it.
    #[inline(always)]
    pub fn known(self) -> Option<Estimate<Double>> {
        Some(Estimate { value: self.value.0?, error: self.error, scale: self.scale })
    }
}

impl Estimate<Double> {
    /// The f64 result. A directed mode rounds the end of the error's range that it names.
    #[inline(never)]
    fn round_within_one_ulp<P: Policy>(self) -> f64 {
        self.settled::<P>().unwrap_or_else(|| f64::from_bits(round_outward::<P, f64>(self)))
    }

    /// The f64 result, if every number within the error rounds alike.
    #[inline]
    pub fn settled<P: Policy>(self) -> Option<f64> {
        self.settled_in_floats::<P>().or_else(|| self.settled_in_integers::<P>())
    }

    /// The same with no call, but it declines some results near the least normal number.
    #[inline(always)]
    pub(super) fn settled_in_floats<P: Policy>(self) -> Option<f64> {
        let (Double { hi, lo }, error) = (self.value, self.error());
        if lo == 0.0 && error == 0.0 && self.scale == 0 {
            return Some(hi);
        }
        let field = |x: f64| (x.to_bits() >> 52) as i32 & 0x7ff;
        // In the two lowest binades, the infinitesimal `lo` of `beside` would be half an ulp or more.
        let is_normal = |field| (3..0x7fe).contains(&field);
        if !is_normal(field(hi)) {
            return None;
        }
        // Far out of range, any product that is as far out rounds the same way.
        let square = |x: f64| Some(ops::mul::<P, f64>(x.copysign(hi), x));
        match field(hi) + self.scale {
            ..-60 => return square(f64::MIN_POSITIVE),
            0x800.. => return square(f64::MAX),
            ..=0 if error > 0.0 && field(hi) < 1900 => return self.settled_subnormal::<P>(),
            field if !is_normal(field) => return None,
            _ => {}
        }
        let end = |error| ops::add::<P, f64>(hi, lo + error).to_bits();
        let scaled = end(error).wrapping_add_signed(i64::from(self.scale) << 52);
        (end(error) == end(-error)).then_some(f64::from_bits(scaled))
    }

    /// [`Self::settled_in_floats`] rounding down and up.
    #[inline(always)]
    pub(super) fn enclosed_in_floats(self) -> Option<(f64, f64)> {
        self.settled_in_floats::<Rd>().zip(self.settled_in_floats::<Ru>())
    }

    /// The sum of a subnormal and the least normal number has the same last place, so it rounds alike.
    #[inline(always)]
    fn settled_subnormal<P: Policy>(self) -> Option<f64> {
        let least = two_to(f64::MIN_EXP - 1 - self.scale);
        let Double { hi, lo } = Double::sum(least.copysign(self.value.hi), self.value.hi);
        let error = self.error() + least * two_to(-103);
        let end = |error| ops::add::<P, f64>(hi, lo + self.value.lo + error).to_bits();
        let result = f64::from_bits(end(error).wrapping_sub(least.to_bits()));
        (end(error) == end(-error)).then_some(result)
    }

    #[inline(never)]
    fn settled_in_integers<P: Policy>(self) -> Option<f64> {
        let end = |error| self.round_moved::<P>(error, Format::F64);
        let (result, error) = (end(self.error()), self.error());
        (error == 0.0 || result == end(-error)).then_some(f64::from_bits(result))
    }

    /// Adds `distance` to the value, and rounds it.
    #[inline(never)]
    fn round_moved<P: Policy>(self, distance: f64, format: Format) -> u64 {
        let Self { mut value, scale, .. } = self;
        if distance.abs() > 0.0 {
            value = Double::sum(value.hi, value.lo + distance);
        }
        let mut result = Unpacked::decode::<Rn>(Format::F64, value.hi.to_bits());
        // `hi` is already the nearest, so only the side that `lo` points to matters.
        let side = match value.lo {
            0.0 => 0,
            lo if lo.is_sign_negative() == result.negative => 1,
            _ => -1,
        };
        result.significand = (result.significand << 3).saturating_add_signed(side);
        result.exponent += scale - 3;
        result.round::<P>(format)
    }
}
