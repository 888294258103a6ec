//! Many sums at once, each rounded once: of a matrix's rows, or of segments of any lengths.
//!
//! On a GPU each block takes an equal share of the terms, and the segments that start there. One
//! thread adds a short segment, and the whole block a long one. A long segment that runs past the
//! share is added to an accumulator in memory, and a second kernel rounds that.

use core::ops::Range;

use super::columns::{Columns, Pieces};
use super::device::add_on_all_cores;
use super::digits::{self, Flags, rounded};
use super::gpu::Table;
use super::in_kernel::Shared;
use super::term::{Term, Terms};
use super::{Accumulator, Summand};
use crate::host::direct::{self, check_len, len_of, len_of_output};
use crate::policy::Policy;
use crate::{Device, Error, Grid, Input, Output, Scatter, block, kernel, thread};

/// Sets `sums[i]` to the exact sum of row `i` of `x`, rounded once under `P`. It does not wait.
///
/// `x` holds `sums.len()` rows of one length, one after the other.
///
/// ```
/// use gpu_math::{exact, prelude::*};
///
/// let device = Device::cpu();
/// let (x, mut sums) = (device.upload(&[1e9f32, 1.0, -1e9, 2.0, 3.0, 4.0])?, device.zeros(2)?);
/// exact::sum_rows::<Rn, _>(&device, &x, 3, &mut sums)?;
/// assert_eq!(sums.to_vec()?, [1.0, 9.0]);
/// # Ok::<(), gpu_math::Error>(())
/// ```
///
/// # Errors
/// Unless `x` has `columns` elements for each of `sums`, and if either is on another device.
pub fn sum_rows<P: Policy, F: Summand>(
    device: &Device,
    x: &(impl Input<F> + ?Sized),
    columns: usize,
    sums: &mut (impl Output<F> + ?Sized),
) -> Result<(), Error> {
    check_len("x", len_of(x), len_of_output(sums).saturating_mul(columns))?;
    sum_each::<P, F>(device, x, &device.zeros(0)?, columns, sums)
}

/// Sets `sums[i]` to the exact sum of `x[offsets[i]..offsets[i + 1]]`, rounded once under `P`.
///
/// It waits for the device to check the offsets, and not for the sums.
///
/// # Errors
/// Unless `offsets` has one more element than `sums`, and they are in order and within `x`. If any
/// of them is on another device.
pub fn sum_segments<P: Policy, F: Summand>(
    device: &Device,
    x: &(impl Input<F> + ?Sized),
    offsets: &(impl Input<usize> + ?Sized),
    sums: &mut (impl Output<F> + ?Sized),
) -> Result<(), Error> {
    let (len, count) = (len_of(x), len_of_output(sums));
    check_len("offsets", len_of(offsets), count + 1)?;
    let first_fault = if device.runs_gpu_kernels() {
        let mut from_end = device.zeroed_scratch(1)?;
        find_fault::launch::<F>(device, Grid::cover(count), offsets, len, &mut *from_end)?;
        count - from_end.read(0)? as usize
    } else {
        let offsets = direct::elements(device, "offsets", offsets)?;
        (0..count).find(|&index| is_faulty(offsets, index, len)).unwrap_or(count)
    };
    if first_fault < count {
        return Err(Error::BadSegment { index: first_fault, len });
    }
    sum_each::<P, F>(device, x, offsets, 0, sums)
}

fn sum_each<P: Policy, F: Summand>(
    device: &Device,
    x: &(impl Input<F> + ?Sized),
    offsets: &(impl Input<usize> + ?Sized),
    columns: usize,
    sums: &mut (impl Output<F> + ?Sized),
) -> Result<(), Error> {
    let (len, count) = (len_of(x), len_of_output(sums));
    if device.runs_gpu_kernels() {
        let (grid, share) = Table::<F, 1>::grid(len);
        let blocks = grid.blocks.x as usize;
        let mut runs_on = device.zeroed_scratch(blocks)?;
        // SAFETY: this is the table's grid.
        unsafe {
            add_segments::launch::<P, F>(
                device,
                grid,
                x,
                offsets,
                columns,
                share,
                &mut *runs_on,
                sums,
            )
        }?;
        let grid = Grid::cover(blocks);
        return round_the_rest::launch::<P, F>(
            device, grid, offsets, columns, share, &*runs_on, sums,
        );
    }
    let (x, offsets) =
        (direct::elements(device, "x", x)?, direct::elements(device, "offsets", offsets)?);
    let segments = Segments { offsets, columns, count };
    // About as much work as is worth waking another thread for.
    let group = ((1 << 16) / (len / count.max(1) + 16)).max(1);
    let groups = direct::elements_mut(device, "sums", sums)?.chunks_mut(group).enumerate();
    direct::on_all_cores(groups, |(number, sums)| {
        for (index, sum) in (number * group..).zip(sums) {
            let (terms, mut total) = (&x[segments.range(index)], Accumulator::new());
            add_on_all_cores::<F, 1>(&mut total, terms, terms);
            *sum = total.round::<P>();
        }
    });
    Ok(())
}

#[inline]
fn is_faulty(offsets: &[usize], index: usize, len: usize) -> bool {
    offsets[index] > offsets[index + 1] || offsets[index + 1] > len
}

/// Rows of `columns` if there are no `offsets`.
#[derive(Clone, Copy)]
struct Segments<'a> {
    offsets: &'a [usize],
    columns: usize,
    count: usize,
}

impl Segments<'_> {
    #[inline]
    fn range(self, index: usize) -> Range<usize> {
        match self.offsets {
            [] => index * self.columns..(index + 1) * self.columns,
            offsets => offsets[index]..offsets[index + 1],
        }
    }

    /// The number of segments that start before this term.
    #[inline]
    fn before(self, term: usize) -> usize {
        match self.offsets {
            [] if self.columns == 0 => {
                if term == 0 {
                    0
                } else {
                    self.count
                }
            }
            [] => term.div_ceil(self.columns).min(self.count),
            offsets => offsets[..self.count].partition_point(|&start| start < term),
        }
    }
}

#[inline]
fn is_long<F: Summand>(range: &Range<usize>) -> bool {
    range.len() > Table::<F, 1>::THREAD_TERMS
}

/// Raises `from_end[0]` to the number of segments from the first faulty one on. It is generic so
/// that only a program which calls it compiles it.
#[kernel(on_demand)]
#[allow(clippy::extra_unused_type_parameters)]
fn find_fault<F>(offsets: &[usize], len: usize, from_end: &Scatter<u64>) {
    let (index, count) = (thread::index(), offsets.len() - 1);
    if index < count && is_faulty(offsets, index, len) {
        crate::atomic::fetch_max(from_end, 0, (count - index) as u64);
    }
}

/// `runs_on` has an accumulator for each block, for its last segment if that is long and runs on.
///
/// # Safety
/// The grid and `share` must be those of [`Table::grid`].
#[kernel(on_demand, max_threads = 128)]
unsafe fn add_segments<P: Policy, F: Summand>(
    x: &[F],
    offsets: &[usize],
    columns: usize,
    share: usize,
    runs_on: &Scatter<Accumulator<F>>,
    sums: &Scatter<F>,
) {
    let (segments, terms) = (Segments { offsets, columns, count: sums.len() }, Terms::new(x, x));
    let (own, threads) = (thread::thread_idx_x() as usize, Table::<F, 1>::THREADS);
    let (start, end) = (block::index() * share, (block::index() + 1) * share);
    // The last block also has the empty segments at the very end.
    let is_last = block::index() + 1 == block::count();
    let owned = segments.before(start)..if is_last { segments.count } else { segments.before(end) };
    // SAFETY: the caller's promise.
    let table = unsafe { Table::<F, 1>::cleared() };

    // The segment before the first of its own may run on into this block's share.
    for first in (owned.start.saturating_sub(1)..owned.end).step_by(threads) {
        let index = first + own;
        let range = if index < owned.end { segments.range(index) } else { 0..0 };
        if owned.contains(&index) && !is_long::<F>(&range) {
            sums.set(index, short_sum::<P, F>(table.0, own, &x[range.clone()]));
        }
        if !thread::sync_threads_or(is_long::<F>(&range)) {
            continue;
        }
        for index in first..owned.end.min(first + threads) {
            let range = segments.range(index);
            if !is_long::<F>(&range) || range.end <= start {
                continue;
            }
            // SAFETY: a barrier follows its last use.
            let sum = unsafe { table.sum(terms, range.start.max(start)..range.end.min(end)) };
            if range.start < start || range.end > end {
                Table::<F, 1>::merge(&mut Shared::at(runs_on, range.start / share), sum);
            } else if own == 0 {
                sums.set(index, sum.round::<P>());
            }
            thread::sync_threads();
        }
    }
}

/// Adds and rounds in one column, which it leaves clear.
#[inline]
fn short_sum<P: Policy, F: Summand>(columns: Columns<F, 1>, own: usize, terms: &[F]) -> F {
    let (mut flags, mut start, mut end) = (Flags::default(), Columns::<F, 1>::ROWS, 0);
    for term in terms.iter().map(|&x| Term([x])) {
        flags |= term.flags();
        let pieces @ Pieces { row, .. } = Columns::split(term);
        columns.add(own, pieces);
        (start, end) = (start.min(row), end.max(row + Columns::<F, 1>::PIECES));
    }
    let exponent = F::LOWEST_EXPONENT + 32 * (Columns::<F, 1>::FIRST_DIGIT + start) as i32;
    let mut words = (start..end).map(|row| columns.take(row, own));
    let value = digits::value::<P>(flags, &mut words, exponent);
    // An infinite sum needs no digit.
    words.for_each(drop);
    rounded::<P, F>(value)
}

/// Rounds the long segments that ran past the share of their first block.
#[kernel(on_demand)]
fn round_the_rest<P: Policy, F: Summand>(
    offsets: &[usize],
    columns: usize,
    share: usize,
    runs_on: &[Accumulator<F>],
    sums: &Scatter<F>,
) {
    let (segments, block) = (Segments { offsets, columns, count: sums.len() }, thread::index());
    let (start, end) = (block * share, (block + 1) * share);
    let Some((total, index)) = runs_on.get(block).zip(segments.before(end).checked_sub(1)) else {
        return;
    };
    let range = segments.range(index);
    if is_long::<F>(&range) && range.start >= start && range.end > end {
        sums.set(index, total.round::<P>());
    }
}
