//! Horner's rule in fixed point, with only as many words as each step needs.
//!
//! The argument is scaled to a fraction v, with |v| <= 1, so no step enlarges an earlier error. A
//! step errs by less than 11 units: 7 in the truncated product, 1 from the words of v that it leaves
//! out, 2 from negating by flipping bits, and 1/2 in the coefficient. The generator adds these to
//! the error of the approximation, and writes the sum beside each polynomial.

use core::hint::black_box;

use super::Long;
use super::words::{add, flipped_if, high_product, shifted_right, top_bit};

/// A polynomial in v = x * 2^`shift`, whose coefficients are integers in units of 2^-`point`.
pub struct Polynomial {
    pub shift: i32,
    pub point: i32,
    /// The coefficients from the highest power down, in two's complement, and grouped by width.
    pub terms: (Terms<1>, Terms<2>, Terms<3>, Terms<4>),
}

type Terms<const N: usize> = &'static [[u64; N]];

impl Long {
    /// The value of `polynomial`, in whose range this number must lie.
    #[inline(never)]
    pub fn polynomial(&self, polynomial: &Polynomial) -> Self {
        // If LLVM saw the table, it would unroll the loops over it into thousands of instructions.
        let Polynomial { shift, point, terms } = black_box(polynomial);
        let size = match u32::try_from(-self.exponent - shift) {
            Ok(distance) => shifted_right(self.words, distance),
            // The end of the range, where |v| is 1.
            Err(_) => [u64::MAX; 4],
        };
        let v = Fraction { size, negative: self.negative };
        let sum = v.steps([0], terms.0);
        let sum = v.steps(sum, terms.1);
        let sum = v.steps(sum, terms.2);
        // Every polynomial here is positive.
        Self::normalised(v.steps(sum, terms.3), 256 - point, false)
    }
}

/// The scaled argument v.
#[derive(Clone, Copy)]
struct Fraction {
    size: [u64; 4],
    negative: bool,
}

impl Fraction {
    /// Extends the sum so far to `N` words, and takes a step of Horner's rule for each term.
    #[inline(always)]
    fn steps<const M: usize, const N: usize>(self, narrow: [u64; M], terms: Terms<N>) -> [u64; N] {
        let mut sum = flipped_if([0; N], top_bit(narrow));
        sum[..M].copy_from_slice(&narrow);
        let Some(&fraction) = self.size.last_chunk::<N>() else { return sum };
        for &term in terms {
            let negative = top_bit(sum);
            let size = high_product(flipped_if(sum, negative), fraction);
            sum = add(flipped_if(size, negative != self.negative), term, false).0;
        }
        sum
    }
}
