//! Products on the CPU, blocked for its caches.
//!
//! A task computes one square of the result. It packs a panel of each factor into strips, and adds
//! the product of each pair of strips to a *tile* of sums. Each sum still takes its terms in order.

#[cfg(all(target_arch = "x86_64", target_pointer_width = "64", not(miri)))]
mod x86;

use std::vec;

use bytemuck::{Pod, Zeroable};

use super::chain::Chain;
use super::plan::{Factor, Plan, Product};
use crate::cpu::{Batch, LIMITS, Launch};
use crate::{Error, vectorized};

const NAME: &str = "matmul";
/// A square and a pair of panels fit in an L2 cache.
const SIDE: usize = 192;
/// The terms of a panel. A pair of strips fits in an L1 cache.
const DEPTH: usize = 256;
/// A tile has this many rows of 64 bytes, and so fits in AVX's registers.
const TILE_ROWS: usize = 6;

const fn tile_columns<T>() -> usize {
    64 / size_of::<T>()
}

/// Adds the product of two strips, each of which is packed term after term, to a tile.
type AddToTile<T> = fn(&[T], &[T], &mut [T]);

/// The addresses of `a`, `b` and `c`.
struct Matrices<T>([*mut T; 3]);

// SAFETY: the tasks only read the factors, and each has its own square of the result.
unsafe impl<T> Sync for Matrices<T> {}

pub fn multiply<C: Chain>(
    Product { plan, a, b, c, .. }: Product<'_, C::Element>,
) -> Result<(), Error> {
    let grid = plan.grid(SIDE, 1);
    if grid.is_empty() {
        return Ok(());
    }
    grid.check(NAME, LIMITS)?;
    let loans = [a.lend(), b.lend(), c.lend_mut()];
    let matrices = Matrices(loans.each_ref().map(|loan| loan.span.start.cast()));
    let across = plan.b.lines.div_ceil(SIDE);
    let run = |batch: Batch| {
        batch.run::<false>(|task| {
            let corner = [task.index / across * SIDE, task.index % across * SIDE];
            // SAFETY: the memory holds what the plan names, and no other task has this square.
            unsafe { compute_square::<C>(&plan, &matrices, corner) }
        });
    };
    // As a launch, it works after a `fork`, and refuses a foreign floating-point mode.
    Launch { kernel: NAME, grid, may_wait: false, is_gpu_code: false, single_owners: 0, run: &run }
        .run()
}

/// # Safety
/// The matrices must hold what `plan` names, and nothing else may use this square of the result.
#[inline(never)]
unsafe fn compute_square<C: Chain>(
    plan: &Plan,
    &Matrices([a, b, c]): &Matrices<C::Element>,
    [top, left]: [usize; 2],
) {
    let (rows, columns) = ((plan.a.lines - top).min(SIDE), (plan.b.lines - left).min(SIDE));
    let width = tile_columns::<C::Element>();
    let (tile_len, padded_rows) = (TILE_ROWS * width, rows.next_multiple_of(TILE_ROWS));
    let padded_columns = columns.next_multiple_of(width);
    let zeros = |len| vec![C::Element::zeroed(); len];
    // The tiles go down the square before they go across, and so do the sums in memory.
    let mut sums = zeros(padded_rows * padded_columns);
    let each_sum = |sums: &mut [C::Element], visit: fn(&mut C::Element, &mut C::Element)| {
        for row in 0..rows {
            // SAFETY: the caller's promise.
            let results = unsafe {
                core::slice::from_raw_parts_mut(
                    c.add((top + row) * plan.row_stride + left),
                    columns,
                )
            };
            for (strip, results) in
                sums.chunks_mut(padded_rows * width).zip(results.chunks_mut(width))
            {
                strip[row * width..]
                    .iter_mut()
                    .zip(results)
                    .for_each(|(sum, result)| visit(sum, result));
            }
        }
    };
    if plan.adds != 0 {
        each_sum(&mut sums, |sum, result| *sum = *result);
    }

    let most_terms = plan.terms.min(DEPTH);
    let (mut a_panel, mut b_panel) =
        (zeros(padded_rows * most_terms), zeros(padded_columns * most_terms));
    for first in (0..plan.terms).step_by(DEPTH) {
        let terms = (plan.terms - first).min(DEPTH);
        let (a_panel, b_panel) =
            (&mut a_panel[..padded_rows * terms], &mut b_panel[..padded_columns * terms]);
        // SAFETY: the caller's promise.
        unsafe {
            pack(a, plan.a, [top, first], [TILE_ROWS, terms], a_panel);
            pack(b, plan.b, [left, first], [width, terms], b_panel);
        }
        let add_to_tile = fastest::<C>(a_panel, b_panel);
        let mut tiles = sums.chunks_exact_mut(tile_len);
        for b_strip in b_panel.chunks_exact(width * terms) {
            for (a_strip, tile) in a_panel.chunks_exact(TILE_ROWS * terms).zip(&mut tiles) {
                add_to_tile(a_strip, b_strip, tile);
            }
        }
    }
    each_sum(&mut sums, |sum, result| *result = C::finish(*sum));
}

/// Fills `panel` with strips of `width` lines and so many `terms`. Past the factor's last line it
/// repeats that line, and nothing uses those sums.
///
/// # Safety
/// `matrix` must hold the lines of `factor`, and each must have these terms.
#[inline(always)]
unsafe fn pack<T: Pod>(
    matrix: *const T,
    factor: Factor,
    [first_line, first_term]: [usize; 2],
    [width, terms]: [usize; 2],
    panel: &mut [T],
) {
    for (index, strip) in panel.chunks_exact_mut(width * terms).enumerate() {
        let first_line = first_line + index * width;
        let last = (factor.lines - first_line).min(width) - 1;
        for (term, to) in (first_term..).zip(strip.chunks_exact_mut(width)) {
            // SAFETY: the caller's promise.
            unsafe {
                let from = matrix.add(first_line * factor.line_stride + term * factor.term_stride);
                if factor.line_stride == 1 && last + 1 == width {
                    to.copy_from_slice(core::slice::from_raw_parts(from, width));
                    continue;
                }
                for (line, to) in to.iter_mut().enumerate() {
                    *to = *from.add(line.min(last) * factor.line_stride);
                }
            }
        }
    }
}

#[allow(unused_variables)]
fn fastest<C: Chain>(a_panel: &[C::Element], b_panel: &[C::Element]) -> AddToTile<C::Element> {
    #[cfg(all(target_arch = "x86_64", target_pointer_width = "64", not(miri)))]
    if let Some(add_to_tile) = x86::for_panels::<C>(a_panel, b_panel) {
        return add_to_tile;
    }
    add_by_steps::<C>
}

/// The [`AddToTile`] for any processor and any elements.
fn add_by_steps<C: Chain>(a_strip: &[C::Element], b_strip: &[C::Element], tile: &mut [C::Element]) {
    vectorized(
        #[inline(always)]
        || {
            let width = const { tile_columns::<C::Element>() };
            for (a, b) in a_strip.chunks_exact(TILE_ROWS).zip(b_strip.chunks_exact(width)) {
                for (&a, sums) in a.iter().zip(tile.chunks_exact_mut(width)) {
                    sums.iter_mut().zip(b).for_each(|(sum, &b)| *sum = C::step(a, b, *sum));
                }
            }
        },
    );
}
