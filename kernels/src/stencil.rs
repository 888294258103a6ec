//! One step of the heat equation on a plate with insulated edges.
//!
//! The weights are positive, so `lower` and `upper` stay bounds after any number of steps.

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
        let Some(cells) = tile.whole_mut() else {
            for row in top..rows {
                if let Some(cell) = tile.get_mut(row - top, 0) {
                    *cell = alone::<P>(old, columns, row, column);
                }
            }
            continue;
        };
        // Every line has the same length, so one check of the columns serves them all.
        let mut rest = &old[top * columns..];
        let lines: [_; HEIGHT] =
            std::array::from_fn(|_| rest.split_off(..columns).expect("the line is inside"));
        let mut north = old[top.saturating_sub(1) * columns + column];
        let lines = lines.map(|line| three(line, column));
        let bottom = rest.get(column).copied().unwrap_or(lines[HEIGHT - 1][1]);
        for row in 0..HEIGHT {
            let south = lines.get(row + 1).map_or(bottom, |line| line[1]);
            cells[row][0] = mean::<P>(north, lines[row], south);
            north = lines[row][1];
        }
    }
}

/// A cell and those beside it. At an edge it stands in for the one that it lacks.
#[inline]
fn three(line: &[f32], column: usize) -> [f32; 3] {
    [column.saturating_sub(1), column, (column + 1).min(line.len() - 1)].map(|index| line[index])
}

/// One cell of a tile that overhangs the plate.
#[cold]
#[inline(never)]
fn alone<P: Policy>(old: &[f32], columns: usize, row: usize, column: usize) -> f32 {
    let line = three(&old[row * columns..][..columns], column);
    let south = old.get((row + 1) * columns + column).copied().unwrap_or(line[1]);
    mean::<P>(old[row.saturating_sub(1) * columns + column], line, south)
}

#[gpu_math(policy = P)]
#[inline]
fn mean<P: Policy>(north: f32, [west, middle, east]: [f32; 3], south: f32) -> f32 {
    ((north + south) + (west + east)).mul_add(0.125, 0.5 * middle)
}
