//! Adds a long slice on one CPU core, with a bin for each sign and exponent.
//!
//! A significand goes into its bin unshifted, which takes half the work of [`super::columns`]. But
//! the table is too large for a GPU's thread, and slow to clear for a short sum.

use super::digits::Words;
use super::term::{Scaled, Term};
use super::{Accumulator, Summand};

/// From this many terms on, the table pays for itself.
pub const MANY: usize = 4096;

#[inline(always)]
pub fn add_all<F: Summand>(total: &mut Accumulator<F>, terms: &[F]) {
    let (fraction_bits, sign_bit) = (F::FORMAT.fraction_bits(), F::FORMAT.sign_bit());
    let mut bins = [0u64; 4096];
    // The first pass over a block leaves it in the cache for the second.
    for block in terms.chunks(1024) {
        total.raise(Term::flags_of_all(block.iter().map(|&x| Term([x]))));
        for bits in block.iter().map(|x| x.encode()) {
            let bin = (bits >> fraction_bits) as usize;
            // Only for a subnormal is the first the less. It has the scale of the exponent above its own.
            let significand = ((bits & !sign_bit) << 1)
                .min(bits & ((1 << fraction_bits) - 1) | 1 << fraction_bits);
            let has_wrapped;
            (bins[bin], has_wrapped) = bins[bin].overflowing_add(significand);
            if has_wrapped {
                add_bin(total, bin, 1 << 64);
            }
        }
    }
    let groups = bins[..2 << F::FORMAT.exponent_bits].as_chunks::<16>().0.iter().enumerate();
    for (number, group) in
        groups.filter(|(_, group)| group.iter().fold(0, |bits, sum| bits | sum) != 0)
    {
        // Each bin weighs twice the one before.
        add_bin(total, 16 * number, group.iter().rfold(0, |sum, &bin| 2 * sum + u128::from(bin)));
    }
}

#[cold]
fn add_bin<F: Summand>(total: &mut Accumulator<F>, bin: usize, magnitude: u128) {
    let field = bin as u32 % (1 << F::FORMAT.exponent_bits);
    let position = Term::<F, 1>::position(field);
    total.add_scaled(Scaled { is_negative: bin as u32 != field, magnitude, position }, 80);
}
