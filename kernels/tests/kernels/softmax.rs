use gpu_math::f16;
use gpu_math_kernels::softmax::{grid, softmax};

use super::*;

on_both_backends! {
    runner: crate::with_same_bits; tests: check;
    kernels: softmax::elements, softmax::vectors
}

fn assert_within_an_ulp(scores: &[f16], shares: &[f16], columns: usize) {
    for (scores, shares) in scores.chunks(columns).zip(shares.chunks(columns)) {
        let powers = scores.iter().map(|score| f64::from(score.to_f32()).exp());
        let total: f64 = powers.clone().sum();
        for (exact, share) in powers.map(|power| power / total).zip(shares) {
            let error = (f64::from(share.to_f32()) - exact).abs();
            assert!(error <= (exact / 2040.0).max(3e-8), "{share:?} is not {exact}");
        }
    }
}

fn check(device: &Device, outputs: &mut Outputs) -> Result<()> {
    for (rows, columns) in [(0, 8), (1, 1), (3, 131), (3, 1032)] {
        // Their exponentials overflow f32 unless the greatest score is taken off first.
        let scores = uniform(1, rows * columns, 90.0, 104.0);
        let scores: Vec<_> = scores.into_iter().map(f16::from_f32::<Rn>).collect();
        let (input, blank) = (device.upload(&scores)?, vec![f16::from_bits(0x7fff); scores.len()]);
        let grids = [grid(rows, columns), grid(1, columns)];

        let shares = outputs.of_every_grid(device, grids, &blank, |grid, shares| {
            softmax::elements::launch(device, grid, &input, &mut shares.matrix(columns)?)
        })?;
        assert_within_an_ulp(&scores, &shares, columns);
        if columns.is_multiple_of(8) {
            let shares = outputs.of_every_grid(device, grids, &blank, |grid, shares| {
                let mut shares = shares.view_mut(..)?.cast()?.matrix(columns / 8)?;
                softmax::vectors::launch(device, grid, &input.view(..)?.cast()?, &mut shares)
            })?;
            assert_within_an_ulp(&scores, &shares, columns);
        }
    }
    Ok(())
}
