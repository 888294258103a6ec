//! Correct rounding to f64: the result comes from the first of three tiers that is sure of it.
//!
//! | tier | module | relative error | takes |
//! |---|---|---|---|
//! | first | `head_tail` | about 2^-68 | the usual arguments, inline |
//! | second | each function's own, in [`Double`] | [`Wide::ERROR`] | special values, exact results, and what the first declines |
//! | last | `long` | see [`Final`] | what is too near a rounding boundary for the second |

use core::hint::cold_path;

use super::estimate::{Algorithm, Estimate};
use super::fused::{HAS_FMA, with_fma};
use super::head_tail::Guess;
use super::long::Final;
use super::shortcut::Shortcut;
use super::wide::Double;
use crate::format::Format;
use crate::policy::{Policy, Rd, Ru};

gpu_math_protocol::anchor!(LADDER);

/// The tiers of a function of the arguments `A`, as a type. [`Algorithm`] is the second.
pub trait Ladder<A>: Algorithm<A> {
    /// The first tier.
    fn first(arguments: A) -> Guess;

    /// Another attempt of the first tier, for a range that would slow the usual one.
    #[inline(always)]
    fn retry(_: A) -> Guess {
        Guess::NONE
    }

    /// What the second tier gives, if it takes an early exit.
    #[inline(always)]
    fn shortcut(arguments: A) -> Option<Estimate<Double>> {
        Self::at::<Shortcut>(arguments).known()
    }

    /// The second tier. One copy serves every policy.
    #[inline(never)]
    fn second(arguments: A) -> Estimate<Double> {
        with_fma!(Self::at(arguments))
    }

    /// The last tier, for any arguments at which the second has an error above zero.
    fn last(arguments: A) -> Final;
}

#[cfg(not(gpu_math_cpu_build))]
#[inline(always)]
pub fn round<P: Policy, G: Ladder<A>, A: Copy>(arguments: A) -> f64 {
    with_fma!(round_inline::<P, G, A>(arguments))
}

#[cfg(gpu_math_cpu_build)]
#[inline(always)]
pub fn round<P: Policy, G: Ladder<A>, A: super::lanes::Operands<f64>>(arguments: A) -> f64 {
    #[inline(always)]
    fn attempt(result: Option<f64>) -> (f64, bool) {
        (result.unwrap_or_default(), result.is_some())
    }

    super::lanes::call!((arguments) =>
        attempt(G::first(arguments).round::<P>()),
        attempt(G::shortcut(arguments).and_then(Estimate::settled_in_floats::<P::WithoutFtz>)),
        round_unusual::<P::WithoutFtz, G, A>(arguments)
    )
}

/// Two functions of one argument. Inlined together, their first tiers share what they have in common.
#[inline(always)]
pub fn round_both<P: Policy, G: Ladder<f64>, H: Ladder<f64>>(x: f64) -> (f64, f64) {
    with_fma!((round_inline::<P, G, f64>(x), round_inline::<P, H, f64>(x)))
}

#[inline(always)]
fn round_inline<P: Policy, G: Ladder<A>, A: Copy>(arguments: A) -> f64 {
    if const { HAS_FMA }
        && let Some(result) = G::first(arguments).round::<P>()
    {
        return result;
    }
    cold_path();
    round_unusual::<P::WithoutFtz, G, A>(arguments)
}

/// On a GPU, a `#[cold]` function saves registers on entry. This one needs few, and so is not marked.
#[inline(never)]
fn round_unusual<P: Policy, G: Ladder<A>, A: Copy>(arguments: A) -> f64 {
    if let Some(result) = G::shortcut(arguments).and_then(Estimate::settled_in_floats::<P>) {
        return result;
    }
    if const { HAS_FMA }
        && let Some(result) = with_fma!(G::retry(arguments).round::<P>())
    {
        return result;
    }
    round_slowly::<P, G, A>(arguments)
}

#[cold]
#[inline(never)]
fn round_slowly<P: Policy, G: Ladder<A>, A: Copy>(arguments: A) -> f64 {
    round_from_second::<P, G, A>(G::second(arguments), arguments)
}

#[inline(always)]
fn round_from_second<P: Policy, G: Ladder<A>, A>(second: Estimate<Double>, arguments: A) -> f64 {
    let last = || f64::from_bits(G::last(arguments).unpacked().round::<P>(Format::F64));
    second.settled::<P>().unwrap_or_else(last)
}

/// The result rounded down and rounded up, from one evaluation.
#[inline(always)]
pub fn enclose<G: Ladder<A>, A: Copy>(arguments: A) -> (f64, f64) {
    with_fma!({
        if const { HAS_FMA }
            && let Some(ends) = G::first(arguments).enclose()
        {
            return ends;
        }
        cold_path();
        enclose_unusual::<G, A>(arguments)
    })
}

/// As [`round_unusual`].
#[inline(never)]
fn enclose_unusual<G: Ladder<A>, A: Copy>(arguments: A) -> (f64, f64) {
    if let Some(ends) = G::shortcut(arguments).and_then(Estimate::enclosed_in_floats) {
        return ends;
    }
    if const { HAS_FMA }
        && let Some(ends) = with_fma!(G::retry(arguments).enclose())
    {
        return ends;
    }
    enclose_slowly::<G, A>(arguments)
}

#[cold]
#[inline(never)]
fn enclose_slowly<G: Ladder<A>, A: Copy>(arguments: A) -> (f64, f64) {
    let second = G::second(arguments);
    let below = round_from_second::<Rd, G, A>(second, arguments);
    (below, round_from_second::<Ru, G, A>(second, arguments))
}

/// A type for each function of the list that has tiers, under its name there.
#[allow(non_camel_case_types)]
pub mod functions {
    use super::*;
    use crate::math::rows::typed;
    use crate::math::wide::Wide;
    use crate::math::{self, head_tail, long};

    macro_rules! types {
        ($(
            $docs:tt $name:ident $single:tt ($($x:ident: $type:tt),*) -> $result:tt:
            $guarantees:tt $in_c:tt $methods:tt $fast:tt $tested:tt $timed:tt = $how:tt;
        )*) => {
            $(tiers!($name(($(typed!(f64, $type)),*)) = $how);)*
        };
    }

    macro_rules! tiers {
        ($name:ident($arguments:ty) = [$($second:ident)::+, f32 $single:tt $(, f64 $double:tt $(, f32 $last:tt)?)?]) => {
            #[doc = concat!("The tiers of `", stringify!($name), "`.")]
            pub struct $name;

            #[allow(unused_parens)]
            impl Algorithm<$arguments> for $name {
                #[inline(always)]
                fn at<W: Wide>(arguments: $arguments) -> Estimate<W> {
                    math::$($second)::+(arguments)
                }

                $($(tiers!(@f32 $last $arguments);)?)?
            }

            $(tiers!($name($arguments): $double);)?
        };
        ($name:ident($arguments:ty) = $no_tiers:tt) => {};
        (@f32 (last) $arguments:ty) => {
            #[inline(always)]
            fn final_stand_in(arguments: $arguments) -> f64 {
                math::estimate::tested_stand_in::<Self, _>(arguments)
            }
        };
        ($name:ident($arguments:ty): (ladder $(, then $retry:path)?)) => {
            #[allow(unused_parens)]
            impl Ladder<$arguments> for $name {
                #[inline(always)]
                fn first(arguments: $arguments) -> Guess {
                    head_tail::$name(arguments)
                }

                $(#[inline(always)]
                fn retry(arguments: $arguments) -> Guess {
                    $retry(arguments)
                })?

                #[inline]
                fn last(arguments: $arguments) -> Final {
                    long::$name(arguments)
                }
            }
        };
        ($name:ident($arguments:ty): (refined)) => {};
        ($name:ident($arguments:ty): (first)) => {
            #[allow(unused_parens)]
            impl $name {
                /// The first tier.
                #[inline(always)]
                pub fn first(arguments: $arguments) -> Guess {
                    head_tail::$name(arguments)
                }
            }
        };
    }

    crate::with_functions!(types);

    // For the tiers of `pow`, the exponent is a float.
    tiers!(powi((f64, f64)) = [pow::pow, f32(), f64(ladder)]);
}
