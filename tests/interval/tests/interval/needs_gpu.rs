//! A GPU gives the intervals that the CPU gives.

use fastrand::Rng;
use gpu_math::bytemuck::cast_slice;
use gpu_math::prelude::*;
use gpu_math::{Error, Float};
use gpu_math_accuracy::oracle::Width;
use gpu_math_interval_tests::{OPERATIONS, apply};

use crate::enclosure::random;

const CASES: usize = 20_000;

type Launch<F> = fn(
    &Device,
    Grid,
    u32,
    &Buffer<[Interval<F>; 3]>,
    &mut Buffer<Interval<F>>,
) -> Result<(), Error>;

fn check<F: Float>(
    width: Width,
    convert: fn(Interval<f64>) -> Interval<F>,
    launch: Launch<F>,
) -> Result<(), Error> {
    let mut rng = Rng::with_seed(5);
    let mut operand = |_| {
        let x = random(width, &mut rng);
        convert(match rng.u8(..16) {
            0 => Interval::EMPTY,
            1 => Interval::ENTIRE,
            2 => Interval::ZERO,
            3 => Interval::new(x.lo(), f64::INFINITY),
            4 => -x.hull(Interval::ZERO),
            _ => x,
        })
    };
    let cases = Vec::from_iter((0..CASES).map(|_| std::array::from_fn(&mut operand)));
    let (gpu, cpu) = (Device::cuda(0)?, Device::cpu());
    for operation in OPERATIONS {
        let on = |device: &Device| {
            let (cases, mut results) = (device.upload(&cases)?, device.zeros(CASES)?);
            launch(device, Grid::cover(CASES), operation.index as u32, &cases, &mut results)?;
            results.to_vec()
        };
        for ((actual, expected), case) in on(&gpu)?.iter().zip(on(&cpu)?).zip(&cases) {
            // These show the sign of a zero, and hide the bits of a NaN.
            let [found, wanted] = [*actual, expected].map(|it| [it.lo(), it.hi()]);
            let is_same = cast_slice::<F, u8>(&found) == cast_slice::<F, u8>(&wanted);
            assert!(is_same, "{} of {case:?} is {actual}, not {expected}", operation.name);
        }
    }
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn f32_intervals() -> Result<(), Error> {
    check(Width::Single, Interval::to_f32, apply::single::launch)
}

#[test]
#[ignore = "needs a GPU"]
fn f64_intervals() -> Result<(), Error> {
    check(Width::Double, |x| x, apply::double::launch)
}
