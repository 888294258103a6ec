use gpu_math_kernels::matmul::{grid, matmul};

use super::*;

on_both_backends! {
    runner: crate::with_same_bits; tests: check;
    kernels: matmul::lower, matmul::upper
}

fn check(device: &Device, outputs: &mut Outputs) -> Result<()> {
    for shape in [[0, 3, 2], [2, 0, 3], [1, 1, 1], [5, 37, 7], [131, 3, 2], [3, 9, 133]] {
        let [rows, inner, columns] = shape.map(|length| length as usize);
        // Products have 46 bits, so the sums here are exact in f64.
        let (a, b) = (fixed_point(1, rows * inner), fixed_point(2, inner * columns));
        let terms = |index: usize| {
            let (a, b, row, column) = (&a, &b, index / columns, index % columns);
            (0..inner)
                .map(move |k| f64::from(a[row * inner + k]) * f64::from(b[k * columns + column]))
        };

        let (x, y, blank) =
            (device.upload(&a)?, device.upload(&b)?, vec![f32::NAN; rows * columns]);
        let grids = [grid(rows, columns), grid(1, 1)];
        let lower = |grid, c: &mut _| matmul::lower::launch(device, grid, shape, &x, &y, c);
        let upper = |grid, c: &mut _| matmul::upper::launch(device, grid, shape, &x, &y, c);
        let lower = outputs.of_every_grid(device, grids, &blank, lower)?;
        let upper = outputs.of_every_grid(device, [grids[0]], &blank, upper)?;
        for index in 0..rows * columns {
            let (exact, size) =
                (terms(index).sum::<f64>(), terms(index).map(f64::abs).sum::<f64>());
            let (lower, upper) = (f64::from(lower[index]), f64::from(upper[index]));
            assert!(
                lower <= exact && exact <= upper,
                "{shape:?} at {index}: {lower} {exact} {upper}"
            );
            assert!(upper - lower <= 2.0 * inner as f64 * f64::from(f32::EPSILON) * size);
        }
    }

    let (a, mut c) = (device.zeros(4)?, device.zeros(4)?);
    let launch = matmul::lower::launch(device, grid(2, 2), [2, 3, 2], &a, &a, &mut c);
    assert!(refusal(device, launch).contains("matmul.rs"));
    Ok(())
}
