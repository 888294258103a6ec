//! Correct rounding to f64: the result comes from the first of three tiers that is sure of it.
//!
//! | tier | module | relative error | takes |
//! |---|---|---|---|
//! | first | `head_tail` | about 2^-68 | the usual arguments, inline |
//! | second | each function's own, in [`Double`] | [`Wide::ERROR`] | special values, exact results, and what the first declines |
//! | last | `long` | see [`Final`] | what is too near a rounding boundary for the second |

use super::estimate::{Algorithm, Estimate};
use super::fused::{HAS_FMA, with_fma};
use super::head_tail::Guess;
use super::long::Final;
use super::wide::Double;
use crate::format::Format;
use crate::policy::Policy;

/// The tiers of a function of the arguments `A`, as a type. [`Algorithm`] is the second.
pub trait Ladder<A>: Algorithm<A> {
    /// The first tier.
    fn first(arguments: A) -> Guess;

    /// Another attempt of the first tier, for a range that would slow the usual one.
    #[inline(always)]
    fn retry(_: A) -> Guess {
        Guess::NONE
    }

    /// The second tier. One copy serves every policy.
    #[inline(never)]
    fn second(arguments: A) -> Estimate<Double> {
        with_fma!(Self::at(arguments))
    }

    /// The last tier, for any arguments at which the second has an error above zero.
    fn last(arguments: A) -> Final;
}

#[inline(always)]
pub fn round<P: Policy, G: Ladder<A>, A: Copy>(arguments: A) -> f64 {
    with_fma!({
        if const { HAS_FMA }
            && let Some(result) = G::first(arguments).round::<P>()
        {
            return result;
        }
        round_slowly::<P::WithoutFtz, G, A>(arguments)
    })
}

#[cold]
#[inline(never)]
fn round_slowly<P: Policy, G: Ladder<A>, A: Copy>(arguments: A) -> f64 {
    if const { HAS_FMA }
        && let Some(result) = with_fma!(G::retry(arguments).round::<P>())
    {
        return result;
    }
    G::second(arguments)
        .settled::<P>()
        .unwrap_or_else(|| f64::from_bits(G::last(arguments).unpacked().round::<P>(Format::F64)))
}

/// A type for each correctly rounded function, under CUDA's name.
#[allow(non_camel_case_types)]
pub mod functions {
    use super::*;
    use crate::math::wide::Wide;
    use crate::math::{self, head_tail, long};

    macro_rules! ladders {
        ($($name:ident: $arguments:ty = $($second:ident)::+ $(, then $retry:ident)?;)*) => {$(
            pub struct $name;

            impl Algorithm<$arguments> for $name {
                #[inline(always)]
                fn at<W: Wide>(arguments: $arguments) -> Estimate<W> {
                    math::$($second)::+(arguments)
                }
            }

            impl Ladder<$arguments> for $name {
                #[inline(always)]
                fn first(arguments: $arguments) -> Guess {
                    head_tail::$name(arguments)
                }

                $(#[inline(always)]
                fn retry(arguments: $arguments) -> Guess {
                    head_tail::$retry(arguments)
                })?

                #[inline]
                fn last(arguments: $arguments) -> Final {
                    long::$name(arguments)
                }
            }
        )*};
    }

    ladders! {
        sin: f64 = trig::sin, then far_sin;
        cos: f64 = trig::cos, then far_cos;
        tan: f64 = trig::tan, then far_tan;
        sinpi: f64 = trig::sinpi;
        cospi: f64 = trig::cospi;
        to_degrees: f64 = trig::to_degrees;
        to_radians: f64 = trig::to_radians;
        asin: f64 = inverse_trig::asin;
        acos: f64 = inverse_trig::acos;
        atan: f64 = inverse_trig::atan;
        atan2: (f64, f64) = inverse_trig::atan2;
        exp: f64 = exp::exp;
        exp2: f64 = exp::exp2;
        exp10: f64 = exp::exp10;
        expm1: f64 = exp::exp_m1;
        sinh: f64 = exp::sinh;
        cosh: f64 = exp::cosh;
        tanh: f64 = exp::tanh;
        log: f64 = log::ln;
        log2: f64 = log::log2;
        log10: f64 = log::log10;
        log1p: f64 = log::ln_1p;
        log_base: (f64, f64) = log::log;
        asinh: f64 = log::asinh, then far_asinh;
        acosh: f64 = log::acosh, then far_acosh;
        atanh: f64 = log::atanh, then small_atanh;
        pow: (f64, f64) = pow::pow, then negative_pow;
        rsqrt: f64 = root::rsqrt;
        cbrt: f64 = root::cbrt;
        hypot: (f64, f64) = norm::hypot;
        erf: f64 = erf::erf;
        erfc: f64 = erf::erfc;
        tgamma: f64 = gamma::tgamma, then negative_tgamma;
        lgamma: f64 = gamma::lgamma, then negative_lgamma;
    }
}
