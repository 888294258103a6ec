//! Floating-point numbers of 256 bits.

use core::ops::{Add, Div, Mul, Neg, Sub};

use super::words::{add, flipped_if, high_product, shifted_left, shifted_right, top_bit};
use crate::format::Format;
use crate::math::wide::two_to;
use crate::policy::Rn;
use crate::soft::Unpacked;

/// A finite number: `words` * 2^(`exponent` - 256). Operations truncate.
///
/// | operation | error |
/// |---|---|
/// | `+`, `-` | 2^-253 of the larger operand; none if the operands and the result fit in the same 256 bits |
/// | `*` by an f64 | 2^-254 of the result; none if the other operand has at most 192 bits |
/// | `*` | 2^-251 of the result; none if both operands have at most 128 bits |
/// | `/`, [`reciprocal`](Self::reciprocal) and the roots | 2^-203.9 of the result |
#[derive(Clone, Copy)]
pub struct Long {
    /// Lowest word first. The top bit is set, unless the number is zero.
    pub words: [u64; 4],
    pub exponent: i32,
    pub negative: bool,
}

impl Long {
    /// Its exponent is far below any other, so that a sum needs no test for it.
    pub const ZERO: Self = Self { words: [0; 4], exponent: i32::MIN / 8, negative: false };
    pub const ONE: Self = Self { words: [0, 0, 0, 1 << 63], exponent: 1, negative: false };

    /// `words` * 2^(`exponent` - 256), for any words.
    #[inline(always)]
    pub fn normalised(mut words: [u64; 4], mut exponent: i32, negative: bool) -> Self {
        while words[3] == 0 {
            if words[0] | words[1] | words[2] == 0 {
                return Self::ZERO;
            }
            (words, exponent) = ([0, words[0], words[1], words[2]], exponent - 64);
        }
        let zeros = words[3].leading_zeros();
        Self { words: shifted_left(words, zeros), exponent: exponent - zeros as i32, negative }
    }

    /// The first 53 bits. A size beyond 2^-1000 or 2^1000 becomes about that.
    #[inline]
    pub fn hi(self) -> f64 {
        let size = (self.words[3] >> 11) as f64 * two_to(-53);
        (if self.negative { -size } else { size }) * two_to(self.exponent.clamp(-1000, 1000))
    }

    #[inline]
    pub fn is_zero(self) -> bool {
        self.words[3] == 0
    }

    /// Multiplies by 2^`exponent`.
    #[inline]
    pub const fn scaled(self, exponent: i32) -> Self {
        Self { exponent: self.exponent + exponent, ..self }
    }

    #[inline]
    pub fn negated_if(self, negate: bool) -> Self {
        Self { negative: self.negative != negate, ..self }
    }

    #[inline]
    pub fn abs(self) -> Self {
        Self { negative: false, ..self }
    }

    #[inline]
    pub fn square(self) -> Self {
        product(&self, &self)
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        let words = high_product(self.words, other.words);
        let exponent = (self.exponent + other.exponent).max(Self::ZERO.exponent);
        // The product of the top words alone is at least 1/4, so one shift is enough.
        let zeros = u32::from(!top_bit(words));
        let negative = self.negative != other.negative;
        Self { words: shifted_left(words, zeros), exponent: exponent - zeros as i32, negative }
    }
}

impl From<f64> for Long {
    /// `x` must be finite.
    #[inline]
    fn from(x: f64) -> Self {
        let Unpacked { negative, significand, exponent, .. } =
            Unpacked::decode::<Rn>(Format::F64, x.to_bits());
        Self::normalised([0, 0, 0, significand as u64], exponent + 64, negative)
    }
}

impl Neg for Long {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        self.negated_if(true)
    }
}

// These take references, and negate or convert an operand themselves, since each temporary in a
// caller takes room on a GPU thread's stack.

/// `a` plus `b`, or minus `b` if `negate`.
#[inline(never)]
fn sum(a: &Long, b: &Long, negate: bool) -> Long {
    let is_swapped = a.exponent < b.exponent;
    let (large, small) = if is_swapped { (b, a) } else { (a, b) };
    let negative = large.negative != (negate && is_swapped);
    let subtract = (a.negative != b.negative) != negate;
    let aligned = shifted_right(small.words, large.exponent.abs_diff(small.exponent));
    let (mut words, carry) = add(large.words, flipped_if(aligned, subtract), subtract);
    if carry && !subtract {
        words = shifted_right(words, 1);
        words[3] |= 1 << 63;
        return Long { words, exponent: large.exponent + 1, negative };
    }
    let is_reversed = subtract && !carry;
    if is_reversed {
        words = add(flipped_if(words, true), [0; 4], true).0;
    }
    Long::normalised(words, large.exponent, negative != is_reversed)
}

#[inline(never)]
fn sum_with_float(a: &Long, b: f64) -> Long {
    sum(a, &b.into(), false)
}

#[inline(never)]
fn product(a: &Long, b: &Long) -> Long {
    a.times(*b)
}

/// Only four of the ten partial products are left.
#[inline(never)]
fn product_with_float(a: &Long, b: f64) -> Long {
    let b = Long::from(b);
    a.times(Long { words: [0, 0, 0, b.words[3]], ..b })
}

macro_rules! forward {
    ($($trait:ident<$right:ty>::$method:ident($a:ident, $b:ident) = $result:expr;)*) => {$(
        impl $trait<$right> for Long {
            type Output = Self;

            #[inline(always)]
            #[allow(clippy::suspicious_arithmetic_impl)]
            fn $method($a, $b: $right) -> Self {
                $result
            }
        }
    )*};
}

forward! {
    Add<Long>::add(self, other) = sum(&self, &other, false);
    Sub<Long>::sub(self, other) = sum(&self, &other, true);
    Mul<Long>::mul(self, other) = product(&self, &other);
    Div<Long>::div(self, other) = self * other.reciprocal();
    Add<f64>::add(self, other) = sum_with_float(&self, other);
    Sub<f64>::sub(self, other) = sum_with_float(&self, -other);
    Mul<f64>::mul(self, other) = product_with_float(&self, other);
}
