//! Correct rounding to f32: the result comes from the first of these tiers that is sure of it.
//!
//! | tier | module | takes |
//! |---|---|---|
//! | first | `short` where f64 is fast, or else `quick` | the usual arguments, inline |
//! | edges | `edge` | special values, tiny arguments, saturation and common exact results, inline |
//! | second | each function's own, in f64 | the others, in a call |
//! | third | the same in double-double | what is too near a rounding boundary for the second |

use core::hint::{cold_path, select_unpredictable};

use super::edge::Edge;
use crate::has_fast_f64;
use crate::policy::Policy;

/// An approximation with a bound on its error.
pub trait FirstTier: Copy {
    /// A rounded result, and whether every number within the bound rounds to it.
    fn attempt<P: Policy>(self) -> (f32, bool);

    /// The f32 that is nearest to the approximation, or NaN if there is no approximation.
    fn nearest(self) -> f32;

    /// The rounded result, if it is sure.
    #[inline(always)]
    fn round<P: Policy>(self) -> Option<f32> {
        let (result, is_sure) = self.attempt::<P>();
        is_sure.then_some(result)
    }
}

/// Both first tiers. A GPU's driver drops one, and with no branch between them LLVM sees one block.
#[derive(Clone, Copy)]
pub struct ByRate<Slow, Fast>(pub Slow, pub Fast);

impl<Slow: FirstTier, Fast: FirstTier> FirstTier for ByRate<Slow, Fast> {
    #[inline(always)]
    fn attempt<P: Policy>(self) -> (f32, bool) {
        let (slow, fast, is_fast) = (self.0.attempt::<P>(), self.1.attempt::<P>(), has_fast_f64());
        (
            select_unpredictable(is_fast, fast.0, slow.0),
            select_unpredictable(is_fast, fast.1, slow.1),
        )
    }

    #[inline(always)]
    fn nearest(self) -> f32 {
        select_unpredictable(has_fast_f64(), self.1.nearest(), self.0.nearest())
    }
}

/// Goes through the tiers. `edge` is given the first tier's nearest f32, which may prove exact.
#[inline(always)]
pub fn climb<P: Policy>(
    first: impl FirstTier,
    edge: impl FnOnce(f32) -> Edge,
    slowly: impl FnOnce() -> f32,
) -> f32 {
    let (result, is_sure) = first.attempt::<P>();
    if is_sure {
        return result;
    }
    cold_path();
    edge(first.nearest()).known().unwrap_or_else(slowly)
}

/// [`climb`] from the first tier that suits the device. With no fma, only the slow tiers run.
macro_rules! round {
    ($policy:ty, $($quick:ident)::+($($x:expr),+); $($rest:tt)+) => {
        $crate::math::single::round!(@from $policy, $($quick)::+($($x),+); $($rest)+)
    };
    ($policy:ty, $quick:expr, $($short:ident)::+($($x:expr),+) on_cpu; $($rest:tt)+) => {
        $crate::math::single::round!(@either $policy, $quick, $($short)::+($($x),+); $($rest)+)
    };
    ($policy:ty, $quick:expr, $short:expr; $($rest:tt)+) => {
        $crate::math::single::round!(
            @either $policy, $crate::math::single::ByRate($quick, $short), $short; $($rest)+
        )
    };
    (@either $policy:ty, $on_gpu:expr, $on_cpu:expr; $($rest:tt)+) => {
        if const { cfg!(gpu_math_device) } {
            $crate::math::single::round!(@from $policy, $on_gpu; $($rest)+)
        } else {
            $crate::math::single::round!(@from $policy, $on_cpu; $($rest)+)
        }
    };
    (@from $policy:ty, $first:expr; $($edge:ident)::+ $([$size:ident])? ($($x:ident),+), $slowly:expr) => {
        if const { $crate::math::fused::HAS_FMA } {
            cfg_select! {
                gpu_math_cpu_build => {{
                    use $crate::math::single::FirstTier;
                    $crate::math::lanes::call!(($($x),+) =>
                        FirstTier::attempt::<$policy>($first),
                        $($edge)::+::<$policy $(, $size)?>($($x,)+ FirstTier::nearest($first)).attempt(),
                        ($slowly)()
                    )
                }}
                _ => {
                    $crate::math::fused::with_fma!($crate::math::single::climb::<$policy>(
                        $first,
                        #[inline(always)]
                        |nearest| $($edge)::+::<$policy $(, $size)?>($($x,)+ nearest),
                        $slowly,
                    ))
                }
            }
        } else {
            ($slowly)()
        }
    };
}

pub(super) use round;
