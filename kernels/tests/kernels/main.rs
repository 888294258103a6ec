//! Each kernel against an independent reference, and on a GPU against the CPU's bits.

mod black_scholes;
mod histogram;
mod large;
mod matmul;
mod nbody;
mod newton;
mod orientation;
mod products;
mod saxpy;
mod softmax;
mod stencil;
mod sum;

use anyhow::Result;
use bytemuck::Pod;
use gpu_math::prelude::*;
use gpu_math_test_support::on_both_backends;

/// Runs `check` on `device`. A GPU must also give the CPU's bits.
fn with_same_bits(check: fn(&Device, &mut Outputs) -> Result<()>, device: &Device) -> Result<()> {
    let [mut on_device, mut on_cpu] = [Outputs::default(), Outputs::default()];
    check(device, &mut on_device)?;
    if device.is_gpu() {
        check(&Device::cpu(), &mut on_cpu)?;
        assert!(!on_device.0.is_empty() && on_device.0 == on_cpu.0, "the backends differ");
    }
    Ok(())
}

/// The bytes of all that a test has read back.
#[derive(Default)]
struct Outputs(Vec<u8>);

impl Outputs {
    /// Runs a kernel on each grid with a copy of `initial`, and gives the result that all share.
    fn of_every_grid<T: Pod>(
        &mut self,
        device: &Device,
        grids: impl IntoIterator<Item = Grid>,
        initial: &[T],
        launch: impl Fn(Grid, &mut Buffer<T>) -> Result<(), gpu_math::Error>,
    ) -> Result<Vec<T>> {
        let mut results = Vec::new();
        for grid in grids {
            let mut output = device.upload(initial)?;
            launch(grid, &mut output)?;
            results.push(output.to_vec()?);
            let [first, last] = [0, results.len() - 1].map(|index| bytes(&results[index]));
            assert!(first == last, "{grid:?} changes the result, of {} elements", initial.len());
        }
        self.0.extend(bytes(&results[0]));
        Ok(results.swap_remove(0))
    }
}

fn bytes<T: Pod>(values: &[T]) -> &[u8] {
    bytemuck::cast_slice(values)
}

/// One-dimensional grids that cover `length` elements, and that are too small to.
fn grids(length: usize) -> [Grid; 2] {
    [Grid::cover(length), Grid::cover(1)]
}

/// Seeded values between `low` and `high`.
fn uniform(seed: u64, length: usize, low: f32, high: f32) -> Vec<f32> {
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..length).map(|_| low + (high - low) * rng.f32()).collect()
}

/// Seeded multiples of 2^-20 below 8 in size. Sums of many are exact in f64, and not in f32.
fn fixed_point(seed: u64, length: usize) -> Vec<f32> {
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..length).map(|_| rng.i32(-(1 << 23)..1 << 23) as f32 / (1 << 20) as f32).collect()
}

/// The message of the kernel panic that a launch ends in.
fn refusal(device: &Device, launch: Result<(), gpu_math::Error>) -> String {
    launch.and_then(|()| device.synchronize()).expect_err("the launch was accepted").to_string()
}
