//! Kernels whose threads wait for each other, on one core of the CPU backend.

use anyhow::Result;
use gpu_math::prelude::*;
use rayon::ThreadPoolBuilder;

use crate::report::{Report, Row, Table, Unit};
use crate::timing::host_seconds;

const LENGTH: usize = 1 << 16;
const THREADS: usize = 256;

#[kernel]
fn reduce(x: &[f32], out: &Scatter<f32>) {
    out.set(thread::index(), block::reduce(x[thread::index()], |a, b| a + b));
}

#[kernel]
fn scan(x: &[f32], out: &Scatter<f32>) {
    out.set(thread::index(), block::scan(x[thread::index()], |a, b| a + b));
}

#[kernel]
fn reverse(x: &[f32], out: &Scatter<f32>) {
    let (tile, own) = (shared!(f32; THREADS), thread::index_in_block());
    tile.set(own, x[thread::index()]);
    thread::sync_threads();
    out.set(thread::index(), tile.get(THREADS - 1 - own));
}

type Launch = fn(&Device, Grid, &Buffer<f32>, &mut Buffer<f32>) -> Result<(), gpu_math::Error>;
/// What one block does, in plain Rust.
type Plain = fn(&[f32], &mut [f32]);

const KERNELS: [(&str, Launch, Plain); 3] = [
    ("`block::reduce`", reduce::launch, |x, out| out.fill(x.iter().sum())),
    ("`block::scan`", scan::launch, |x, out| {
        x.iter().zip(out).fold(0.0, |sum, (x, out)| {
            *out = sum + x;
            *out
        });
    }),
    ("one barrier", reverse::launch, |x, out| {
        x.iter().rev().zip(out).for_each(|(x, out)| *out = *x);
    }),
];

fn row((name, launch, plain): (&str, Launch, Plain)) -> Result<Row> {
    // Sums of small whole numbers are the same in any order.
    let x = Vec::from_iter((0..LENGTH).map(|index| (index % 7) as f32));
    let (device, mut out) = (Device::cpu(), vec![0.0; LENGTH]);
    let (our_x, mut our_out) = (device.upload(&x)?, device.zeros(LENGTH)?);
    let grid = Grid::new((LENGTH / THREADS) as u32, THREADS as u32);
    let ours = host_seconds(|| Ok(launch(&device, grid, &our_x, &mut our_out)?))?;
    let peer = host_seconds(|| {
        x.chunks(THREADS).zip(out.chunks_mut(THREADS)).for_each(|(x, out)| plain(x, out));
        Ok(())
    })?;
    let [ours, peer] = [ours, peer].map(|seconds| 1e9 * seconds / LENGTH as f64);
    let (name, peer_name) = (name.into(), "a plain loop".into());
    Ok(Row { name, ours, peer, peer_name, target: None, differs: our_out.to_vec()? != out })
}

pub fn run(report: &mut Report) -> Result<()> {
    let one_core = ThreadPoolBuilder::new().num_threads(1).build()?;
    let rows = one_core.install(|| KERNELS.into_iter().map(row).collect::<Result<_>>())?;
    report.add(Table::new("Barriers on one CPU core", Unit::Cost("ns a thread"), rows));
    Ok(())
}
