//! A tiled matrix product whose `lower` and `upper` instances enclose the exact one.
//!
//! Every factor is an input and every step is one fma, so each rounding errs to the same side.

use std::array;

use gpu_math::prelude::*;

const THREADS: usize = 256;
/// A block computes a square of this side, and a thread four squares of side 4 in it.
const SIDE: usize = 128;
/// The terms of each sum that are in shared memory at once.
const DEPTH: usize = 8;

type Quad = Vector<f32, 4>;

/// A block for each square of the product.
pub fn grid(rows: usize, columns: usize) -> Grid {
    let blocks = |length: usize| length.div_ceil(SIDE).try_into().unwrap_or(u32::MAX);
    Grid::new((blocks(columns), blocks(rows)), THREADS as u32)
}

/// `c = a * b`, for row-major matrices of `rows` by `inner` and `inner` by `columns`.
#[kernel(instances(lower = <Rd>, upper = <Ru>), max_threads = THREADS, min_blocks = 2)]
#[gpu_math(policy = P)]
pub fn matmul<P: Policy>(shape: [u32; 3], a: &[f32], b: &[f32], c: &Scatter<f32>) {
    let [rows, inner, columns] = shape.map(|length| length as usize);
    assert!(thread::block_dim_x() as usize == THREADS, "a block must have 256 threads along x");
    assert!(
        a.len() == rows * inner && b.len() == inner * columns && c.len() == rows * columns,
        "the matrices do not have the given shape"
    );
    let own = thread::thread_idx_x() as usize % THREADS;
    let starts = |block: u32, blocks: u32, end: usize| {
        (block as usize * SIDE..end).step_by(blocks as usize * SIDE)
    };
    for top in starts(thread::block_idx_y(), thread::grid_dim_y(), rows) {
        for left in starts(thread::block_idx_x(), thread::grid_dim_x(), columns) {
            let sums = square::<P>(&a[top * inner..], inner, b, left, columns, own);
            for (i, sums) in sums.iter().enumerate() {
                for (j, &sum) in sums.iter().enumerate() {
                    let (row, column) = (top + place(own / 16, i), left + place(own % 16, j));
                    if row < rows && column < columns {
                        c.set(row * columns + column, sum);
                    }
                }
            }
        }
    }
}

/// Where a thread's eight rows, or columns, lie. Two runs of four avoid bank conflicts.
#[inline]
fn place(thread: usize, index: usize) -> usize {
    index / 4 * (SIDE / 2) + thread * 4 + index % 4
}

/// A thread's share of the product of the first rows of `a` and the columns of `b` from `left` on.
#[gpu_math(policy = P)]
#[inline(always)]
fn square<P: Policy>(
    a: &[f32],
    inner: usize,
    b: &[f32],
    left: usize,
    columns: usize,
    own: usize,
) -> [[f32; 8]; 8] {
    const QUADS: usize = SIDE / 4;
    // Each has two halves, so that one is filled while the other is read. The rows of the first
    // are columns of `a`, padded against bank conflicts.
    let a_tiles = shared!(Quad; 2 * DEPTH * (QUADS + 1));
    let b_tiles = shared!(Quad; 2 * DEPTH * QUADS);
    let (a_term, a_quad, b_term, b_quad) = (own % DEPTH, own / DEPTH, own / QUADS, own % QUADS);

    // Terms past the end are zero. Columns past the end hold other values, but are never stored.
    let fetch = |first: usize| {
        let or_zero = |value: Option<&f32>| value.copied().unwrap_or(0.0);
        let a_start =
            if first + a_term < inner { 4 * a_quad * inner + first + a_term } else { a.len() };
        let b_start = (first + b_term) * columns + left + 4 * b_quad;
        (
            Vector(array::from_fn(|i| or_zero(a.get(a_start + i * inner)))),
            Vector(array::from_fn(|i| or_zero(b.get(b_start + i)))),
        )
    };

    let mut sums = [[0.0; 8]; 8];
    let mut next = fetch(0);
    for step in 0..inner.div_ceil(DEPTH) {
        let half = step % 2 * DEPTH;
        a_tiles.set((half + a_term) * (QUADS + 1) + a_quad, next.0);
        b_tiles.set((half + b_term) * QUADS + b_quad, next.1);
        thread::sync_threads();
        next = fetch((step + 1) * DEPTH);
        for term in 0..DEPTH {
            let eight = |tiles: &Scatter<Quad>, start: usize| -> [f32; 8] {
                bytemuck::cast([tiles.get(start), tiles.get(start + QUADS / 2)])
            };
            let column = eight(&a_tiles, (half + term) * (QUADS + 1) + own / 16);
            let row = eight(&b_tiles, (half + term) * QUADS + own % 16);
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
