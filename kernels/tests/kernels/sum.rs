use gpu_math_kernels::sum::{CHUNK, Mode, grid, partial_sums, sum};

use super::*;

on_both_backends! {
    runner: crate::with_same_bits; tests: check;
    kernels: partial_sums::lower, partial_sums::nearest, partial_sums::upper
}

fn check(device: &Device, outputs: &mut Outputs) -> Result<()> {
    for length in [0, 1, 255, CHUNK, 3 * CHUNK + 77] {
        let values = fixed_point(1, length);
        let exact: f64 = values.iter().copied().map(f64::from).sum();
        let x = device.upload(&values)?;
        let sums = [sum::<Rd>(&x)?, sum::<Rn>(&x)?, sum::<Ru>(&x)?];
        outputs.0.extend(bytes(&sums));
        let [lower, nearest, upper] = sums.map(f64::from);
        assert!(lower <= exact && exact <= upper, "{length}: {lower} {exact} {upper}");
        assert!(lower <= nearest && nearest <= upper && upper - lower <= 1e-5 * length as f64);
        assert_eq!(lower < upper, length > 1);

        let (grids, blank) = ([grid(length), grid(1), grid(9 * CHUNK)], length.div_ceil(CHUNK));
        let launch = |grid, sums: &mut _| Rn::launch(grid, &x, sums);
        outputs.of_every_grid(device, grids, &vec![f32::NAN; blank], launch)?;
    }
    Ok(())
}
