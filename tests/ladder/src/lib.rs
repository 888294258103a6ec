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
    /// The number of everyday arguments, which come first in the pool.
    everyday: usize,
    tallies: Buffer<[Tally; 2]>,
    /// The number of cases that have run.
    pub cases: u64,
    /// Of the first tier and of its retry.
    pub totals: [Tally; 2],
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
        // Then a warp's arguments are alike, and its threads take the same branches.
        let (usual, others) = pool.split_at_mut(everyday);
        [usual, others].into_iter().for_each(|part| part.sort_by(|a, b| a[0].total_cmp(&b[0])));
        Ok(Self {
            device: device.clone(),
            launch: kernels::named(function.name)?,
            pool: device.upload(&pool)?,
            everyday,
            tallies: device.zeros(threads)?,
            cases: 0,
            totals: Default::default(),
        })
    }

    /// Runs so many more cases in each thread.
    pub fn run(&mut self, rounds: u32) -> Result<()> {
        let tallies = self.launch(rounds, false)?;
        self.totals = [0, 1].map(|k| self.totals[k].merged(tallies[k]));
        self.cases += u64::from(rounds) * self.pool.len() as u64;
        Ok(())
    }

    /// Fails unless an error of one ulp, planted in a few of the last tier's results, shows both as
    /// a misrounding and as an error beyond the bound.
    pub fn check_planted_error(&mut self) -> Result<()> {
        let ([clean, _], [planted, _]) = (self.launch(1, false)?, self.launch(1, true)?);
        ensure!(clean.answered > 0, "the first tier declines every argument");
        let is_caught = planted.misrounded > clean.misrounded && planted.worst_share > 1.0;
        ensure!(is_caught, "a planted error of one ulp was not caught");
        Ok(())
    }

    fn launch(&mut self, rounds: u32, is_planted: bool) -> Result<[Tally; 2]> {
        let job = Job {
            first_case: self.cases,
            everyday: self.everyday as u64,
            rounds,
            is_planted: is_planted.into(),
        };
        (self.launch)(
            &self.device,
            Grid::cover(self.pool.len()),
            job,
            &self.pool,
            &mut self.tallies,
        )?;
        let tallies = self.tallies.to_vec()?;
        Ok([0, 1].map(|k| tallies.iter().map(|both| both[k]).fold(Tally::default(), Tally::merged)))
    }
}
