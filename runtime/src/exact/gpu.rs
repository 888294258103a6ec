//! A block's share of a sum on a GPU. Each thread adds into a window in its registers. What does
//! not fit there goes into its own column of shared memory.

use core::ops::Range;
use core::sync::atomic::Ordering::Relaxed;

use gpu_math_intrinsics::has_fast_f64;

use super::columns::Columns;
use super::digits::{FLAG_WORDS, Flags, Words};
use super::in_kernel::{InBlock, Shared};
use super::term::{Scaled, Term, Terms};
use super::window::Window;
use super::{Accumulator, Summand};
use crate::{Grid, Scatter, block, kernel, shared, thread, warp};

/// The most terms that a block takes. With these few, no column overflows.
pub const BLOCK_TERMS: usize = 1 << 15;

/// The terms that a thread loads at once, to hide the latency of memory.
const BATCH: usize = 16;

/// After this many batches in a row that did not fit, a thread leaves its window alone.
const TRIES: u32 = 2;

/// The columns of a block, one for each of its threads.
#[derive(Clone, Copy)]
pub struct Table<F, const FACTORS: usize>(pub Columns<F, FACTORS>);

impl<F: Summand, const FACTORS: usize> Table<F, FACTORS> {
    /// So few that the table is about 33 KiB at most, and several fit on a multiprocessor.
    pub const THREADS: usize = match Columns::<F, FACTORS>::ROWS {
        ..=33 => 128,
        34..=66 => 64,
        _ => 32,
    };

    /// The most terms that one thread adds before its column is drained.
    pub const THREAD_TERMS: usize = BLOCK_TERMS / Self::THREADS;

    /// The grid for this many terms, and each block's share of them.
    pub fn grid(len: usize) -> (Grid, usize) {
        /// Enough to fill a large GPU. More would only add to the cost of draining.
        const BLOCKS: usize = 1024;

        const { assert!(Self::THREAD_TERMS <= Columns::<F, FACTORS>::CAPACITY) };
        let share =
            len.div_ceil(BLOCKS).next_power_of_two().clamp(Self::THREADS * BATCH, BLOCK_TERMS);
        let blocks = u32::try_from(len.div_ceil(share).max(1)).unwrap_or(u32::MAX);
        let bytes = Columns::<F, FACTORS>::ROWS * Self::THREADS * size_of::<i64>();
        (Grid::new(blocks, Self::THREADS as u32).shared_bytes(bytes as u32), share)
    }

    /// # Safety
    /// The launch must have [`Self::grid`], and use its dynamic shared memory for nothing else.
    #[inline(always)]
    pub unsafe fn cleared() -> Self {
        // SAFETY: the caller's promise. A thread uses its own column, or between barriers its own rows.
        let columns = unsafe { Columns::new(shared::dynamic_ptr().cast(), Self::THREADS) };
        for row in 0..Columns::<F, FACTORS>::ROWS {
            columns.take(row, thread::thread_idx_x() as usize);
        }
        Self(columns)
    }

    /// The sum of at most [`BLOCK_TERMS`] of the terms. Every thread of the block must call it.
    ///
    /// # Safety
    /// The sum is in shared memory, so a barrier must lie between its last use and the next call.
    #[inline(always)]
    pub unsafe fn sum<'a>(
        self,
        terms: Terms<'_, F, FACTORS>,
        range: Range<usize>,
    ) -> &'a Accumulator<F> {
        assert!(range.end <= terms.len() && range.len() <= BLOCK_TERMS);
        let (own, step) = (thread::thread_idx_x() as usize, Self::THREADS * BATCH);
        let load = |first: usize| -> [Term<F, FACTORS>; BATCH] {
            // SAFETY: it is called only for terms in the range.
            let term = |index: usize| unsafe { terms.get(first + index * Self::THREADS) };
            let count = ((range.end - first) as u32).div_ceil(Self::THREADS as u32) as usize;
            if count >= BATCH {
                return core::array::from_fn(term);
            }
            // Beside a term, a zero with its sign changes nothing.
            let padding = Term(term(0).0.map(|x| F::decode(x.encode() & F::FORMAT.sign_bit())));
            core::array::from_fn(|index| if index < count { term(index) } else { padding })
        };

        let (mut flags, mut first) = (Flags::default(), range.start + own);
        let mut next = if first < range.end { load(first) } else { [Term([F::zeroed(); _]); _] };
        let top = Term::tops(&next).into_iter().map(|top| warp::reduce(top, i32::max)).sum();
        let (mut window, mut uses_column) = (Window::below(top), false);
        let mut tries = if has_fast_f64() { TRIES } else { 0 };
        while first < range.end {
            let batch = next;
            first += step;
            // The next batch is on its way while this one is added.
            if first < range.end {
                next = load(first);
            }
            flags |= Term::flags_of_all(batch.iter().copied());
            if let Some(fuller) = (tries > 0).then(|| window.with(&batch)).flatten() {
                (window, tries) = (fuller, TRIES);
            } else {
                batch.iter().for_each(|&term| self.0.add(own, Columns::split(term)));
                (uses_column, tries) = (true, tries.saturating_sub(1));
            }
        }
        let sum = shared!(Accumulator<F>; 1);
        let total = &mut InBlock(Shared::at(&sum, 0));
        Self::own_words().for_each(|index| total.0.word(index).store(0, Relaxed));
        if thread::sync_threads_or(uses_column) {
            self.drain(total);
        }
        drain_window(&window, flags, total);
        thread::sync_threads();
        // SAFETY: no thread writes it until the next call.
        unsafe { &*sum.as_mut_ptr() }
    }

    /// Adds a block's `sum` to `total`, with a few digits for each thread.
    ///
    /// All blocks add to the same words, and wait in turn for them. So each adds only once.
    #[inline]
    pub fn merge(total: &mut Shared<'_, F>, sum: &Accumulator<F>) {
        for index in Self::own_words() {
            let word = sum.words()[index];
            match index.checked_sub(FLAG_WORDS) {
                Some(digit) => total.add_scaled(Scaled::at_digit(digit, word.into()), 64),
                None if word != 0 => total.set_flag(index),
                None => {}
            }
        }
    }

    /// This thread's share of the words of an accumulator.
    #[inline(always)]
    fn own_words() -> impl Iterator<Item = usize> {
        let words = FLAG_WORDS + Accumulator::<F>::DIGITS;
        (thread::thread_idx_x() as usize..words).step_by(Self::THREADS)
    }

    /// Each thread takes some rows of all the columns.
    #[inline(always)]
    fn drain(self, total: &mut impl Words) {
        let own = thread::thread_idx_x() as usize;
        for row in (own..Columns::<F, FACTORS>::ROWS).step_by(Self::THREADS) {
            let sum = self.0.take_row(row);
            if sum != 0 {
                total.add_scaled(
                    Scaled::at_digit(Columns::<F, FACTORS>::FIRST_DIGIT + row, sum),
                    96,
                );
            }
        }
    }
}

/// The windows of a warp lie at one place. Each of the first lanes adds one level of them all.
#[inline(always)]
fn drain_window<F: Summand, const FACTORS: usize>(
    window: &Window<F, FACTORS>,
    flags: Flags,
    total: &mut impl Words,
) {
    let (lane, mut count) = (warp::lane_id() as usize, 0);
    for level in 0..Window::<F, FACTORS>::LEVELS {
        let of_warp = warp::reduce(window.count(level), i64::wrapping_add);
        count = if lane == level { of_warp } else { count };
    }
    let flags = warp::reduce(flags.0, |a, b| a | b);
    if count != 0 {
        total.add_scaled(window.value(lane, count), 64);
    }
    if lane == 0 {
        total.raise(Flags(flags));
    }
}

/// Adds the terms of a sum or of a dot product to `total[0]`. If there is a `copy`, the result goes there
/// too, and `total[1]` must be zero, to count the blocks in.
///
/// # Safety
/// The grid and `share` must be those of [`Table::grid`].
#[kernel(on_demand, max_threads = 128)]
pub unsafe fn add_terms<F: Summand, const FACTORS: usize>(
    x: &[F],
    y: &[F],
    share: usize,
    total: &Scatter<Accumulator<F>>,
    copy: &Scatter<Accumulator<F>>,
) {
    let start = block::index() * share;
    let range = start..x.len().min(start + share);
    // SAFETY: the caller's promise, and there is no other sum.
    let sum = unsafe { Table::<F, FACTORS>::cleared().sum(Terms::new(x, y), range) };
    Table::<F, FACTORS>::merge(&mut Shared::at(total, 0), sum);
    if !copy.is_empty() && is_last_block(&Shared::at(total, 1)) {
        let (from, to) = (Shared::at(total, 0), Shared::at(copy, 0));
        for index in Table::<F, FACTORS>::own_words() {
            to.word(index).store(from.word(index).load(Relaxed), Relaxed);
        }
    }
}

/// Counts this block as finished. The last to finish sees what all the others have added.
#[inline(always)]
fn is_last_block<F: Summand>(counter: &Shared<'_, F>) -> bool {
    thread::sync_threads();
    let count = || {
        thread::device_fence();
        let finished = counter.word(0).fetch_add(1, Relaxed) as usize + 1;
        thread::device_fence();
        finished == block::count()
    };
    thread::sync_threads_or(thread::thread_idx_x() == 0 && count())
}
