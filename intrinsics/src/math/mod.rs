//! The math library, under CUDA's names: `erf` takes an f64, and `erff` an f32. [`generic`] has the
//! same functions for code that is generic over the float.
//!
//! Every function takes the policy as its one type parameter, and gives the same bits on a GPU and
//! on the CPU. Its page gives its guarantee. Special values follow Annex F of the C standard.
//!
//! ```
//! # use gpu_math_intrinsics as gpu_math;
//! use gpu_math::math;
//! use gpu_math::policy::{Rd, Ru};
//!
//! let (below, above) = (math::sinf::<Rd>(1e22), math::sinf::<Ru>(1e22));
//! assert_eq!(below.next_up(), above);
//! assert_eq!(math::powf::<Ru>(9.0, 1.5), 27.0);
//! assert_eq!(math::erf::<Rd>(0.5).next_up(), math::erf::<Ru>(0.5));
//! ```

// A result comes from the first tier that is sure of it. `single` lists the tiers of f32, and
// `ladder` those of f64.

mod bessel;
mod bessel_order;
#[doc(hidden)]
pub mod bounds;
mod cuda;
mod division;
mod edge;
mod erf;
mod estimate;
pub(crate) mod exact;
mod exp;
mod fused;
mod gamma;
pub mod generic;
mod head_tail;
mod inverse_trig;
mod irregular;
mod ladder;
#[cfg(gpu_math_cpu_build)]
mod lanes;
mod list;
mod log;
mod long;
mod norm;
mod pair;
mod pow;
mod quick;
mod root;
pub(crate) mod rows;
#[cfg(test)]
mod samples;
mod short;
mod shortcut;
mod single;
mod tables;
mod trig;
mod wide;

pub use cuda::*;

gpu_math_protocol::anchor!(MATH);
#[doc(hidden)]
pub use rows::{FUNCTIONS, FunctionInfo, Guarantee};

/// The tiers one by one, for the tests that measure their errors.
#[doc(hidden)]
pub mod tiers {
    pub use super::estimate::{Algorithm, Estimate};
    pub use super::head_tail::Guess;
    pub use super::ladder::{Ladder, functions};
    pub use super::long::Final;
    pub use super::norm::{norm, rnorm};
    pub use super::wide::Double;

    /// Has the compiler inline every tier into this kernel. That takes many registers, but the last
    /// tier then keeps its numbers in them, and runs several times faster on a GPU.
    #[inline(always)]
    pub fn inline_all() {
        #[cfg(gpu_math_device)]
        {
            // SAFETY: the compiler removes the call.
            unsafe extern "C" {
                #[link_name = gpu_math_protocol::symbol!(inline_math)]
                safe fn inline_math();
            }
            inline_math();
        }
    }

    /// The closer estimates of J and Y.
    pub mod refined {
        pub use crate::math::long::{j0, j1, jn, y0, y1, yn};
    }
}
