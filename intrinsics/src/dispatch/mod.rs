//! What `#[gpu_math]` expands to. None of this is public API.
//!
//! A macro sees no types. So it offers the operands to a function here, which leaves them to the
//! native operation unless they are floats. The type comparisons fold away in optimised builds,
//! and they hold in generic code.

mod any_float;
mod arithmetic;
mod binary;
mod comparison;
pub mod constant;
pub mod constant_method;
pub mod fast;
mod float;
mod fold;
#[cfg(gpu_math_device)]
pub mod libdevice;
pub mod mark;
pub mod method;
mod namesake;
mod operand;
mod probe;
mod table;

/// On the CPU, `math = "cuda"` gives the exact library.
#[cfg(not(gpu_math_device))]
pub use crate::math as libdevice;
use crate::policy::{Ftz, Rd, Rn, Ru, Rz};

pub use crate::narrow::convert::{Untagged, tagged};
pub use crate::policy::Unnamed;
pub use crate::real::negated;
pub use arithmetic::{Assignee, Factors, op, try_assign, try_cast, try_fma, try_neg, try_update};
pub use binary::*;
pub use comparison::*;
pub use core::convert::identity;
pub use core::option::Option::{None, Some};
pub use float::Float;
pub use fold::Output;
pub use method::{apply_method, try_method};
pub use namesake::{Namesake, UsersFunction};
pub(crate) use operand::same;
pub use operand::{Field, Operand, before, copied, field_operand, operand};
pub use probe::{TypeOf, Witness, field_receiver, is_float, is_float_function, receiver, type_of};
pub use table::{METHODS, MethodInfo, Origin, Treatment, row_names};

gpu_math_protocol::anchor!(DISPATCH);
gpu_math_protocol::anchor!(LIBDEVICE, libdevice);

/// Starts `deep` code as rustc compiles it for the host. A launch runs other code, which the
/// compiler has rewritten. The audit refuses each call from the host that it can see.
#[track_caller]
#[allow(clippy::extra_unused_type_parameters)]
pub const fn deep_on_host<P: crate::policy::Policy>() {
    panic!(
        "`deep` code can follow its policy only in a kernel that `gpu_math::build()` has compiled"
    );
}

// Every operation names its policy, and one path is less to compile than two.
pub type FtzRn = Ftz<Rn>;
pub type FtzRz = Ftz<Rz>;
pub type FtzRu = Ftz<Ru>;
pub type FtzRd = Ftz<Rd>;

/// The operations on narrow floats, with the policy as a type parameter.
pub mod narrow {
    pub use crate::narrow::operations::*;
}

/// Traits whose methods choose by the receiver's declared type. Import them with `*`.
pub mod probes {
    pub use super::fold::{AnyFold as _, AnyType as _, IteratorFold as _, IteratorType as _};
    pub use super::probe::{FloatFallback as _, ValueFallback as _};
    pub use super::probe::{FloatVerdict as _, OtherVerdict as _};
    pub use super::probe::{NoValue as _, PointerValue as _, SizedValue as _};
}
