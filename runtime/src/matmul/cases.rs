//! Matrices that show whether an instruction gives the bits of a chain of fmas.
//!
//! Each row of the first factor and each column of the second holds numbers of one [`Kind`]. So the
//! product has every pairing: sums that tell orders and modes apart, that underflow or overflow on
//! the way, that cancel, and that are zeros of either sign.

use crate::Float;

#[derive(Clone, Copy)]
enum Kind {
    Ordinary,
    /// The product of two is around the least normal number.
    Tiny,
    /// The product of two is around the greatest number.
    Huge,
    /// Subnormal, or just above that.
    Lowest,
    One,
    PositiveZero,
    NegativeZero,
    /// Mostly ordinary.
    SometimesInfinite,
    LeastNormal,
}

use Kind::*;

const FACTORS: [Kind; 8] =
    [Ordinary, Tiny, Huge, Lowest, One, PositiveZero, NegativeZero, SometimesInfinite];
const ADDENDS: [Kind; 5] = [Ordinary, Lowest, LeastNormal, PositiveZero, NegativeZero];

/// An element of the first factor.
pub fn left<F: Float>(row: usize, term: usize) -> F {
    number(FACTORS[row % FACTORS.len()], scrambled(row, 3 * term))
}

/// An element of the second factor.
pub fn right<F: Float>(term: usize, column: usize) -> F {
    number(FACTORS[column % FACTORS.len()], scrambled(column, 3 * term + 1))
}

/// An element of the matrix that the product is added to.
pub fn addend<F: Float>(row: usize, column: usize) -> F {
    let bits = scrambled(row, 3 * column + 2);
    number(ADDENDS[(bits % ADDENDS.len() as u64) as usize], bits)
}

/// Whether the bits are the same, apart from those of NaNs.
pub fn are_same<F: Float>(these: &[F], those: &[F]) -> bool {
    let is_nan = |x: F| x.encode() & !F::FORMAT.sign_bit() > F::FORMAT.infinity();
    let is_same = |(&x, &y): (&F, &F)| x.encode() == y.encode() || is_nan(x) && is_nan(y);
    these.iter().zip(those).all(is_same)
}

#[inline]
fn scrambled(line: usize, place: usize) -> u64 {
    /// 2^64 divided by the golden ratio.
    const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
    let mix = |bits: u64| (bits ^ bits >> 29).wrapping_mul(MULTIPLIER);
    mix(mix(mix(!(line as u64)) ^ place as u64))
}

/// It takes its sign, its fraction and the last bits of its exponent from `random`.
fn number<F: Float>(kind: Kind, random: u64) -> F {
    let (format, bias) = (F::FORMAT, F::FORMAT.max_exponent() as u64);
    let (sign, spread) = ((random >> 63) * format.sign_bit(), random >> 60 & 7);
    let exactly = |exponent: u64| sign | exponent << format.fraction_bits();
    let above =
        |exponent: u64| exactly(exponent) | random >> 7 & ((1 << format.fraction_bits()) - 1);
    F::decode(match kind {
        SometimesInfinite if random >> 56 & 15 == 0 => sign | format.infinity(),
        Ordinary | SometimesInfinite => above(bias - 4 + spread),
        Tiny => above(bias - bias / 2 - 5 + spread),
        Huge => above(bias + bias / 2 - 5 + spread),
        Lowest => above(spread / 4),
        One => exactly(bias),
        PositiveZero => 0,
        NegativeZero => format.sign_bit(),
        LeastNormal => exactly(1),
    })
}
