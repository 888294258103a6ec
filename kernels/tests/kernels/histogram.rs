use gpu_math_kernels::histogram::{grid, histogram};

use super::*;

on_both_backends! {
    runner: crate::with_same_bits; tests: check;
    kernels: histogram
}

const BINS: u32 = 300;

fn check(device: &Device, outputs: &mut Outputs) -> Result<()> {
    let width = 0.1f32;
    let odd = [0.5, -0.0, -1e-45, 1e-45, f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX];
    let edges = (0..=BINS).map(|bin| bin as f32 * width);
    let edges = edges.flat_map(|edge| [edge, edge.next_down(), edge.next_up()]);
    let all: Vec<_> = odd.into_iter().chain(edges).chain(uniform(1, 6000, -1.0, 31.0)).collect();
    for values in [&all[..0], &all[..1], &all[..2048], &all] {
        // In f64 the edges are exact.
        let count = |bin: u32| {
            let [low, high] = [bin, bin + 1].map(|edge| f64::from(edge) * f64::from(width));
            values.iter().filter(|&&value| (low..high).contains(&value.into())).count() as u64
        };
        let (input, grids) = (device.upload(values)?, [grid(values.len(), BINS), grid(1, BINS)]);
        let launch = |grid, counts: &mut _| histogram::launch(device, grid, width, &input, counts);
        let counts = outputs.of_every_grid(device, grids, &[0; BINS as usize], launch)?;
        assert_eq!(counts, (0..BINS).map(count).collect::<Vec<_>>());
    }
    Ok(())
}
