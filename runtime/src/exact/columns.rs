//! The fast way to add many terms: into a table of digits, with no carry and no branch.
//!
//! A row is one digit, and each adder has a column to itself: a GPU thread in shared memory, or one
//! of the interleaved streams of a CPU core. A term costs the same whatever its size.

use core::marker::PhantomData;
use core::mem::MaybeUninit;

use super::digits::{Flags, Words};
use super::term::{Scaled, Term, Terms};
use super::{Accumulator, Summand};

/// A view of the table. Its words must be zero when it is first used.
#[derive(Clone, Copy)]
pub struct Columns<F, const FACTORS: usize> {
    start: *mut i64,
    count: usize,
    terms: PhantomData<F>,
}

impl<F: Summand, const FACTORS: usize> Columns<F, FACTORS> {
    /// The rows that one term adds to.
    pub const PIECES: usize = Term::<F, FACTORS>::BITS.div_ceil(32) as usize;

    /// The digit that the first row stands for.
    pub const FIRST_DIGIT: usize = Term::<F, FACTORS>::POSITIONS[0] as usize / 32;

    pub const ROWS: usize =
        Term::<F, FACTORS>::POSITIONS[1] as usize / 32 + Self::PIECES - Self::FIRST_DIGIT;

    /// How many terms a column takes before a word could overflow. A term's last piece is the largest.
    pub const CAPACITY: usize = 1 << (32 * Self::PIECES as u32 - Term::<F, FACTORS>::BITS);

    /// # Safety
    /// `start` must have room for [`Self::ROWS`] times `count` words while the result is used. Each
    /// method must be given a row and a column that exist, and that no other thread is using.
    #[inline(always)]
    pub unsafe fn new(start: *mut i64, count: usize) -> Self {
        Self { start, count, terms: PhantomData }
    }

    #[inline(always)]
    fn word(self, row: usize, column: usize) -> *mut i64 {
        self.start.wrapping_add(row.wrapping_mul(self.count).wrapping_add(column))
    }

    /// Gives a word, and leaves zero.
    #[inline(always)]
    pub fn take(self, row: usize, column: usize) -> i64 {
        // SAFETY: the promise that was made to `new`.
        unsafe { self.word(row, column).replace(0) }
    }

    #[inline(always)]
    pub fn clear(self, column: usize) {
        // SAFETY: the promise that was made to `new`.
        (0..Self::ROWS).for_each(|row| unsafe { self.word(row, column).write(0) });
    }

    /// Adds a term's digits, and gives the first row that it added to.
    #[inline(always)]
    pub fn add(self, column: usize, term: Term<F, FACTORS>) -> usize {
        let scaled = term.scaled();
        let row = scaled.digit().wrapping_sub(Self::FIRST_DIGIT);
        for piece in 0..Self::PIECES {
            let word = self.word(row.wrapping_add(piece), column);
            // SAFETY: the promise that was made to `new`. Any bits give a row that exists.
            unsafe { *word = (*word).wrapping_add(scaled.piece(piece, Self::PIECES)) };
        }
        row
    }

    /// Adds each term to the column that `column` gives for its index, and gives their flags.
    #[inline(always)]
    pub fn add_batch<const COUNT: usize>(
        self,
        terms: [Term<F, FACTORS>; COUNT],
        column: impl Fn(usize) -> usize,
    ) -> Flags {
        let (mut any_negative, mut all_negative, mut any_special) = (0, u32::MAX, false);
        for (index, &term) in terms.iter().enumerate() {
            self.add(column(index), term);
            any_negative |= term.sign_word();
            all_negative &= term.sign_word();
            any_special |= term.is_special();
        }
        if any_special {
            core::hint::cold_path();
            return terms.iter().fold(Flags::default(), |flags, term| flags | term.flags());
        }
        Flags::of_sign(any_negative >> 31 == 1) | Flags::of_sign(all_negative >> 31 == 1)
    }

    /// Moves one row of all the columns into `total`.
    #[inline(always)]
    pub fn drain_row(self, row: usize, total: &mut impl Words) {
        // Threads that start at different columns use different banks of shared memory.
        let words = (0..self.count).map(|step| self.take(row, (row + step) % self.count));
        let value = words.fold(0i128, |sum, word| sum.wrapping_add(word.into()));
        if value != 0 {
            total.add_scaled(Scaled { value, position: 32 * (Self::FIRST_DIGIT + row) as u32 }, 96);
        }
    }
}

/// Adds the terms on this thread.
#[inline]
pub fn add_all<F: Summand, const FACTORS: usize>(
    total: &mut Accumulator<F>,
    terms: Terms<'_, F, FACTORS>,
) {
    /// An addition to memory waits for the last one to the same word, so neighbours get other columns.
    const STREAMS: usize = 4;
    const BATCH: usize = 16;

    let mut next = 0;
    // Below this, clearing and draining the table costs more than it saves.
    if terms.len() >= BATCH.max(Columns::<F, FACTORS>::ROWS) {
        let mut table = MaybeUninit::<[Accumulator<F>; STREAMS]>::uninit();
        // SAFETY: an accumulator has a word for each row.
        let columns = unsafe { Columns::<F, FACTORS>::new(table.as_mut_ptr().cast(), STREAMS) };
        (0..STREAMS).for_each(|column| columns.clear(column));
        while terms.len() - next >= BATCH {
            let count = (terms.len() - next).min(STREAMS * Columns::<F, FACTORS>::CAPACITY);
            let mut flags = Flags::default();
            for _ in 0..count / BATCH {
                // SAFETY: at least a batch is left.
                let batch = core::array::from_fn(|index| unsafe { terms.get(next + index) });
                flags |= columns.add_batch::<BATCH>(batch, |index| index % STREAMS);
                next += BATCH;
            }
            total.raise(flags);
            (0..Columns::<F, FACTORS>::ROWS).for_each(|row| columns.drain_row(row, total));
        }
    }
    // SAFETY: the index is below the length.
    (next..terms.len()).for_each(|index| total.add_term(unsafe { terms.get(index) }));
}
