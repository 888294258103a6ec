//! How many digits can be trusted? Run one kernel in all four modes, and see where they part.
//!
//! This is an estimate and no proof: for that, see the example on intervals.

use gpu_math::prelude::*;

/// Two ways to the smaller root of x^2 - b x + 1.
#[kernel(instances(rn = <Rn>, rz = <Rz>, ru = <Ru>, rd = <Rd>))]
#[gpu_math(policy = P)]
fn roots<P: Policy>(b: &[f32], out: &mut Disjoint<[f32; 2]>) {
    for (i, out) in out.owned() {
        let root = (b[i] * b[i] - 4.0).sqrt();
        // The first subtracts two numbers that are nearly equal.
        *out = [(b[i] - root) / 2.0, 2.0 / (b[i] + root)];
    }
}

fn shared_digits(answers: [f32; 4]) -> u32 {
    let [low, high] = [f32::min, f32::max].map(|pick| answers.into_iter().fold(answers[0], pick));
    (-((high - low) / high).log10()).clamp(0.0, 7.0) as u32
}

fn main() -> Result<(), gpu_math::Error> {
    let (device, coefficients) = (Device::best()?, [3.1, 31.1, 311.1, 3111.1]);
    let (b, grid) = (device.upload(&coefficients)?, Grid::cover(coefficients.len()));
    let mut out = device.zeros(b.len())?;
    let mut runs = Vec::new();
    for launch in [roots::rn::launch, roots::rz::launch, roots::ru::launch, roots::rd::launch] {
        launch(&device, grid, &b, &mut out)?;
        runs.push(out.to_vec()?);
    }

    println!(
        "on {device}:\n{:>8}{:>14}{:>8}{:>14}{:>8}",
        "b", "textbook", "digits", "stable", "digits"
    );
    let mut digits = [0; 2];
    for (i, b) in coefficients.into_iter().enumerate() {
        digits = [0, 1].map(|way| shared_digits([0, 1, 2, 3].map(|mode| runs[mode][i][way])));
        let [textbook, stable] = runs[0][i];
        println!("{b:>8}{textbook:>14.6e}{:>8}{stable:>14.6e}{:>8}", digits[0], digits[1]);
    }
    assert!(digits[0] == 0 && digits[1] >= 6);
    Ok(())
}
