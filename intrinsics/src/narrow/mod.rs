//! Floats of 16 and 8 bits: [`f16`](type@f16), [`bf16`], [`f8e4m3`] and [`f8e5m2`].
//!
//! Each is a [`NarrowFloat`], whose page has the constants and the methods of all four.

// The audit looks through this module, as it does through the dispatch, but not into `operations`.
// So only `operations` may compute with floats.

mod bits;
pub(crate) mod convert;
mod format;
pub(crate) mod methods;
#[cfg(feature = "num-traits")]
mod num_traits;
pub(crate) mod operations;
mod operators;
mod text;

pub use convert::Cast;
pub use format::{BFloat16, Binary16, HasInfinity, NarrowFormat, Ofp8E4M3, Ofp8E5M2};

gpu_math_protocol::anchor!(NARROW);

/// A float of 16 or 8 bits, in the format `E`. Name it to write code for all four formats.
///
/// Every result is rounded once, and has the same bits on a GPU and on the CPU. Under `#[gpu_math]`
/// its operators and methods follow the policy, and elsewhere they round to nearest. Neither `ftz`
/// nor `math` affects them.
///
/// ```
/// # use gpu_math_intrinsics as gpu_math;
/// use gpu_math::narrow::{NarrowFloat, NarrowFormat};
/// use gpu_math::{bf16, f16};
///
/// fn third<E: NarrowFormat>() -> NarrowFloat<E> {
///     NarrowFloat::ONE / NarrowFloat::cast(3)
/// }
///
/// let (half, brain): (f16, bf16) = (third(), third());
/// assert_eq!(format!("{half:.5} {brain:.5}"), "0.33325 0.33398");
/// ```
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct NarrowFloat<E: NarrowFormat>(E::Bits);

// SAFETY: it is a `u8` or a `u16` with no invariant.
unsafe impl<E: NarrowFormat> bytemuck::Zeroable for NarrowFloat<E> {}
// SAFETY: as above.
unsafe impl<E: NarrowFormat> bytemuck::Pod for NarrowFloat<E> {}

/// IEEE 754 binary16, CUDA's `__half`. It has 11 significant bits, and reaches 65,504.
///
/// ```
/// # use gpu_math_intrinsics::f16;
/// assert_eq!(f16::cast(2048) + f16::ONE, f16::cast(2048));
/// ```
#[allow(non_camel_case_types)]
pub type f16 = NarrowFloat<Binary16>;

/// The upper half of an f32, CUDA's `__nv_bfloat16`. It has 8 significant bits, and the range of f32.
///
/// ```
/// # use gpu_math_intrinsics::bf16;
/// assert_eq!(bf16::PI.to_f32(), 3.140625);
/// ```
#[allow(non_camel_case_types)]
pub type bf16 = NarrowFloat<BFloat16>;

/// The Open Compute Project's E4M3, CUDA's `__nv_fp8_e4m3`. It has 4 significant bits, and reaches 448.
///
/// It has no infinity. A result that would be infinite is NaN.
///
/// ```
/// # use gpu_math_intrinsics::{f8e4m3, policy::Rn};
/// assert!(f8e4m3::from_f32::<Rn>(500.0).is_nan());
/// assert_eq!(f8e4m3::from_f32_saturating::<Rn>(500.0), f8e4m3::MAX);
/// ```
#[allow(non_camel_case_types)]
pub type f8e4m3 = NarrowFloat<Ofp8E4M3>;

/// The Open Compute Project's E5M2, CUDA's `__nv_fp8_e5m2`. It has 3 significant bits, and reaches 57,344.
///
/// ```
/// # use gpu_math_intrinsics::f8e5m2;
/// assert_eq!(f8e5m2::MAX + f8e5m2::MAX, f8e5m2::INFINITY);
/// ```
#[allow(non_camel_case_types)]
pub type f8e5m2 = NarrowFloat<Ofp8E5M2>;
