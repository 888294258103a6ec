use gpu_math_kernels::saxpy::{run, saxpy};
use rustc_apfloat::{Float, Round, ieee::Single};

use super::*;

on_both_backends! {
    runner: crate::with_same_bits; tests: check;
    kernels: saxpy::elements, saxpy::vectors
}

fn check(device: &Device, outputs: &mut Outputs) -> Result<()> {
    let (a, soft) = (0.37, |x: f32| Single::from_bits(x.to_bits().into()));
    for length in [0, 1, 4, 7, 2051] {
        let (x, y) = (uniform(1, length, -9.0, 9.0), uniform(2, length, -9.0, 9.0));
        let fused = |i: usize| soft(a).mul_add_r(soft(x[i]), soft(y[i]), Round::TowardZero).value;
        let expected: Vec<_> = (0..length).map(|i| fused(i).to_bits() as u32).collect();

        let x = device.upload(&x)?;
        let launch = |grid, y: &mut _| saxpy::elements::launch(device, grid, a, &x, y);
        let elements = outputs.of_every_grid(device, grids(length), &y, launch)?;
        assert_eq!(bytes(&elements), bytes(&expected));

        let mut y = device.upload(&y)?;
        run(a, &x, &mut y)?;
        assert_eq!(y.to_vec()?, elements);
    }
    assert!(run(a, &device.zeros(6)?, &mut device.zeros(7)?).is_err());
    Ok(())
}
