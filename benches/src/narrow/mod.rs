//! Arithmetic on narrow floats, and conversions of them, against CUDA's.

mod kernels;

use anyhow::Result;
use bytemuck::Pod;
use gpu_math::narrow::{NarrowFloat, NarrowFormat};
use gpu_math::{Buffer, Device, Error, Grid, Vector};
use gpu_math_test_support::Module;

use crate::gpu::{Gpu, MULTIPROCESSORS};
use crate::report::{GIGA_RESULTS, Report, Row, Table, Unit};
use kernels::{STEPS, chain, narrow, stochastic, widen};

const BLOCK: u32 = 256;
const TARGET: Option<f64> = Some(0.95);

type Launch<A, B> = fn(&Device, Grid, &Buffer<A>, &mut Buffer<B>) -> Result<(), Error>;

struct Race<'a> {
    gpu: &'a Gpu,
    peers: Module,
    rows: Vec<Row>,
}

impl Race<'_> {
    /// Adds a row of 10^9 `units` a second, if each element is worth that many. Gives our results.
    fn run<A: Pod, B: Pod>(
        &mut self,
        [name, peer, peer_name]: [&str; 3],
        launch: Launch<A, B>,
        operands: &Buffer<A>,
        units: usize,
    ) -> Result<Buffer<B>> {
        let (gpu, blocks) = (self.gpu, operands.len() as u32 / BLOCK);
        let (mut ours, theirs) =
            (gpu.device.zeros(operands.len())?, gpu.device.zeros(operands.len())?);
        let grid = Grid::new(blocks, BLOCK);
        let our_seconds = gpu.seconds(|| Ok(launch(&gpu.device, grid, operands, &mut ours)?))?;
        let (peer, arguments) =
            (self.peers.function(peer)?, [operands.device_ptr(), theirs.device_ptr()]);
        // SAFETY: each thread reads one operand, and writes one result.
        let peer_seconds = gpu.seconds(|| unsafe { peer.launch(blocks, BLOCK, arguments) })?;
        let rate = |seconds: f64| (operands.len() * units) as f64 / seconds / 1e9;
        self.rows.push(Row {
            name: name.into(),
            ours: rate(our_seconds),
            peer: rate(peer_seconds),
            peer_name: peer_name.into(),
            target: TARGET,
            differs: gpu.differences(&ours, &theirs)? > 0,
        });
        Ok(ours)
    }

    /// Each step does this many `operations` on each number in a `T`.
    fn chain<E: NarrowFormat, T: Pod>(
        &mut self,
        names: [&str; 3],
        launch: Launch<T, T>,
        operations: usize,
    ) -> Result<()> {
        let (threads, lanes) =
            (MULTIPROCESSORS * 256 * BLOCK, size_of::<T>() / size_of::<E::Bits>());
        // A chain on a number below 1 converges, and so does not overflow.
        let numbers: Vec<NarrowFloat<E>> =
            (0..1024).map(|n| NarrowFloat::cast(f64::from(n) / 1100.0)).collect();
        let elements = bytemuck::pod_collect_to_vec::<_, T>(&numbers);
        let operands = Vec::from_iter(elements.into_iter().cycle().take(threads as usize));
        let operands = self.gpu.device.upload(&operands)?;
        self.run(names, launch, &operands, lanes * operations * STEPS as usize).map(drop)
    }

    /// Converts `wide` to the format `name`, and back.
    fn convert<T: Pod>(
        &mut self,
        name: &str,
        wide: &Buffer<Vector<f32, 4>>,
        there: Launch<Vector<f32, 4>, T>,
        back: Launch<T, Vector<f32, 4>>,
    ) -> Result<()> {
        let (bytes, peer) = (16 + size_of::<T>(), "CUDA's packed conversion");
        let narrow =
            self.run([&format!("f32 to {name}"), &format!("to_{name}"), peer], there, wide, bytes)?;
        self.run([&format!("{name} to f32"), &format!("from_{name}"), peer], back, &narrow, bytes)
            .map(drop)
    }
}

pub fn run(gpu: &Gpu, report: &mut Report) -> Result<()> {
    use gpu_math::narrow::{BFloat16, Binary16};

    let peers = gpu.cuda.compile(include_str!("peers.cu"), &[])?;
    let mut race = Race { gpu, peers, rows: Vec::new() };
    macro_rules! chains {
        ($($name:literal: $format:ident, $kernel:ident, $peer:literal, $operations:literal;)*) => {$(
            race.chain::<$format, _>([$name, stringify!($kernel), $peer], chain::$kernel::launch, $operations)?;
        )*};
    }
    chains! {
        "f16 mul_add": Binary16, f16_fma, "__hfma", 1;
        "f16 + and *": Binary16, f16_add_mul, "__hadd_rn, __hmul_rn", 2;
        "f16 mul_add, vectors": Binary16, f16_fma2, "__hfma2", 1;
        "f16 + and *, vectors": Binary16, f16_add_mul2, "__hadd2_rn, __hmul2_rn", 2;
        "bf16 mul_add": BFloat16, bf16_fma, "__hfma", 1;
        "bf16 mul_add, vectors": BFloat16, bf16_fma2, "__hfma2", 1;
    }
    // Only a build for sm_80 or later has bf16's instructions.
    if !chain::bf16_fma::PTX.contains("fma.rn.bf16") {
        let rows = race.rows.iter_mut().filter(|row| row.name.starts_with("bf16"));
        rows.for_each(|row| (row.name, row.target) = (format!("{}, through f32", row.name), None));
    }
    let rows = std::mem::take(&mut race.rows);
    report.add(Table::new("Narrow floats, in registers", GIGA_RESULTS, rows));

    let wide = gpu.random::<f32, _>(1 << 25, 0, [&(-500.0..500.0), &(-0.1..0.1)])?;
    race.convert("f16", &wide, narrow::to_f16::launch, widen::from_f16::launch)?;
    race.convert("bf16", &wide, narrow::to_bf16::launch, widen::from_bf16::launch)?;
    race.convert("e4m3", &wide, narrow::to_e4m3::launch, widen::from_e4m3::launch)?;
    race.convert("e5m2", &wide, narrow::to_e5m2::launch, widen::from_e5m2::launch)?;
    race.run(
        ["f32 to bf16, stochastic", "to_bf16", "the same to nearest"],
        stochastic::launch,
        &wide,
        24,
    )?;
    race.rows.last_mut().expect("the row was just added").differs = false;
    report.add(Table::new("Narrow conversions, streaming", Unit::Rate("GB/s"), race.rows));
    Ok(())
}
