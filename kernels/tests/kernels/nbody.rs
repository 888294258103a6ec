use gpu_math_kernels::nbody::{Body, accelerations};

use super::*;

on_both_backends! {
    runner: crate::with_same_bits; tests: check;
    kernels: accelerations
}

const SOFTENING: f32 = 0.01;

fn check(device: &Device, outputs: &mut Outputs) -> Result<()> {
    for length in [0, 1, 259] {
        let bodies: Vec<Body> = bytemuck::pod_collect_to_vec(&uniform(1, 4 * length, 0.1, 2.0));
        let (input, blank) = (device.upload(&bodies)?, vec![Vector([f32::NAN; 4]); length]);
        let launch =
            |grid, out: &mut _| accelerations::launch(device, grid, SOFTENING, &input, out);
        let results = outputs.of_every_grid(device, grids(length), &blank, launch)?;

        for (body, result) in bodies.iter().zip(results) {
            for axis in 0..3 {
                let pulls = bodies.iter().map(|other| {
                    let offset = |axis: usize| f64::from(other[axis]) - f64::from(body[axis]);
                    let squared: f64 = (0..3).map(|axis| offset(axis).powi(2)).sum();
                    f64::from(other[3]) * offset(axis) / (squared + f64::from(SOFTENING)).powf(1.5)
                });
                let error = f64::from(result[axis]) - pulls.clone().sum::<f64>();
                assert!(
                    error.abs() <= 1e-5 * pulls.map(f64::abs).sum::<f64>(),
                    "{body:?}: {error}"
                );
            }
        }
    }
    Ok(())
}
