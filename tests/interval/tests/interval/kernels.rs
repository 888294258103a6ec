//! Kernels give the intervals that the host gives.

use fastrand::Rng;
use gpu_math::bytemuck::cast_slice;
use gpu_math::prelude::*;
use gpu_math::{Error, Float};
use gpu_math_accuracy::oracle::Width;
use gpu_math_interval_tests::{
    OPERATIONS, apply, evaluate_decorated, formula, points_and_boxes, read,
};

use crate::enclosure::{random, special};

type Launch<F> = fn(
    &Device,
    Grid,
    u32,
    &Buffer<[Decorated<F>; 3]>,
    &mut Buffer<Decorated<F>>,
) -> Result<(), Error>;

/// This shows the sign of a zero, and hides the bits of a NaN.
fn is_same<F: Float>(x: Decorated<F>, y: Decorated<F>) -> bool {
    let [first, second] = [x, y].map(|it| [it.bare().lo(), it.bare().hi()]);
    cast_slice::<F, u8>(&first) == cast_slice::<F, u8>(&second) && x.decoration() == y.decoration()
}

fn operations<F: Float>(
    device: &Device,
    count: usize,
    width: Width,
    launch: Launch<F>,
) -> Result<(), Error> {
    let (mut rng, special) = (Rng::with_seed(5), special(width, 1));
    let mut operand = |_| {
        let x = if rng.u8(..3) == 0 {
            special[rng.usize(..special.len())]
        } else {
            random(width, &mut rng)
        };
        x.cast().decorated()
    };
    let cases = Vec::from_iter((0..count).map(|_| std::array::from_fn(&mut operand)));
    let (input, mut results) = (device.upload(&cases)?, device.zeros(count)?);
    for operation in OPERATIONS {
        launch(device, Grid::cover(count), operation.index as u32, &input, &mut results)?;
        for (i, (actual, case)) in results.to_vec()?.into_iter().zip(&cases).enumerate() {
            let expected = evaluate_decorated(operation.index, (*case, (i % 11) as i32 - 5));
            let name = operation.name;
            assert!(is_same(actual, expected), "{name} of {case:?} is {actual}, not {expected}");
        }
    }
    Ok(())
}

/// `deep` rounds the floats down, and leaves the intervals as they are.
fn generic_code(device: &Device) -> Result<(), Error> {
    let points = Vec::from_iter((0..40u8).map(|i| f32::from(i) / 7.0).chain([1e-40]));
    let mut results = device.zeros(points.len())?;
    points_and_boxes::launch(
        device,
        Grid::cover(points.len()),
        &device.upload(&points)?,
        &mut results,
    )?;
    for (x, result) in points.into_iter().zip(results.to_vec()?) {
        type Down = Rounded<f32, Ftz<Rd>>;
        let (y, bounds) = (Down::new(x), formula(Interval::point(x)));
        let down = ((y * y * 0.1 + std::f32::consts::PI).sqrt().erf() / 3.0).get();
        assert_eq!(result, [down, 1.0, bounds.lo(), bounds.hi(), bounds.lo(), bounds.hi()], "{x}");
    }
    Ok(())
}

fn literals(device: &Device) -> Result<(), Error> {
    let texts =
        ["[0.1, 0.2]", "[-1/3, 0x1.8p-140]_def", "3.56?2e-44", "[1e39,]", "[empty]", "[2, 1]"];
    let padded = texts.map(|text| <[u8; 32]>::try_from(format!("{text:32}").as_bytes()).unwrap());
    let mut results = device.zeros(texts.len())?;
    read::launch(device, Grid::cover(texts.len()), &device.upload(&padded)?, &mut results)?;
    for (text, result) in texts.into_iter().zip(results.to_vec()?) {
        assert!(is_same(result, text.parse().unwrap_or(Decorated::NAI)), "{text} is not {result}");
    }
    Ok(())
}

fn check(device: &Device, count: usize) -> Result<(), Error> {
    operations(device, count, Width::Single, apply::single::launch)?;
    operations(device, count, Width::Double, apply::double::launch)?;
    generic_code(device)?;
    literals(device)
}

#[test]
fn on_the_cpu() -> Result<(), Error> {
    check(&Device::cpu(), 20)
}

#[test]
#[ignore = "needs a GPU"]
fn needs_gpu() -> Result<(), Error> {
    check(&Device::cuda(0)?, 20_000)
}
