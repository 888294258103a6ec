use gpu_math_kernels::stencil::{diffuse, grid};

use super::*;

on_both_backends! {
    runner: crate::with_same_bits; tests: check;
    kernels: diffuse::lower, diffuse::upper
}

/// Each cell gains an eighth of its difference from each neighbour that it has. It is exact for
/// the first several steps from `fixed_point`.
fn step(old: &[f64], columns: usize) -> Vec<f64> {
    let cell = |i: usize| {
        let (west, east) = (!i.is_multiple_of(columns), !(i + 1).is_multiple_of(columns));
        let neighbours =
            [i.checked_sub(columns), Some(i + columns), west.then(|| i - 1), east.then_some(i + 1)];
        let others = neighbours.into_iter().filter_map(|index| old.get(index?));
        old[i] + others.map(|other| (other - old[i]) / 8.0).sum::<f64>()
    };
    (0..old.len()).map(cell).collect()
}

fn check(device: &Device, outputs: &mut Outputs) -> Result<()> {
    for (rows, columns) in [(0, 3), (1, 1), (1, 9), (9, 1), (16, 2), (19, 131)] {
        let (start, grids) = (fixed_point(1, rows * columns), [grid(rows, columns), grid(1, 1)]);
        let mut exact: Vec<_> = start.iter().copied().map(f64::from).collect();
        let (mut lower, mut upper, blank) = (start.clone(), start, vec![f32::NAN; rows * columns]);
        for _ in 0..3 {
            exact = step(&exact, columns);
            let (low, high) = (device.upload(&lower)?, device.upload(&upper)?);
            lower = outputs.of_every_grid(device, grids, &blank, |grid, new| {
                diffuse::lower::launch(device, grid, &low, &mut new.matrix(columns)?)
            })?;
            upper = outputs.of_every_grid(device, grids, &blank, |grid, new| {
                diffuse::upper::launch(device, grid, &high, &mut new.matrix(columns)?)
            })?;
        }
        for (i, exact) in exact.into_iter().enumerate() {
            let (lower, upper) = (f64::from(lower[i]), f64::from(upper[i]));
            assert!(lower <= exact && exact <= upper, "cell {i}: {lower} {exact} {upper}");
            assert!(upper - lower < 1e-5);
        }
    }
    Ok(())
}
