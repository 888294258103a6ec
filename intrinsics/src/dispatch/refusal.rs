//! The methods that have no f64 form.

use super::probe::{OnFloat, OnOtherType, TypeOf};

#[diagnostic::on_unimplemented(
    message = "gpu-math has no f64 form of this method",
    label = "its rounding would not follow the policy",
    note = "the Bessel functions are for f32; cast the operand, as in `(x as f32).j0()`"
)]
pub trait Supported<T> {}

#[diagnostic::do_not_recommend]
impl<T> Supported<T> for OnOtherType {}
#[diagnostic::do_not_recommend]
impl Supported<f32> for OnFloat {}

#[inline]
pub fn refuse_f64<T>(_: &TypeOf<T>, _: impl Supported<T>) {}

/// What a refused method does in generic code, whose receiver only the audit can see.
#[cold]
#[inline(never)]
#[cfg_attr(gpu_math_device, unsafe(export_name = gpu_math_protocol::symbol!(refused)))]
pub fn refused(method: &'static str) -> ! {
    panic!("gpu-math has no form of `{method}` that follows the policy for this type")
}
