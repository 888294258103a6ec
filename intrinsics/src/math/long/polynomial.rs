//! Horner's rule in fixed point, with only as many words as each step needs.
//!
//! The argument is scaled to a fraction v, with |v| <= 1, so no step enlarges an earlier error. A
//! step errs by less than 11 units: 7 in the truncated product, 1 from the words of v that it leaves
//! out, 2 from negating by flipping bits, and 1/2 in the coefficient. The generator adds these to
//! the error of the approximation, and writes the sum beside each polynomial.

use super::Long;
use super::words::{add, flipped_if, high_product, shifted_right, top_bit};

/// A polynomial in v = x * 2^`shift`, whose coefficients are integers in units of 2^-`point`.
pub struct Polynomial {
    pub shift: i32,
    pub point: i32,
    /// How many coefficients have one word, and how many have two, three and four.
    pub counts: [u8; 4],
    /// The coefficients from the highest power down, in two's complement.
    pub words: &'static [u64],
}

impl Long {
    /// The value of `polynomial`, in whose range this number must lie.
    #[inline(never)]
    pub fn polynomial(self, polynomial: &Polynomial) -> Self {
        let &Polynomial { shift, point, counts, words } = polynomial;
        let fraction = match u32::try_from(-self.exponent - shift) {
            Ok(distance) => shifted_right(self.words, distance),
            // The end of the range, where |v| is 1.
            Err(_) => [u64::MAX; 4],
        };
        let mut horner = Horner { fraction, negative: self.negative, counts, words };
        let sum: [u64; 1] = horner.steps([0]);
        let sum: [u64; 2] = horner.steps(sum);
        let sum: [u64; 3] = horner.steps(sum);
        let sum: [u64; 4] = horner.steps(sum);
        // Every polynomial here is positive.
        Self::normalised(sum, 256 - point, false)
    }
}

/// The argument, and the coefficients that are still to come.
struct Horner {
    fraction: [u64; 4],
    negative: bool,
    counts: [u8; 4],
    words: &'static [u64],
}

impl Horner {
    /// Extends `narrow` to `N` words, and takes the steps of that width.
    #[inline(always)]
    fn steps<const M: usize, const N: usize>(&mut self, narrow: [u64; M]) -> [u64; N] {
        let mut sum = flipped_if([0; N], top_bit(narrow));
        sum[..M].copy_from_slice(&narrow);
        let Some(&fraction) = self.fraction.last_chunk::<N>() else { return sum };
        for _ in 0..self.counts[N - 1] {
            let Some((&coefficient, rest)) = self.words.split_first_chunk::<N>() else { break };
            let negative = top_bit(sum);
            let size = high_product(flipped_if(sum, negative), fraction);
            sum = add(flipped_if(size, negative != self.negative), coefficient, false).0;
            self.words = rest;
        }
        sum
    }
}
