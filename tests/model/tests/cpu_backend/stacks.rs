//! Large frames, deep recursion, and many launches at once.

use std::hint::black_box;

use gpu_math::Error;
use gpu_math::prelude::*;

use crate::{Outcome, on_four_workers};

/// Nearly all that a GPU thread can have.
const WORDS: usize = 130_000;

#[kernel(instances(alone = <false>, together = <true>))]
fn big<const WAITS: bool>(key: usize, y: &mut Disjoint<u32>) {
    let table: [u32; WORDS] = core::array::from_fn(|i| (i ^ key) as u32);
    if const { WAITS } {
        thread::sync_threads();
    }
    y.owned().for_each(|(i, y)| *y = table[(i + key) % WORDS]);
}

#[test]
fn a_local_array_may_be_as_large_as_on_a_gpu() -> Outcome {
    on_four_workers(|device| {
        for launch in [big::alone::launch, big::together::launch] {
            let mut y = device.zeros(8)?;
            launch(device, Grid::new(4, 2), 5, &mut y)?;
            assert_eq!(y.to_vec()?, [0, 3, 2, 13, 12, 15, 14, 9]);
        }
        Ok(())
    })
}

fn descend(depth: u32, each_level: &impl Fn()) -> u32 {
    each_level();
    if depth == 0 { 0 } else { black_box(descend(depth - 1, each_level)) + 1 }
}

#[kernel(instances(alone = <false>, together = <true>))]
fn deep<const WAITS: bool>(depth: u32, y: &mut Disjoint<u32>) {
    if const { WAITS } {
        thread::sync_threads();
    }
    let use_shared_memory = || {
        if const { WAITS } {
            shared!(u32; 1).set(0, 1);
        }
    };
    y.owned().for_each(|(_, y)| *y = descend(depth, &use_shared_memory));
}

#[kernel]
fn huge(key: usize, y: &mut Disjoint<u8>) {
    let table = black_box([1u8; 20 << 20]);
    y.owned().for_each(|(_, y)| *y = table[key]);
}

fn overflow_and_recover(device: &Device) -> Outcome {
    let (grid, mut y) = (Grid::new(4, 2), device.zeros(8)?);
    for launch in [deep::alone::launch, deep::together::launch] {
        for _ in 0..3 {
            let error = launch(device, grid, u32::MAX, &mut y).unwrap_err();
            assert!(matches!(error, Error::StackOverflow { .. }), "{error}");
            launch(device, grid, 20_000, &mut y)?;
            assert_eq!(y.to_vec()?, [20_000; 8]);
        }
    }
    let error = huge::launch(device, grid, 0, &mut device.zeros(8)?).unwrap_err();
    assert!(error.to_string().starts_with("kernel `huge` overflowed its stack"), "{error}");
    Ok(())
}

#[test]
fn an_overflow_is_an_error() -> Outcome {
    on_four_workers(overflow_and_recover)
}

/// The threads of a program in C or Python have none.
#[test]
fn an_overflow_is_an_error_on_a_thread_with_no_signal_stack() -> Outcome {
    let without_signal_stack = || {
        let none = libc::stack_t { ss_sp: 0 as _, ss_flags: libc::SS_DISABLE, ss_size: 0 };
        // SAFETY: a thread may go without one.
        assert_eq!(unsafe { libc::sigaltstack(&none, std::ptr::null_mut()) }, 0);
        overflow_and_recover(&Device::cpu())
    };
    std::thread::spawn(without_signal_stack).join().unwrap()
}

#[kernel]
fn count(total: &Scatter<u32>) {
    let threads = thread::sync_threads_count(true);
    if thread::index_in_block() == 0 {
        atomic::fetch_add(total, 0, threads);
    }
}

/// Together these would need more memory mappings than Linux allows a process.
#[test]
fn many_host_threads_share_the_stacks() -> Outcome {
    let start = std::sync::Barrier::new(64);
    let launch = || -> Outcome {
        let mut total = Device::cpu().zeros(1)?;
        start.wait();
        count::launch(&Device::cpu(), Grid::new(8, 1024), &mut total)?;
        assert_eq!(total.to_vec()?, [8 * 1024]);
        Ok(())
    };
    std::thread::scope(|scope| {
        let threads = Vec::from_iter((0..64).map(|_| scope.spawn(launch)));
        threads.into_iter().try_for_each(|thread| thread.join().unwrap())
    })
}
