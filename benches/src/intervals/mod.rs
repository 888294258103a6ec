//! Interval `+`, `*` and `/`, against the same tight operations written with CUDA's intrinsics.

mod ours;

use anyhow::Result;
use fastrand::Rng;
use gpu_math::Grid;
use gpu_math_test_support::Module;

use self::ours::{PAIRS, apply};
use crate::gpu::{Gpu, MULTIPROCESSORS};
use crate::report::{GIGA_RESULTS, Report, Row, Table};
use crate::throughput::{BLOCK, Lane, STEPS};

const BLOCKS: u32 = MULTIPROCESSORS * 32;
const THREADS: usize = (BLOCKS * BLOCK) as usize;

/// The ways to multiply in `peers.cu`. A row shows the fastest.
const PRODUCTS: &[&str] = &["corners", "by_signs", "by_comparisons", "nine_cases"];

/// The ends of an interval with either sign. It is wide enough to stay in order as its low bits flip.
fn ends<F: Lane>(rng: &mut Rng, may_hold_zero: bool) -> [F; 2] {
    let near = 0.1 + 100.0 * rng.f64();
    let far = near * (1.01 + rng.f64());
    let ends = match rng.u8(..if may_hold_zero { 3 } else { 2 }) {
        0 => [near, far],
        1 => [-far, -near],
        _ => [-near, 0.1 + 100.0 * rng.f64()],
    };
    ends.map(F::nearest)
}

struct Race<'a> {
    gpu: &'a Gpu,
    peers: Module,
    report: &'a Report,
    rows: Vec<Row>,
}

impl Race<'_> {
    fn width<F: Lane>(&mut self) -> Result<()> {
        self.row::<F, b'+'>("", &["add"], [true, true], 1.0)?;
        self.row::<F, b'*'>("", PRODUCTS, [false, false], 1.0)?;
        self.row::<F, b'*'>(", a third around zero", PRODUCTS, [true, true], 1.0)?;
        self.row::<F, b'/'>("", &["divide"], [true, false], 2.0)
    }

    fn row<F: Lane, const OPERATOR: u8>(
        &mut self,
        label: &str,
        peers: &[&str],
        may_hold_zero: [bool; 2],
        target: f64,
    ) -> Result<()> {
        let (gpu, float) = (self.gpu, std::any::type_name::<F>());
        let name = format!("{float} {}{label}", char::from(OPERATOR));
        if !self.report.wants(&name) {
            return Ok(());
        }
        let (device, mut rng) = (&gpu.device, Rng::with_seed(0));
        let pairs = |_| [may_hold_zero; PAIRS].map(|pair| pair.map(|it| ends::<F>(&mut rng, it)));
        let operands = device.upload(&Vec::from_iter((0..THREADS).map(pairs)))?;
        let rate = |seconds: f64| (PAIRS * THREADS) as f64 * f64::from(STEPS) / seconds / 1e9;

        let (mut sums, grid) = (device.zeros(THREADS)?, Grid::new(BLOCKS, BLOCK));
        let ours = || Ok(apply::launch::<F, OPERATOR>(device, grid, 1, &operands, &mut sums)?);
        let ours = rate(gpu.seconds(ours)?);
        let mut row = Row { name, ours, target: Some(target), ..Row::default() };
        for peer in peers {
            let function = self.peers.function(&format!("{peer}_{float}"))?;
            let theirs = device.zeros::<u64>(THREADS)?;
            let arguments = [1, operands.device_ptr(), theirs.device_ptr()];
            // SAFETY: each thread reads one element of the operands, and writes one sum.
            let rate = rate(gpu.seconds(|| unsafe { function.launch(BLOCKS, BLOCK, arguments) })?);
            row.differs |= gpu.differences(&sums, &theirs)? > 0;
            if rate > row.peer {
                (row.peer, row.peer_name) = (rate, format!("CUDA C, {peer}"));
            }
        }
        self.rows.push(row);
        Ok(())
    }
}

pub fn run(gpu: &Gpu, report: &mut Report) -> Result<()> {
    let source = concat!(include_str!("../throughput.cu"), include_str!("peers.cu"));
    let mut race = Race { gpu, peers: gpu.cuda.compile(source, &[])?, report, rows: Vec::new() };
    race.width::<f32>()?;
    race.width::<f64>()?;
    let rows = race.rows;
    report.add(Table::new("Interval arithmetic, in registers", GIGA_RESULTS, rows));
    Ok(())
}
