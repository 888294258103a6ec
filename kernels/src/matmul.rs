//! A tiled matrix product whose `lower` and `upper` instances enclose the exact one.
//!
//! Every factor is an input and every step is one fma, so each rounding errs to the same side.

use std::array;

use gpu_math::prelude::*;

/// With this limit, indices have 32 bits, which saves registers.
const MAX_SIDE: u32 = 65_000;
const THREADS: u32 = 256;
/// A block computes a square of this side, and a thread four squares of side 4 in it.
const SIDE: u32 = 128;
/// The terms of each sum that are in shared memory at once.
const DEPTH: u32 = 8;

type Quad = Vector<f32, 4>;

/// A block for each square of the product.
pub fn grid(rows: usize, columns: usize) -> Grid {
    let blocks = |length: usize| length.div_ceil(SIDE as usize).try_into().unwrap_or(u32::MAX);
    Grid::new((blocks(columns), blocks(rows)), THREADS)
}

/// `c = a * b`, for row-major matrices of `rows` by `inner` and `inner` by `columns`.
#[kernel(instances(lower = <Rd>, upper = <Ru>), max_threads = THREADS, min_blocks = 2)]
#[gpu_math(policy = P)]
pub fn matmul<P: Policy>(shape: [u32; 3], a: &[f32], b: &[f32], c: &Scatter<f32>) {
    let [rows, inner, columns] = shape;
    assert!(rows.max(inner).max(columns) <= MAX_SIDE, "a side may have 65,000 elements");
    assert!(thread::block_dim_x() == THREADS, "a block must have 256 threads along x");
    assert!(
        [a.len(), b.len(), c.len()]
            == [rows * inner, inner * columns, rows * columns].map(|n| n as usize),
        "the matrices do not have the given shape"
    );
    let own = thread::thread_idx_x() % THREADS;
    let starts = |block: u32, blocks: u32, end: u32| {
        (block..end.div_ceil(SIDE)).step_by(blocks as usize).map(|square| square * SIDE)
    };
    for top in starts(thread::block_idx_y(), thread::grid_dim_y(), rows) {
        for left in starts(thread::block_idx_x(), thread::grid_dim_x(), columns) {
            let sums = square::<P>(a, b, [top, left], inner, columns, own);
            for (i, sums) in sums.iter().enumerate() {
                for (j, &sum) in sums.iter().enumerate() {
                    let (row, column) =
                        (top + place(own / 16, i as u32), left + place(own % 16, j as u32));
                    if row < rows && column < columns {
                        c.set((row * columns + column) as usize, sum);
                    }
                }
            }
        }
    }
}

/// Where a thread's eight rows, or columns, lie. Two runs of four avoid bank conflicts.
#[inline]
fn place(thread: u32, index: u32) -> u32 {
    index / 4 * (SIDE / 2) + thread * 4 + index % 4
}

/// A thread's share of the square of the product that starts at `top` and `left`.
#[gpu_math(policy = P)]
#[inline(always)]
fn square<P: Policy>(
    a: &[f32],
    b: &[f32],
    [top, left]: [u32; 2],
    inner: u32,
    columns: u32,
    own: u32,
) -> [[f32; 8]; 8] {
    const QUADS: u32 = SIDE / 4;
    // Each has two halves, so that one is filled while the other is read. The rows of the first
    // are columns of `a`, padded against bank conflicts. In a power of two, checks fold away.
    let (a_tiles, b_tiles) = (shared!(Quad; 1024), shared!(Quad; 512));
    let (a_term, a_quad, b_term, b_quad) = (own % DEPTH, own / DEPTH, own / QUADS, own % QUADS);

    // Terms past the end are zero. Columns past the end hold other values, but are never stored.
    let fetch = |first: u32| {
        let quad = |matrix: &[f32], term: u32, start: u32, step: u32| {
            let read = |index: u32| matrix.get(index as usize).filter(|_| term < inner);
            Vector(array::from_fn(|i| read(start + i as u32 * step).copied().unwrap_or(0.0)))
        };
        let (a_term, b_term) = (first + a_term, first + b_term);
        (
            quad(a, a_term, (top + 4 * a_quad) * inner + a_term, inner),
            quad(b, b_term, b_term * columns + left + 4 * b_quad, 1),
        )
    };

    let mut sums = [[0.0; 8]; 8];
    let mut next = fetch(0);
    for step in 0..inner.div_ceil(DEPTH) {
        let (a_half, b_half) = (step % 2 * 512, step % 2 * 256);
        a_tiles.set((a_half + a_term * (QUADS + 1) + a_quad) as usize, next.0);
        b_tiles.set((b_half + b_term * QUADS + b_quad) as usize, next.1);
        thread::sync_threads();
        next = fetch((step + 1) * DEPTH);
        for term in 0..DEPTH {
            let eight = |tiles: &Scatter<Quad>, start: u32, offset: u32| -> [f32; 8] {
                let start = start as usize + offset as usize;
                bytemuck::cast([tiles.get(start), tiles.get(start + QUADS as usize / 2)])
            };
            let column = eight(&a_tiles, a_half + own / 16, term * (QUADS + 1));
            let row = eight(&b_tiles, b_half + own % 16, term * QUADS);
            for i in 0..8 {
                for j in 0..8 {
                    sums[i][j] = column[i].mul_add(row[j], sums[i][j]);
                }
            }
        }
    }
    thread::sync_threads();
    sums
}
