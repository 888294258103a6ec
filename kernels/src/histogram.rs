//! A histogram in which no value falls on the wrong side of an edge.
//!
//! A quotient that is rounded down has the floor of the exact one. To nearest it may not: in f32,
//! 0.5 / 0.1 gives 5, though 0.1 is stored a little high and five of it are more than 0.5.

use std::array;

use gpu_math::prelude::*;

const THREADS: usize = 256;
/// The loads that a thread has in flight.
const BATCH: usize = 8;
const CHUNK: usize = THREADS * BATCH;

/// Enough blocks to fill a GPU, each with its own counters.
pub fn grid(length: usize, bins: u32) -> Grid {
    let blocks = length.div_ceil(CHUNK).min(4096) as u32;
    Grid::new(blocks, THREADS as u32).shared_bytes(bins.saturating_mul(4))
}

/// Adds to `counts[k]` the number of values in [k `width`, (k + 1) `width`). Others are left out.
#[kernel(max_threads = THREADS)]
#[gpu_math(rounding = "rd")]
pub fn histogram(width: f32, values: &[f32], counts: &Scatter<u64>) {
    let (local, own) = (shared::dynamic::<u32>(), thread::thread_idx_x() as usize % THREADS);
    assert!(thread::block_dim_x() as usize == THREADS, "a block must have 256 threads along x");
    assert!(local.len() == counts.len(), "a block needs 4 bytes of shared memory for each bin");
    assert!(values.len() >> 31 < block::count(), "a block's counters could overflow");
    let bins = (own..local.len()).step_by(THREADS);
    bins.clone().for_each(|bin| local.set(bin, 0));
    thread::sync_threads();

    let count = |&value: &f32| {
        let quotient = value / width;
        let bin = quotient as u32 as usize;
        if quotient >= 0.0 && bin < local.len() {
            atomic::fetch_add(&local, bin, 1);
        }
    };
    for start in (block::index() * CHUNK..values.len()).step_by(block::count() * CHUNK) {
        let rest = &values[start..];
        if let Some(chunk) = rest.first_chunk::<CHUNK>() {
            let batch: [f32; BATCH] = array::from_fn(|i| chunk[i * THREADS + own]);
            batch.iter().for_each(count);
        } else {
            rest.iter().skip(own).step_by(THREADS).for_each(count);
        }
    }

    thread::sync_threads();
    for bin in bins {
        atomic::fetch_add(counts, bin, local.get(bin).into());
    }
}
