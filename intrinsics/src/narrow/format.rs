//! The four formats.

use core::fmt::Debug;

use crate::format::Format;

/// [`Binary16`], [`BFloat16`], [`Ofp8E4M3`] or [`Ofp8E5M2`]. See [`NarrowFloat`](super::NarrowFloat).
///
/// ```
/// # use gpu_math_intrinsics as gpu_math;
/// use gpu_math::f16;
/// use gpu_math::narrow::{NarrowFloat, NarrowFormat};
///
/// fn square<E: NarrowFormat>(x: NarrowFloat<E>) -> NarrowFloat<E> {
///     x * x
/// }
///
/// assert_eq!(square(f16::cast(3)), f16::cast(9));
/// ```
pub trait NarrowFormat: Layout + Copy + Debug + Default + Send + Sync + 'static {
    /// `u16` or `u8`.
    type Bits: bytemuck::Pod + Debug + Default + Eq + Into<u32> + Send + Sync;
}

/// Every format but [`Ofp8E4M3`].
///
/// ```
/// # use gpu_math_intrinsics as gpu_math;
/// use gpu_math::narrow::{HasInfinity, NarrowFloat};
///
/// fn least<E: HasInfinity>(values: &[NarrowFloat<E>]) -> NarrowFloat<E> {
///     values.iter().fold(NarrowFloat::INFINITY, |least, &x| least.min(x))
/// }
/// ```
#[diagnostic::on_unimplemented(message = "`{Self}` has no infinity")]
pub trait HasInfinity: NarrowFormat {}

/// Where the fields of an encoding lie. It is private, so no other crate can add a format.
pub trait Layout {
    const FORMAT: Format;
    /// The encoding of the greatest finite number. The next one is infinity, or else NaN.
    const MAX: u32;

    const FRACTION_BITS: u32 = Self::FORMAT.fraction_bits();
    const SIGN: u32 = Self::FORMAT.sign_bit() as u32;
    const NAN: u32 = Self::FORMAT.nan() as u32;
    const MIN_NORMAL: u32 = 1 << Self::FRACTION_BITS;
    const HAS_INFINITY: bool = Self::MAX + 1 < Self::NAN;
    /// How many more fraction bits an f32 has.
    const DROPPED_BITS: u32 = Format::F32.fraction_bits() - Self::FRACTION_BITS;
    /// How much greater the exponent field of the same number is in an f32.
    const EXTRA_BIAS: u32 = (Format::F32.max_exponent() - Self::FORMAT.max_exponent()) as u32;
}

/// Whether the formats are the same. No two have the same precision.
pub const fn is<A: Layout, B: Layout>() -> bool {
    A::FORMAT.precision == B::FORMAT.precision
}

macro_rules! formats {
    ($($name:ident of $float:literal: $bits:ty, $format:expr, max $max:literal;)*) => {$(
        #[doc = concat!("The format of [`", $float, "`](type@super::", $float, ").")]
        ///
        /// ```
        /// # use gpu_math_intrinsics as gpu_math;
        #[doc = concat!("use gpu_math::narrow::{", stringify!($name), ", NarrowFloat};")]
        ///
        #[doc = concat!("assert_eq!(NarrowFloat::<", stringify!($name), ">::ONE, gpu_math::", $float, "::ONE);")]
        /// ```
        #[derive(Clone, Copy, Debug, Default)]
        pub struct $name;

        impl NarrowFormat for $name {
            type Bits = $bits;
        }

        impl Layout for $name {
            const FORMAT: Format = $format;
            const MAX: u32 = $max;
        }
    )*};
}

// The names are equally long, since the dispatch skips them in the name of a function.
formats! {
    Binary16 of "f16": u16, Format::F16, max 0x7bff;
    BFloat16 of "bf16": u16, Format::BF16, max 0x7f7f;
    Ofp8E4M3 of "f8e4m3": u8, Format { precision: 4, exponent_bits: 4, can_flush: false }, max 0x7e;
    Ofp8E5M2 of "f8e5m2": u8, Format { precision: 3, exponent_bits: 5, can_flush: false }, max 0x7b;
}

impl HasInfinity for Binary16 {}
impl HasInfinity for BFloat16 {}
impl HasInfinity for Ofp8E5M2 {}

gpu_math_protocol::anchor!(BINARY16, Binary16);
gpu_math_protocol::anchor!(BFLOAT16, BFloat16);
gpu_math_protocol::anchor!(OFP8_E4M3, Ofp8E4M3);
gpu_math_protocol::anchor!(OFP8_E5M2, Ofp8E5M2);
