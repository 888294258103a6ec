//! Everything that computes with a narrow float. The audit knows these functions by their names.
//!
//! A result comes from an instruction of the GPU, if there is one. Otherwise it is computed in f32,
//! which holds every narrow number and every midpoint of two, and is then rounded again:
//!
//! - In a directed mode both roundings go the same way, so together they are one.
//! - To nearest, [`stand_in`] gives an f32 on the same side of every midpoint as the true result.
//! - `+ - * /` need no such care, since f32 has at least 2p + 2 bits for a precision of p. Below its
//!   normal range it still has 16 bits more than bf16, which is enough for operands of 8 bits.

/// Returns from the function if the GPU has an instruction for it.
macro_rules! try_hardware {
    ($($call:tt)*) => {
        #[cfg(gpu_math_device)]
        if let Some(result) = $crate::narrow::operations::hardware::$($call)* {
            return result;
        }
    };
}

/// An f32 that rounds to the format `$format`, under `$mode`, as the true result of a function does.
/// The function must be correctly rounded under the policy that it is given.
///
/// To nearest, the true result lies in the last f32 ulp up to `above`. The only midpoint that can be
/// there is `above` itself. In that case the result rounded down is the same if it is a true tie, and
/// is otherwise just below the midpoint, as the true result is.
macro_rules! stand_in {
    ($mode:ident, $format:ident, $function:ident $(::<$other:ty>)? ($($x:expr),*)) => {{
        use $crate::policy::{Rd, Ru};
        if const { $crate::narrow::operations::is_nearest::<$mode>() } {
            let above = $function::<Ru $(, $other)?>($($x),*);
            if $crate::narrow::operations::software::may_be_midpoint::<$format>(above) {
                core::hint::cold_path();
                $function::<Rd $(, $other)?>($($x),*)
            } else {
                above
            }
        } else {
            $function::<$mode::Policy $(, $other)?>($($x),*)
        }
    }};
}

mod arithmetic;
mod conversions;
#[cfg(gpu_math_device)]
mod hardware;
mod methods;
mod parse;
pub(super) mod software;

pub use arithmetic::*;
pub use conversions::*;
pub use methods::*;
pub use parse::parse;

use crate::policy::{Policy, Rn, Rounding};

gpu_math_protocol::anchor!(NARROW_OPERATIONS);
gpu_math_protocol::anchor!(NARROW_PLAIN, Plain);

/// A policy, or [`Plain`].
pub trait Mode {
    /// How it rounds. Narrow floats never flush.
    type Policy: Policy;
}

impl<P: Policy> Mode for P {
    type Policy = P::WithoutFtz;
}

/// The mode of an operation in unannotated code. It rounds to nearest, but unlike `Rn` it is not a
/// choice: the audit refuses it under a directed policy, and `deep` replaces it.
pub struct Plain;

impl Mode for Plain {
    type Policy = Rn;
}

/// Whether `M` rounds to nearest.
pub const fn is_nearest<M: Mode>() -> bool {
    matches!(M::Policy::ROUNDING, Rounding::Nearest)
}
