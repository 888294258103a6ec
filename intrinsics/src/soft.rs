//! IEEE 754 arithmetic in integers, for any format. It is slow, but exact everywhere and `const`.

use crate::format::Format;
use crate::policy::{Ftz, Policy, Rd, Rounding, Ru, is_unnamed, require_same};

/// A number with an unbounded exponent: `significand` * 2^`exponent` when it is finite.
///
/// An inexact result keeps at least 64 bits and sets the lowest one, so that it still rounds
/// correctly to any format.
#[derive(Clone, Copy)]
pub struct Unpacked {
    pub class: Class,
    pub negative: bool,
    pub significand: u128,
    pub exponent: i32,
}

/// Zero is finite.
#[derive(Clone, Copy)]
pub enum Class {
    Finite,
    Infinite,
    Nan,
}

impl Unpacked {
    const NAN: Self = Self::special(Class::Nan, false);

    #[inline]
    pub const fn finite(negative: bool, significand: u128, exponent: i32) -> Self {
        Self { class: Class::Finite, negative, significand, exponent }
    }

    #[inline]
    const fn special(class: Class, negative: bool) -> Self {
        Self { class, negative, significand: 1, exponent: 0 }
    }

    /// Reads an encoding as an operand under `P`.
    #[inline]
    pub const fn decode<P: Policy>(format: Format, bits: u64) -> Self {
        let negative = bits & format.sign_bit() != 0;
        let magnitude = bits & !format.sign_bit();
        if magnitude > format.infinity() {
            return Self::NAN;
        }
        if magnitude == format.infinity() {
            return Self::special(Class::Infinite, negative);
        }
        let implicit_bit = 1 << format.fraction_bits();
        let biased = (magnitude >> format.fraction_bits()) as i32;
        let subnormal_exponent = format.min_exponent() - format.fraction_bits() as i32;
        if biased > 0 {
            let significand = magnitude & (implicit_bit - 1) | implicit_bit;
            Self::finite(negative, significand as u128, subnormal_exponent + biased - 1)
        } else if P::FTZ && format.can_flush {
            if const { is_unnamed::<P>() } {
                require_same(magnitude == 0);
            }
            Self::finite(negative, 0, 0)
        } else {
            Self::finite(negative, magnitude as u128, subnormal_exponent)
        }
    }

    /// Rounds to `format` under `P`, and returns the encoding.
    #[inline]
    pub const fn round<P: Policy>(self, format: Format) -> u64 {
        if const { is_unnamed::<P>() } {
            let below = self.round::<Rd>(format);
            require_same(below == self.round::<Ru>(format));
            require_same(below == self.round::<Ftz<Ru>>(format));
        }
        let sign = if self.negative { format.sign_bit() } else { 0 };
        match self.class {
            Class::Nan => return format.nan(),
            Class::Infinite => return sign | format.infinity(),
            Class::Finite if self.significand == 0 => return sign,
            Class::Finite => {}
        }
        let outward = P::ROUNDING.is_outward(self.negative);
        let nearest = matches!(P::ROUNDING, Rounding::Nearest);
        let leading = self.exponent + self.significand.ilog2() as i32;
        if leading > format.max_exponent() {
            return sign | (format.infinity() - !(nearest || outward) as u64);
        }

        let flush = P::FTZ && format.can_flush;
        let subnormal = leading < format.min_exponent();
        let binade = if subnormal && !flush { format.min_exponent() } else { leading };
        // Two bits stay below the result: the half, and whether anything lies under it.
        let shift = binade - format.fraction_bits() as i32 - 2 - self.exponent;
        let guarded = shift_right_sticky(self.significand, shift) as u64;
        let increment = if nearest { 1 + (guarded >> 2 & 1) } else { 3 * outward as u64 };
        let significand = (guarded + increment) >> 2;

        if subnormal && flush {
            let carried = (significand >> format.precision) as i32;
            let is_normal = leading + carried == format.min_exponent();
            return sign | (is_normal as u64) << format.fraction_bits();
        }
        // The implicit bit, and a carry out of the significand, add themselves to the exponent.
        let exponent_field = ((binade - format.min_exponent()) as u64) << format.fraction_bits();
        sign | (exponent_field + significand)
    }

    #[inline]
    pub const fn is_zero(self) -> bool {
        self.significand == 0
    }

    #[inline]
    pub const fn neg(self) -> Self {
        Self { negative: !self.negative, ..self }
    }

    /// The exact product of two numbers of at most 64 bits.
    #[inline]
    pub const fn mul(self, other: Self) -> Self {
        let negative = self.negative != other.negative;
        match (self.class, other.class) {
            (Class::Finite, Class::Finite) => Self::finite(
                negative,
                self.significand * other.significand,
                self.exponent + other.exponent,
            ),
            (Class::Nan, _) | (_, Class::Nan) => Self::NAN,
            _ if self.is_zero() || other.is_zero() => Self::NAN,
            _ => Self::special(Class::Infinite, negative),
        }
    }

    /// The sum of two exact numbers of at most 120 bits. `P` gives the sign of a zero.
    #[inline]
    pub const fn add<P: Policy>(self, other: Self) -> Self {
        let opposed = self.negative != other.negative;
        match (self.class, other.class) {
            (Class::Finite, Class::Finite) => {}
            (Class::Infinite, Class::Infinite) if opposed => return Self::NAN,
            (Class::Nan, _) | (_, Class::Nan) => return Self::NAN,
            (Class::Infinite, _) => return self,
            (_, Class::Infinite) => return other,
        }
        let (a, b) = (self.with_width(126), other.with_width(126));
        let a_is_larger =
            a.exponent > b.exponent || (a.exponent == b.exponent && a.significand >= b.significand);
        let (large, small) = if a_is_larger { (a, b) } else { (b, a) };
        let aligned = shift_right_sticky(small.significand, large.exponent - small.exponent);
        if !opposed {
            Self { significand: large.significand + aligned, ..large }
        } else if large.significand == aligned {
            if const { is_unnamed::<P>() } {
                require_same(false);
            }
            Self::finite(matches!(P::ROUNDING, Rounding::Down), 0, 0)
        } else {
            Self { significand: large.significand - aligned, ..large }
        }
    }

    /// The quotient of two numbers of at most 60 bits.
    #[inline]
    pub const fn div(self, other: Self) -> Self {
        let negative = self.negative != other.negative;
        match (self.class, other.class) {
            (Class::Finite, Class::Finite) if !other.is_zero() => {
                let (a, b) = (self.with_width(126), other.with_width(60));
                let inexact = a.significand % b.significand != 0;
                let quotient = (a.significand / b.significand) | inexact as u128;
                Self::finite(negative, quotient, a.exponent - b.exponent)
            }
            (Class::Finite, Class::Infinite) => Self::finite(negative, 0, 0),
            (Class::Finite | Class::Infinite, Class::Finite) if !self.is_zero() => {
                Self::special(Class::Infinite, negative)
            }
            _ => Self::NAN,
        }
    }

    /// The square root of a number of at most 120 bits.
    #[inline]
    pub const fn sqrt(self) -> Self {
        match self.class {
            Class::Finite if self.is_zero() => self,
            _ if self.negative => Self::NAN,
            Class::Infinite | Class::Nan => self,
            Class::Finite => {
                // One of these widths leaves an even exponent, and both give a root of 64 bits.
                let square = self.with_width(127);
                let square = if square.exponent % 2 == 0 { square } else { self.with_width(128) };
                let root = square.significand.isqrt();
                let inexact = root * root != square.significand;
                Self::finite(false, root | inexact as u128, square.exponent / 2)
            }
        }
    }

    /// Shifts the significand left to `width` bits. A zero gets an exponent below all others.
    #[inline]
    const fn with_width(self, width: u32) -> Self {
        if self.is_zero() {
            return Self { exponent: i32::MIN / 4, ..self };
        }
        let shift = width - 1 - self.significand.ilog2();
        Self {
            significand: self.significand << shift,
            exponent: self.exponent - shift as i32,
            ..self
        }
    }
}

/// Shifts right, or left if `shift` is negative, and sets the lowest bit if a one is lost.
#[inline]
const fn shift_right_sticky(value: u128, shift: i32) -> u128 {
    match shift {
        ..=0 => value << -shift,
        1..128 => value >> shift | (value << (128 - shift) != 0) as u128,
        _ => (value != 0) as u128,
    }
}
