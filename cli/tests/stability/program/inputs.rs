//! Launches each problem on seeded inputs.

use gpu_math::bytemuck::Pod;
use gpu_math::prelude::*;
use gpu_math::{Error, bytemuck};

use crate::problems::*;

/// How many cases of a problem are checked. A benchmark has more.
pub const CASES: usize = 16;

/// What to do with each problem.
pub struct Plan<'a> {
    pub device: &'a Device,
    /// A problem's name, or `all`.
    pub name: &'a str,
    pub is_stable: bool,
    pub cases: usize,
    pub repeats: usize,
}

/// What one problem was given and gave in its first cases, as the bits of f64s, and its fastest launch.
pub struct Solved {
    pub name: &'static str,
    pub inputs: Vec<u64>,
    pub outputs: Vec<u64>,
    pub seconds: f64,
}

/// Numbers from 1 to 2.
struct Random(u64);

impl Random {
    fn next(&mut self) -> f64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        f64::from_bits(1f64.to_bits() | self.0 >> 12)
    }
}

impl Plan<'_> {
    fn solve<F: Pod + Into<f64>, X: Pod, Y: Pod>(
        &self,
        name: &'static str,
        draw: fn(&mut Random) -> X,
        launch: fn(&Device, Grid, bool, &Buffer<X>, &mut Buffer<Y>) -> Result<(), Error>,
    ) -> Result<Solved, Error> {
        let (device, mut random) = (self.device, Random(1));
        let inputs = Vec::from_iter((0..self.cases).map(|_| draw(&mut random)));
        let (x, mut out) = (device.upload(&inputs)?, device.zeros(self.cases)?);
        let mut seconds = f64::INFINITY;
        for _ in 0..self.repeats {
            let start = device.record()?;
            launch(device, Grid::cover(self.cases), self.is_stable, &x, &mut out)?;
            seconds = seconds.min(device.record()?.duration_since(&start)?.as_secs_f64());
        }
        let widened = |floats: &[F]| floats.iter().map(|&it| it.into().to_bits()).collect();
        let outputs = widened(bytemuck::cast_slice(&out.view(..CASES)?.to_vec()?));
        Ok(Solved {
            name,
            inputs: widened(bytemuck::cast_slice(&inputs[..CASES])),
            outputs,
            seconds,
        })
    }

    pub fn run(&self) -> Result<Vec<Solved>, Error> {
        let mut solved = Vec::new();
        macro_rules! problems {
            ($($name:ident<$float:ty> = $draw:expr;)*) => {$(
                if [stringify!($name), "all"].contains(&self.name) {
                    solved.push(self.solve::<$float, _, _>(stringify!($name), $draw, $name::launch)?);
                }
            )*};
        }
        problems! {
            variance<f32> = |r| [(); 64].map(|()| 50.0 + r.next() as f32);
            quadratic<f64> = |r| [r.next(), 1e6 * r.next(), r.next()];
            long_sum<f32> = |r| [r.next() as f32];
            gram_schmidt<f64> = |r| {
                let common = [(); 4].map(|()| r.next());
                [(); 3].map(|()| common.map(|it| it + 1e-4 * r.next()))
            };
            recurrence<f64> = |r| [8.0 + r.next()];
            cosine<f32> = |r| [0.002 * r.next() as f32];
            series<f64> = |r| [-12.0 - r.next()];
            polynomial<f64> = |r| [1.0 + 0.03 * r.next()];
            triangle<f64> = |r| {
                let (long, short) = (r.next(), 1e-11 * r.next());
                [long + 0.3 * short, long, short]
            };
            elimination<f64> = |r| [[1e-11 * r.next(), r.next(), r.next()], [r.next(), r.next(), -r.next()]];
        }
        Ok(solved)
    }
}
