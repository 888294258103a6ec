//! Threads that wait in a loop for what another thread writes.

use gpu_math::prelude::*;

use crate::{Outcome, assert_panicked, on_four_workers};

/// The thread `setter` sets the flag, unless it panics. The others wait for that.
macro_rules! spinners {
    ($($name:ident($flag:ident) = $is_set:expr;)*) => {$(
        #[kernel]
        fn $name(setter: usize, panics: u32, $flag: &Scatter<u32>) {
            if thread::index() == setter {
                // Its atomics differ from the waiters', so that they alone decide how the kernel is run.
                while block::count() > 1 && atomic::fetch_or($flag, 1, 1) & 2 == 0 {}
                assert!(panics == 0, "the flag stays clear");
                atomic::fetch_or($flag, 0, 1);
            } else {
                atomic::fetch_or($flag, 1, 2);
                while !$is_set {}
            }
        }
    )*};
}

spinners! {
    loads(flag) = atomic::load(flag, 0) == 1;
    exchanges(flag) = atomic::compare_exchange(flag, 0, 1, 1).is_ok();
    adds_zero(flag) = atomic::fetch_add(flag, 0, 0) == 1;
    masks(flag) = atomic::fetch_and(flag, 0, 1) == 1;
    gets(flag) = flag.get(0) == 1;
}

type Launch = fn(&Device, Grid, usize, u32, &mut Buffer<u32>) -> Result<(), gpu_math::Error>;

const READERS: [Launch; 3] = [loads::launch, exchanges::launch, adds_zero::launch];

#[test]
fn a_panic_ends_the_blocks_that_spin() -> Outcome {
    on_four_workers(|device| {
        for launch in READERS.into_iter().chain([masks::launch as Launch, gets::launch]) {
            for setter in [0, 2] {
                let result = launch(device, Grid::new(3, 1), setter, 1, &mut device.zeros(2)?);
                assert_panicked(result, "the flag stays clear");
            }
        }
        Ok(())
    })
}

#[test]
fn a_thread_that_spins_lets_the_rest_of_its_block_run() -> Outcome {
    on_four_workers(|device| {
        for launch in READERS {
            launch(device, Grid::new(1, 70), 69, 0, &mut device.zeros(2)?)?;
            let result = launch(device, Grid::new(1, 70), 69, 1, &mut device.zeros(2)?);
            assert_panicked(result, "the flag stays clear");
        }
        Ok(())
    })
}

/// Each warp votes until the next one has counted itself, so they must end from the last to the first.
#[kernel]
fn relay(ended: &Scatter<u32>) {
    let later_warps = (block::size() - 1 - thread::index_in_block()) as u32 / 32;
    while !warp::warp_vote_all(warp::ALL_LANES, atomic::load(ended, block::index()) == later_warps)
    {
    }
    if warp::lane_id() == 0 {
        atomic::fetch_add(ended, block::index(), 1);
    }
}

#[test]
fn a_warp_that_spins_on_votes_lets_the_later_warps_run() -> Outcome {
    on_four_workers(|device| {
        let mut ended = device.zeros(9)?;
        relay::launch(device, Grid::new(9, 128), &mut ended)?;
        assert_eq!(ended.to_vec()?, [4; 9]);
        Ok(())
    })
}

/// Every block loops until thread 0 of the launch, which panics first, says that it is time to stop.
#[kernel]
fn rounds(x: &[u32], stop: &Scatter<u32>) {
    let mut round = 0;
    while !thread::sync_threads_or(stop.get(0) == 1) {
        if thread::index() == 0 && x[round] == 1 {
            stop.set(0, 1);
        }
        round += 1;
    }
}

#[test]
fn a_panic_ends_the_blocks_that_loop_on_a_barrier() -> Outcome {
    on_four_workers(|device| {
        let (x, mut stop) = (device.zeros(200)?, device.zeros(1)?);
        assert_panicked(rounds::launch(device, Grid::new(4, 32), &x, &mut stop), "out of bounds");
        Ok(())
    })
}
