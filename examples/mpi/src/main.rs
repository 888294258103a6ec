//! Each rank sums its share of the terms on its own device, and an all-reduce of integers joins them.
//!
//! `mpirun -n 4 exact-sum-over-mpi` prints the same exact sum for any number of ranks, and a plain
//! sum that changes with it. `cargo xtask mpi` installs MPICH and runs it with 1 to 4.

use gpu_math::exact::{self, Accumulator};
use gpu_math::prelude::*;
use mpi::collective::SystemOperation;
use mpi::traits::*;

const TERMS: usize = 1_000_000;

/// Large terms that cancel in pairs, and small ones that add up to about 14.
fn term(index: usize) -> f64 {
    let pair = index.min(TERMS - 1 - index);
    let large = (pair as f64).sqrt() * 1e12;
    match pair % 2 {
        0 => 1.0 / (pair + 1) as f64,
        _ if pair == index => large,
        _ => -large,
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let universe = mpi::initialize().ok_or("MPI has been started already")?;
    let world = universe.world();
    let (rank, ranks) = (world.rank() as usize, world.size() as usize);
    let device = match Device::cuda_count()? {
        0 => Device::cpu(),
        count => Device::cuda(rank % count)?,
    };

    let terms = Vec::from_iter((rank * TERMS / ranks..(rank + 1) * TERMS / ranks).map(term));
    let own = exact::sum(&device, &device.upload(&terms)?)?;
    let mut total = Accumulator::<f64>::new();
    world.all_reduce_into(own.words(), total.words_mut(), SystemOperation::sum());

    let mut plain = 0.0;
    world.all_reduce_into(&terms.iter().sum::<f64>(), &mut plain, SystemOperation::sum());
    if rank == 0 {
        let sum = total.round::<Rn>();
        println!("exact {sum} ({:#x})", sum.to_bits());
        println!("plain {plain}");
    }
    Ok(())
}
