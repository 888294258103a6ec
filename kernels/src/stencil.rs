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
    let mean = |north: f32, [west, middle, east]: [f32; 3], south: f32| {
        ((north + south) + (west + east)).mul_add(0.125, 0.5 * middle)
    };
    for mut tile in new.owned() {
        let (top, column) = tile.origin();
        if 0 < top && top + HEIGHT < rows && 0 < column && column + 1 < columns {
            // Away from the edges, one check covers the three cells of each line.
            let start = (top - 1) * columns + column - 1;
            let lines: [[f32; 3]; HEIGHT + 2] = std::array::from_fn(|line| {
                *old[start + line * columns..].first_chunk().expect("the line is inside")
            });
            for (row, [above, line, below]) in lines.array_windows().enumerate() {
                if let Some(cell) = tile.get_mut(row, 0) {
                    *cell = mean(above[1], *line, below[1]);
                }
            }
            continue;
        }
        let beside =
            |index: usize, end: usize| [index.saturating_sub(1), index, (index + 1).min(end - 1)];
        for row in top..rows.min(top + HEIGHT) {
            let [north, line, south] = beside(row, rows).map(|row| row * columns);
            let line = beside(column, columns).map(|column| old[line + column]);
            if let Some(cell) = tile.get_mut(row - top, 0) {
                *cell = mean(old[north + column], line, old[south + column]);
            }
        }
    }
}
