//! A sum whose order depends only on the length, so every device and launch gives the same bits.

use gpu_math::Error;
use gpu_math::prelude::*;

const THREADS: usize = 256;
const TERMS: usize = 32;

/// The elements that one partial sum covers.
pub const CHUNK: usize = THREADS * TERMS;

/// A block for each partial sum.
pub fn grid(length: usize) -> Grid {
    Grid::cover(length.div_ceil(CHUNK) * THREADS)
}

/// Sums each [`CHUNK`] of `x` into a row of `sums`, which has one column.
#[kernel(instances(lower = <Rd>, nearest = <Rn>, upper = <Ru>), max_threads = THREADS)]
#[gpu_math(policy = P)]
pub fn partial_sums<P: Policy>(x: &[f32], sums: &mut Disjoint<f32, BlockRows>) {
    assert!(thread::block_dim_x() as usize == THREADS, "a block must have 256 threads along x");
    let own = thread::thread_idx_x() as usize % THREADS;
    for (index, mut row) in sums.owned() {
        let rest = &x[index * CHUNK..];
        // With a whole chunk nothing needs checking, so all its loads are in flight at once.
        let sum: f32 = match rest.first_chunk::<CHUNK>() {
            Some(chunk) => (0..TERMS).map(|term| chunk[term * THREADS + own]).sum(),
            None => rest.iter().skip(own).step_by(THREADS).sum(),
        };
        let sum = block::reduce(sum, |left, right| left + right);
        row.owned().for_each(|(_, element)| *element = sum);
    }
}

/// The sum of `x`, by partial sums of partial sums. `Rd` and `Ru` give bounds on the exact one.
///
/// # Errors
/// If the device is out of memory.
pub fn sum<P: Mode>(x: &Buffer<f32>) -> Result<f32, Error> {
    if x.len() <= 1 {
        return Ok(x.to_vec()?.pop().unwrap_or(0.0));
    }
    let mut sums = x.device().zeros(x.len().div_ceil(CHUNK))?;
    P::launch(grid(x.len()), x, &mut sums)?;
    sum::<P>(&sums)
}

/// A policy for which [`partial_sums`](fn@partial_sums) has an instance.
pub trait Mode {
    /// Launches that instance.
    ///
    /// # Errors
    /// If the buffers are on different devices.
    fn launch(grid: Grid, x: &Buffer<f32>, sums: &mut Buffer<f32>) -> Result<(), Error>;
}

macro_rules! modes {
    ($($policy:ty: $instance:ident),*) => {$(
        impl Mode for $policy {
            fn launch(grid: Grid, x: &Buffer<f32>, sums: &mut Buffer<f32>) -> Result<(), Error> {
                partial_sums::$instance::launch(x.device(), grid, x, &mut sums.matrix(1)?)
            }
        }
    )*};
}

modes!(Rd: lower, Rn: nearest, Ru: upper);
