//! What `#[gpu_math]` expands to. None of this is public API.
//!
//! A macro sees no types. So it keeps the native expression, for inference and for every other
//! type, and first offers the operands to a function here, which answers `None` unless they are
//! floats. The type comparisons fold away in optimised builds, and they hold in generic code.

mod arithmetic;
pub mod constant;
mod float;
mod fold;
pub mod method;
mod operand;
mod refusal;
mod scope;
mod table;

pub use arithmetic::{
    op, try_assign, try_assign_unaligned, try_binary, try_cast, try_fma, try_neg,
};
pub use core::option::Option::{None, Some};
pub use float::Float;
pub use fold::Output;
pub use method::try_method;
pub use operand::{
    Operand, TypeOf, is_float, is_float_function, operand, operand_unaligned, type_of,
};
pub use refusal::{refuse_in_const, refuse_unsupported};
pub use scope::{enter, enter_plain, leave, scope};
pub use table::{METHODS, MethodInfo, Origin, Treatment};

/// Traits whose methods choose by the receiver's declared type. Import them with `*`.
pub mod probes {
    pub use super::fold::{AnyFold as _, AnyType as _, IteratorFold as _, IteratorType as _};
    pub use super::refusal::{FloatVerdict as _, OtherVerdict as _};
}
