//! The constants, and the methods that only read or change bits.

use core::cmp::Ordering;
use core::mem::transmute_copy;
use core::num::FpCategory;

use super::{HasInfinity, NarrowFloat, NarrowFormat};
use crate::policy::Rn;

macro_rules! constants {
    ([] $($function:ident $what:literal: $side:ident $name:ident;)*) => {$(
        #[doc = concat!($what, ", rounded to nearest.")]
        pub const $name: Self = Self::from_f32_const::<Rn>(core::f32::consts::$name);
    )*};
}

impl<E: NarrowFormat> NarrowFloat<E> {
    /// +0.
    pub const ZERO: Self = Self::from_code(0);
    /// -0.
    pub const NEG_ZERO: Self = Self::from_code(E::SIGN);
    /// 1.
    pub const ONE: Self = Self::from_f32_const::<Rn>(1.0);
    /// -1.
    pub const NEG_ONE: Self = Self::from_f32_const::<Rn>(-1.0);
    /// The distance from 1 to the next number.
    pub const EPSILON: Self = Self::from_f32_const::<Rn>(1.0 / E::MIN_NORMAL as f32);
    /// The least finite number.
    pub const MIN: Self = Self::from_code(E::SIGN | E::MAX);
    /// The greatest finite number.
    pub const MAX: Self = Self::from_code(E::MAX);
    /// The least positive normal number.
    pub const MIN_POSITIVE: Self = Self::from_code(E::MIN_NORMAL);
    /// The least positive number.
    pub const MIN_POSITIVE_SUBNORMAL: Self = Self::from_code(1);
    /// A quiet NaN.
    pub const NAN: Self = Self::from_code(E::NAN);
    /// The number of significant bits, the implicit one included.
    pub const MANTISSA_DIGITS: u32 = E::FORMAT.precision;

    crate::with_constants!(constants);

    /// The number with this encoding.
    #[inline]
    pub const fn from_bits(bits: E::Bits) -> Self {
        Self(bits)
    }

    /// The encoding.
    #[inline]
    pub const fn to_bits(self) -> E::Bits {
        self.0
    }

    /// [`Self::from_bits`], from the low bits of a word.
    #[inline]
    pub(super) const fn from_code(code: u32) -> Self {
        // SAFETY: each read has the size of `Self`, in which any bits are valid.
        unsafe {
            match size_of::<Self>() {
                1 => transmute_copy(&(code as u8)),
                _ => transmute_copy(&(code as u16)),
            }
        }
    }

    /// [`Self::to_bits`], as a word.
    #[inline]
    pub(super) const fn code(self) -> u32 {
        // SAFETY: each read has the size of `Self`.
        unsafe {
            match size_of::<Self>() {
                1 => transmute_copy::<Self, u8>(&self) as u32,
                _ => transmute_copy::<Self, u16>(&self) as u32,
            }
        }
    }

    /// The encoding without its sign. These are in the order of the absolute values.
    #[inline]
    pub(super) const fn magnitude(self) -> u32 {
        self.code() & !E::SIGN
    }

    /// Whether this is NaN.
    #[inline]
    #[must_use]
    pub const fn is_nan(self) -> bool {
        self.magnitude() > E::MAX + E::HAS_INFINITY as u32
    }

    /// Whether this is infinite.
    #[inline]
    #[must_use]
    pub const fn is_infinite(self) -> bool {
        E::HAS_INFINITY && self.magnitude() == E::MAX + 1
    }

    /// Whether this is neither infinite nor NaN.
    #[inline]
    #[must_use]
    pub const fn is_finite(self) -> bool {
        self.magnitude() <= E::MAX
    }

    /// Whether this is finite, and neither zero nor subnormal.
    #[inline]
    #[must_use]
    pub const fn is_normal(self) -> bool {
        self.is_finite() && self.magnitude() >= E::MIN_NORMAL
    }

    /// Whether this is subnormal.
    #[inline]
    #[must_use]
    pub const fn is_subnormal(self) -> bool {
        self.magnitude() != 0 && self.magnitude() < E::MIN_NORMAL
    }

    /// Which kind of number this is.
    #[inline]
    #[must_use]
    pub const fn classify(self) -> FpCategory {
        match () {
            _ if self.is_normal() => FpCategory::Normal,
            _ if self.is_subnormal() => FpCategory::Subnormal,
            _ if self.is_finite() => FpCategory::Zero,
            _ if self.is_nan() => FpCategory::Nan,
            _ => FpCategory::Infinite,
        }
    }

    /// Whether the sign bit is set.
    #[inline]
    #[must_use]
    pub const fn is_sign_negative(self) -> bool {
        self.code() & E::SIGN != 0
    }

    /// Whether the sign bit is clear.
    #[inline]
    #[must_use]
    pub const fn is_sign_positive(self) -> bool {
        !self.is_sign_negative()
    }

    /// The absolute value.
    #[inline]
    #[must_use]
    pub const fn abs(self) -> Self {
        Self::from_code(self.magnitude())
    }

    /// This magnitude with the sign bit of `sign`.
    #[inline]
    #[must_use]
    pub const fn copysign(self, sign: Self) -> Self {
        Self::from_code(self.magnitude() | sign.code() & E::SIGN)
    }

    /// 1 with this number's sign, or NaN.
    #[inline]
    #[must_use]
    pub const fn signum(self) -> Self {
        if self.is_nan() { self } else { Self::ONE.copysign(self) }
    }

    /// The least number above this one. Above `MAX` that is infinity, or NaN if the format has none.
    #[inline]
    #[must_use]
    pub const fn next_up(self) -> Self {
        match () {
            _ if self.is_nan() || self.code() == E::MAX + 1 => self,
            _ if self.magnitude() == 0 => Self::MIN_POSITIVE_SUBNORMAL,
            _ if self.is_sign_negative() => Self::from_code(self.code() - 1),
            _ => Self::from_code(self.code() + 1),
        }
    }

    /// The greatest number below this one: the mirror image of [`Self::next_up`].
    #[inline]
    #[must_use]
    pub const fn next_down(self) -> Self {
        self.with_other_sign().next_up().with_other_sign()
    }

    #[inline]
    pub(super) const fn with_other_sign(self) -> Self {
        Self::from_code(self.code() ^ E::SIGN)
    }

    /// IEEE 754's total order, as `f32::total_cmp` has it.
    #[inline]
    #[must_use]
    pub fn total_cmp(&self, other: &Self) -> Ordering {
        let rank = |x: &Self| if x.is_sign_negative() { !x.magnitude() } else { x.magnitude() };
        rank(self).cast_signed().cmp(&rank(other).cast_signed())
    }
}

impl<E: HasInfinity> NarrowFloat<E> {
    /// +∞.
    pub const INFINITY: Self = Self::from_code(E::MAX + 1);
    /// -∞.
    pub const NEG_INFINITY: Self = Self::INFINITY.with_other_sign();
}
