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
        if 0 < top
            && top + HEIGHT < rows
            && 0 < column
            && column + 1 < columns
            && let Some(cells) = tile.whole_mut()
        {
            // Away from the edges, one check covers the three cells of each line.
            let mut rest = &old[(top - 1) * columns + column - 1..];
            let lines: [[f32; 3]; HEIGHT + 2] = std::array::from_fn(|line| {
                let cells = rest.split_off(..if line <= HEIGHT { columns } else { 3 });
                *cells.and_then(<[_]>::first_chunk).expect("the line is inside")
            });
            for row in 0..HEIGHT {
                cells[row][0] = mean::<P>(lines[row][1], lines[row + 1], lines[row + 2][1]);
            }
        } else {
            for row in top..rows.min(top + HEIGHT) {
                *tile.get_mut(row - top, 0).expect("the cell is inside") =
                    at_edge::<P>(old, columns, row * columns, column);
            }
        }
    }
}

/// The cell in `column` of the row at `start`. It stands in for each neighbour that it lacks.
#[cold]
#[inline(never)]
fn at_edge<P: Policy>(old: &[f32], columns: usize, start: usize, column: usize) -> f32 {
    let (line, own) = (&old[start..][..columns], start + column);
    let or_own = |cell: Option<&f32>| *cell.unwrap_or(&old[own]);
    let [west, east] = [column.wrapping_sub(1), column + 1].map(|index| or_own(line.get(index)));
    let [north, south] =
        [own.wrapping_sub(columns), own + columns].map(|index| or_own(old.get(index)));
    mean::<P>(north, [west, old[own], east], south)
}

#[gpu_math(policy = P)]
#[inline]
fn mean<P: Policy>(north: f32, [west, middle, east]: [f32; 3], south: f32) -> f32 {
    ((north + south) + (west + east)).mul_add(0.125, 0.5 * middle)
}
