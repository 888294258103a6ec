use dashu_int::IBig;
use gpu_math_kernels::orientation::{Point, orientation};

use super::*;

on_both_backends! {
    runner: crate::with_same_bits; tests: check;
    kernels: orientation
}

/// The number of 2^-149 in `x`.
fn units(x: f32) -> IBig {
    let (field, fraction) = (x.abs().to_bits() >> 23, x.to_bits() & 0x7f_ffff);
    let significand = IBig::from(fraction | u32::from(field > 0) << 23);
    (significand << field.saturating_sub(1) as usize) * x.signum() as i8
}

fn exact([a, b, c]: [Point; 3]) -> i8 {
    let from = |start, end| units(end) - units(start);
    (from(a.0, b.0) * from(a.1, c.1)).cmp(&(from(a.1, b.1) * from(a.0, c.0))) as i8
}

fn check(device: &Device, outputs: &mut Outputs) -> Result<()> {
    // Points on the line y = x, and an ulp off it, at sizes from subnormal to the largest.
    let sizes = [0.0, 1e-44, -1e-30, 0.5, 12.0, -24.1, 1e20, -3e38, 3e38f32];
    let near = sizes.iter().flat_map(|&x| [x, x.next_up(), x.next_down()].map(|y| Point(x, y)));
    let points: Vec<_> =
        near.chain(bytemuck::pod_collect_to_vec(&uniform(1, 8, -9.0, 9.0))).collect();
    let (input, mut rng) = (device.upload(&points)?, fastrand::Rng::with_seed(0));
    for length in [0, 1, 3001] {
        let mut corner = |_| rng.u32(..points.len() as u32);
        let triangles: Vec<_> = (0..length).map(|_| [0; 3].map(&mut corner)).collect();
        let expected = triangles.iter().map(|corners| exact(corners.map(|i| points[i as usize])));
        let triangles = device.upload(&triangles)?;
        let launch =
            |grid, signs: &mut _| orientation::launch(device, grid, &input, &triangles, signs);
        let signs = outputs.of_every_grid(device, grids(length), &vec![9; length], launch)?;
        assert_eq!(signs, expected.collect::<Vec<_>>());
    }

    let (dangling, mut sign) = (device.upload(&[[0, 1, 99]])?, device.zeros(1)?);
    let launch = orientation::launch(device, Grid::cover(1), &input, &dangling, &mut sign);
    assert!(refusal(device, launch).contains("orientation.rs"));
    Ok(())
}
