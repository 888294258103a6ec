//! One step of the heat equation on a plate with insulated edges.
//!
//! The weights are positive, so `lower` and `upper` stay bounds after any number of steps.

use std::array;

use gpu_math::prelude::*;

/// The rows that one thread does, reusing what it has read.
const HEIGHT: usize = 8;

/// A thread for each column of each band of rows.
pub fn grid(rows: usize, columns: usize) -> Grid {
    Grid::cover_2d(columns, rows.div_ceil(HEIGHT), (128, 2))
}

/// Each cell of `new` is half that of `old`, plus an eighth of each of its four neighbours.
#[kernel(instances(lower = <Rd>, upper = <Ru>))]
#[gpu_math(policy = P)]
pub fn diffuse<P: Policy>(old: &[f32], new: &mut Disjoint<f32, Tiles<HEIGHT, 1>>) {
    assert!(old.len() == new.len(), "the plates differ in size");
    let (rows, columns) = (new.rows(), new.columns());
    for mut tile in new.owned() {
        let (top, column) = tile.origin();
        let (west, east) = (column.saturating_sub(1), (column + 1).min(columns - 1));
        // `line` counts from the row above the tile.
        let at = |line: usize, column: usize| {
            old[(top + line).saturating_sub(1).min(rows - 1) * columns + column]
        };
        let middle: [f32; HEIGHT + 2] = array::from_fn(|line| at(line, column));
        let sides: [_; HEIGHT] = array::from_fn(|row| (at(row + 1, west), at(row + 1, east)));
        for row in 0..HEIGHT {
            if let Some(cell) = tile.get_mut(row, 0) {
                let around = (middle[row] + middle[row + 2]) + (sides[row].0 + sides[row].1);
                *cell = around.mul_add(0.125, 0.5 * middle[row + 1]);
            }
        }
    }
}
