//! Each layout gives every element to exactly one thread, whatever the launch's shape.

use gpu_math::prelude::*;

use crate::Outcome;

gpu_math_test_support::on_both_backends! {
    tests: every_layout_covers_each_element_once, coordinates_follow_cuda;
    kernels: by_element, by_row, by_block_row, by_tile, coordinates
}

// Each adds a number that names the place, so a second visit or a wrong index shows.

#[kernel]
fn by_element(out: &mut Disjoint<usize>) {
    out.owned().for_each(|(i, out)| *out += i + 1);
}

#[kernel]
fn by_row(out: &mut Disjoint<usize, Rows>) {
    for (row, values) in out.owned() {
        let start = row * values.len();
        values.iter_mut().enumerate().for_each(|(column, out)| *out += start + column + 1);
    }
}

#[kernel]
fn by_block_row(out: &mut Disjoint<usize, BlockRows>) {
    let columns = out.columns();
    for (row, mut values) in out.owned() {
        values.owned().for_each(|(column, out)| *out += row * columns + column + 1);
    }
}

#[kernel]
fn by_tile(out: &mut Disjoint<usize, Tiles<2, 3>>) {
    let columns = out.columns();
    for mut tile in out.owned() {
        let (top, left) = tile.origin();
        for (row, column) in (0..3).flat_map(|row| (0..4).map(move |column| (row, column))) {
            if let Some(out) = tile.get_mut(row, column) {
                *out += (top + row) * columns + left + column + 1;
            }
        }
    }
}

fn every_layout_covers_each_element_once(device: &Device) -> Outcome {
    let grids =
        [Grid::new(1, 1), Grid::new(3, 5), Grid::new((2, 3, 2), (3, 2, 2)), Grid::new(9, 200)];
    for (grid, (rows, columns)) in
        grids.into_iter().flat_map(|g| [(0, 4), (1, 1), (7, 11), (40, 33)].map(|s| (g, s)))
    {
        let mut out = device.zeros(rows * columns)?;
        by_element::launch(device, grid, &mut out)?;
        by_row::launch(device, grid, &mut out.matrix(columns)?)?;
        by_block_row::launch(device, grid, &mut out.matrix(columns)?)?;
        by_tile::launch(device, grid, &mut out.matrix(columns)?)?;
        let expected = Vec::from_iter((1..=rows * columns).map(|place| 4 * place));
        assert_eq!(out.to_vec()?, expected, "{rows} by {columns} on {grid:?}");
    }
    Ok(())
}

#[kernel]
fn coordinates(out: &Scatter<[u32; 6]>) {
    let (block, thread) = (thread::block_idx(), thread::thread_idx());
    out.set(thread::index(), [block.z, block.y, block.x, thread.z, thread.y, thread.x]);
}

fn coordinates_follow_cuda(device: &Device) -> Outcome {
    let sizes = [2, 3, 4, 3, 5, 2];
    let mut out = device.zeros(720)?;
    coordinates::launch(device, Grid::new((4, 3, 2), (2, 5, 3)), &mut out)?;
    for (index, digits) in (0..).zip(out.to_vec()?) {
        assert!(digits.iter().zip(sizes).all(|(&digit, size)| digit < size));
        assert_eq!(
            digits.iter().zip(sizes).fold(0, |number, (digit, size)| number * size + digit),
            index
        );
    }
    Ok(())
}
