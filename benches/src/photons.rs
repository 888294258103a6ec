//! A simulation in f64, written with the usual crates, against CUDA C that calls CUDA's functions.

use std::f64::consts::TAU;

use anyhow::Result;
use glam::DVec3;
use gpu_math::prelude::*;
use num_complex::Complex64;
use rand::RngExt;
use rand_philox::Philox;

use crate::gpu::Gpu;
use crate::report::{Report, Row, Table, Unit};

const PHOTONS: usize = 1 << 22;
const SEED: u64 = 7;
/// The twin fuses products and has inexact functions. Near a pole, `1 - mu * mu` magnifies that.
const TOLERANCE: f64 = 1e-9;

/// The amplitude of one photon after 16 isotropic scatterings.
#[gpu_math]
fn photon(seed: u64, id: u64) -> Complex64 {
    let mut rng = Philox::from_u64_seed_stream(seed, id);
    let (mut position, mut path) = (DVec3::ZERO, 0.0f64);
    for _ in 0..16 {
        let (u, v, w): (f64, f64, f64) = (rng.random(), rng.random(), rng.random());
        let step = -(1.0 - u).ln();
        let mu = 2.0 * v - 1.0;
        let (sine, cosine) = (TAU * w).sin_cos();
        let radius = (1.0 - mu * mu).sqrt();
        position += DVec3::new(radius * cosine, radius * sine, mu) * step;
        path += step;
    }
    let weight = (-0.051 * path).exp() / (1.0 + position.length()).powf(1.5);
    Complex64::new(weight * path.cos(), weight * path.sin()) * Complex64::new(0.6, 0.8)
}

#[kernel]
fn simulate(seed: u64, amplitudes: &mut Disjoint<Complex64>) {
    for (i, amplitude) in amplitudes.owned() {
        *amplitude = photon(seed, i as u64);
    }
}

pub fn run(gpu: &Gpu, report: &mut Report) -> Result<()> {
    let twin = gpu.cuda.compile(include_str!("photons.cu"), &[])?.function("twin")?;
    let mut ours = gpu.device.zeros::<Complex64>(PHOTONS)?;
    let theirs = gpu.device.zeros::<Complex64>(PHOTONS)?;
    let our_seconds =
        gpu.seconds(|| Ok(simulate::launch(&gpu.device, Grid::cover(PHOTONS), SEED, &mut ours)?))?;
    let arguments = [SEED, theirs.device_ptr(), PHOTONS as u64];
    // SAFETY: it writes one complex number for each photon.
    let peer_seconds =
        gpu.seconds(|| unsafe { twin.launch(PHOTONS as u32 / 256, 256, arguments) })?;

    // The comparison is strict so that two results which were never written do not agree.
    let agree = |(a, b): (Complex64, Complex64)| (a - b).norm() < TOLERANCE * b.norm();
    let row = Row {
        name: "photons".into(),
        ours: 1e6 * our_seconds,
        peer: 1e6 * peer_seconds,
        peer_name: "CUDA C".into(),
        target: Some(0.85),
        differs: !ours.to_vec()?.into_iter().zip(theirs.to_vec()?).all(agree),
    };
    report.add(Table::new("A simulation in f64", Unit::Cost("microseconds"), vec![row]));
    Ok(())
}
