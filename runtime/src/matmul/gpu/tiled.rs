//! The kernel. A block computes one square of the result, and keeps its sums in registers.
//!
//! It takes the terms a panel at a time, in a pipeline. While it multiplies one pair of panels from
//! shared memory, it reads the next pair from global memory into registers. And while it multiplies
//! one slice of the panels, it reads the next slice from shared memory.

use bytemuck::Zeroable;

use super::copier::Copier;
use super::cores::Core;
use crate::kernel::hardware::{afresh, pin_accesses};
use crate::macros::kernel;
use crate::matmul::chain::Chain;
use crate::matmul::plan::Plan;
use crate::{Scatter, shared, thread};

/// Shared memory holds a pair that is being multiplied, and a pair that is being filled.
pub const PANELS: usize = 4;

/// # Safety
/// The matrices must hold what `plan` names. The grid must be `plan.grid(K::SIDE, K::THREADS)`, with
/// shared memory for [`PANELS`].
#[kernel(on_demand, max_threads = K::THREADS, min_blocks = K::BLOCKS)]
pub unsafe fn tiled<K: Core<RUN>, const RUN: usize>(
    plan: Plan,
    a: &[K::Element],
    b: &[K::Element],
    c: &Scatter<K::Element>,
) {
    let own = thread::thread_idx_x() as usize % K::THREADS;
    let mut sums = K::Sums::zeroed();
    if plan.adds != 0 {
        // SAFETY: the element is in the matrix, and only this thread uses it.
        each_result::<K, RUN>(&plan, c, &mut sums, |sum, result| *sum = unsafe { *result });
    }

    let [top, left] = square(&plan, K::SIDE, thread::block_idx_x());
    let start = shared::dynamic_ptr().cast::<K::Element>();
    let panel = |index: usize| start.wrapping_add(index * K::PANEL_LEN);
    let (mut pair, mut other_pair) = ([panel(0), panel(1)], [panel(2), panel(3)]);
    let copies_early = K::copies_early(own);
    // SAFETY: the copier stays within the matrices, and the panels within shared memory. A barrier
    // comes between the writes to a pair and its reads, and between those and the next writes.
    unsafe {
        let mut copier = Copier::<K, RUN>::new(&plan, [a, b], [top, left], own);
        copier.fill(pair, 0);
        thread::sync_threads();
        let mut slice = K::read_slice(pair, own, 0);
        for step in 0..plan.terms.div_ceil(K::DEPTH) {
            advance::<K, RUN>(&mut slice, &mut sums, K::read_slice(pair, own, K::SLICE_DEPTH));
            if copies_early {
                copier.fill(other_pair, step + 1);
            }
            for index in 2..K::DEPTH / K::SLICE_DEPTH {
                let next = K::read_slice(pair, own, index * K::SLICE_DEPTH);
                advance::<K, RUN>(&mut slice, &mut sums, next);
            }
            if !copies_early {
                copier.fill(other_pair, step + 1);
            }
            thread::sync_threads();
            // The last slice is kept until now, to hide the wait for the next pair's first.
            (pair, other_pair) = (other_pair, pair);
            let next = K::read_slice(pair, own, 0);
            // LLVM would otherwise move those reads to the start of the next step.
            pin_accesses();
            advance::<K, RUN>(&mut slice, &mut sums, next);
        }
    }

    // SAFETY: the element is in the matrix, and only this thread uses it.
    each_result::<K, RUN>(&plan, c, &mut sums, |sum, result| unsafe {
        *result = K::Chain::finish(*sum)
    });
}

/// Multiplies `slice`, and puts `next` in its place.
#[inline(always)]
fn advance<K: Core<RUN>, const RUN: usize>(
    slice: &mut K::Slice,
    sums: &mut K::Sums,
    next: K::Slice,
) {
    K::multiply(slice, sums);
    *slice = next;
}

/// Visits each of this thread's sums that is within the result, with its place there.
#[inline(always)]
fn each_result<K: Core<RUN>, const RUN: usize>(
    plan: &Plan,
    c: &Scatter<K::Element>,
    sums: &mut K::Sums,
    visit: impl Fn(&mut K::Element, *mut K::Element),
) {
    let [top, left] = square(plan, K::SIDE, afresh(thread::block_idx_x() as usize) as u32);
    let [down, across] = K::corner(afresh(thread::thread_idx_x() as usize));
    let (row, column) = (top + down, left + across);
    let [rows, columns] = [(plan.a.lines, row), (plan.b.lines, column)]
        .map(|(end, first)| end.saturating_sub(first).min(K::SIDE) as u32);
    let first = row.wrapping_mul(plan.row_stride).wrapping_add(column);
    let corner = c.as_mut_ptr().wrapping_add(first);
    K::each_sum(
        sums,
        #[inline(always)]
        |down, across, sum| {
            let len = if (down as u32) < rows { columns } else { 0 };
            if (across as u32) < len {
                let start = corner.wrapping_add(down.wrapping_mul(plan.row_stride));
                visit(sum, start.wrapping_add(across));
            }
        },
    );
}

/// The first row and column of a block's square. Blocks go down a band of rows before they go
/// across, so that those which run together share most of their panels in the L2 cache.
#[inline]
fn square(plan: &Plan, side: usize, block: u32) -> [usize; 2] {
    const BAND: u32 = 12;
    let [down, across] = [plan.a.lines, plan.b.lines].map(|lines| lines.div_ceil(side) as u32);
    // No count is 0. Saying so spares the kernel a way to panic.
    let band_len = across.saturating_mul(BAND).max(1);
    let (first, in_band) = (block / band_len * BAND, block % band_len);
    let height = (down - first).clamp(1, BAND);
    [first + in_band % height, in_band / height].map(|square| square as usize * side)
}
