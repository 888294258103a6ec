//! Compares the first tier of each f64 function with the last, inside a kernel.
//!
//! The host draws a pool of arguments of every shape. For each case, a thread takes one of them and
//! moves it by a random number of ulps, which keeps its shape.

mod comparison;
mod kernels;

use anyhow::{Result, ensure};
use gpu_math::{Buffer, Device, Grid};
use gpu_math_tiers::arguments::{Random, Shape};
use gpu_math_tiers::catalog::Function;

pub use comparison::Tally;
use comparison::{Job, Pair};

/// The comparison of one function, so far.
pub struct Comparison {
    device: Device,
    launch: kernels::Launch,
    pool: Buffer<Pair>,
    /// For each thread, what the first tier and its retry have done.
    tallies: Buffer<[Tally; 2]>,
    /// The start of the next launch.
    job: Job,
}

impl Comparison {
    /// Draws the pool, which has an argument for each of the `threads`.
    pub fn new(device: &Device, function: &Function, threads: usize) -> Result<Self> {
        let everyday = threads / 4 * 3;
        let unusual: Vec<_> = Shape::MIX.into_iter().filter(|&it| it != Shape::Everyday).collect();
        let draw = |index: usize| {
            let shape =
                if index < everyday { Shape::Everyday } else { unusual[index % unusual.len()] };
            let [x, y, ..] = function.domain.draw(&mut Random::new(index as u64), shape);
            [x, y]
        };
        let mut pool: Vec<_> = (0..threads).map(draw).collect();
        // With everyday ones first, and each part sorted, a warp's threads take the same branches.
        let (usual, others) = pool.split_at_mut(everyday);
        [usual, others].into_iter().for_each(|part| part.sort_by(|a, b| a[0].total_cmp(&b[0])));
        Ok(Self {
            device: device.clone(),
            launch: kernels::named(function.name)?,
            pool: device.upload(&pool)?,
            tallies: device.zeros(threads)?,
            job: Job { first_case: 0, everyday: everyday as u64, rounds: 0, is_planted: 0 },
        })
    }

    /// Runs so many more cases in each thread, and waits for them.
    pub fn run(&mut self, rounds: u32) -> Result<()> {
        let job = Job { rounds, ..self.job };
        (self.launch)(
            &self.device,
            Grid::cover(self.pool.len()),
            job,
            &self.pool,
            &mut self.tallies,
        )?;
        self.job.first_case += u64::from(rounds) * self.pool.len() as u64;
        Ok(self.device.synchronize()?)
    }

    /// The number of cases that have run.
    pub fn cases(&self) -> u64 {
        self.job.first_case
    }

    /// What the first tier and its retry did in those cases.
    pub fn totals(&self) -> Result<[Tally; 2]> {
        total(&self.tallies)
    }

    /// Fails unless an error of one ulp, planted in a few of the last tier's results, shows both as
    /// a misrounding and as an error beyond the bound.
    pub fn check_planted_error(&self) -> Result<()> {
        let first_tier = |is_planted: bool| {
            let job = Job { rounds: 1, is_planted: is_planted.into(), ..self.job };
            let (grid, mut tallies) =
                (Grid::cover(self.pool.len()), self.device.zeros(self.pool.len())?);
            (self.launch)(&self.device, grid, job, &self.pool, &mut tallies)?;
            anyhow::Ok(total(&tallies)?[0])
        };
        let (clean, planted) = (first_tier(false)?, first_tier(true)?);
        ensure!(clean.answered > 0, "the first tier declines every argument");
        let is_caught = planted.misrounded > clean.misrounded && planted.worst_share > 1.0;
        ensure!(is_caught, "a planted error of one ulp was not caught");
        Ok(())
    }
}

fn total(tallies: &Buffer<[Tally; 2]>) -> Result<[Tally; 2]> {
    let tallies = tallies.to_vec()?;
    Ok([0, 1].map(|k| tallies.iter().map(|both| both[k]).fold(Tally::default(), Tally::merged)))
}
