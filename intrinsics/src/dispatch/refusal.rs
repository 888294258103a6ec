//! Compile errors for a method call whose receiver turns out to be a float.

use super::operand::TypeOf;

pub struct OnFloat;
pub struct OnOtherType;

pub trait FloatVerdict {
    #[inline]
    fn __gpu_math_verdict(&self) -> OnFloat {
        OnFloat
    }
}

impl FloatVerdict for TypeOf<f32> {}
impl FloatVerdict for TypeOf<f64> {}
impl FloatVerdict for TypeOf<&f32> {}
impl FloatVerdict for TypeOf<&f64> {}

/// Found only after [`FloatVerdict`], because it needs one more reference.
pub trait OtherVerdict {
    #[inline]
    fn __gpu_math_verdict(&self) -> OnOtherType {
        OnOtherType
    }
}

impl<T: ?Sized> OtherVerdict for &TypeOf<T> {}

#[diagnostic::on_unimplemented(
    message = "gpu-math has no form of this float method that follows the policy",
    label = "its rounding is not under the policy's control",
    note = "call it in a function of its own, and mark that call with `plain!(..)`"
)]
pub trait Supported {}

#[diagnostic::on_unimplemented(
    message = "this float method cannot follow the policy in a const context",
    label = "it would round to nearest and keep subnormals",
    note = "write it with operators, or move it out of the const context"
)]
pub trait SupportedInConst {}

#[diagnostic::do_not_recommend]
impl Supported for OnOtherType {}
#[diagnostic::do_not_recommend]
impl SupportedInConst for OnOtherType {}

#[inline]
pub fn refuse_unsupported(_: impl Supported) {}

#[inline]
pub fn refuse_in_const(_: impl SupportedInConst) {}

/// What a refused method does in generic code, whose receiver only the audit can see.
#[cold]
#[inline(never)]
#[cfg_attr(gpu_math_device, unsafe(export_name = "gpu_math.refused"))]
pub fn refused(method: &'static str) -> ! {
    panic!("gpu-math has no form of `{method}` that follows the policy")
}
