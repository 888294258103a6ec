//! Destructors that wait, spin or panic while a kernel fails.

use gpu_math::prelude::*;

use crate::{Outcome, assert_panicked, on_four_workers};

struct OnDrop<F: FnMut()>(F);

impl<F: FnMut()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        self.0();
    }
}

/// The thread `culprit` panics, if there is one.
#[kernel]
fn guarded(case: u32, culprit: usize, flag: &Scatter<u32>) {
    let is_done = core::cell::Cell::new(false);
    let _guard = OnDrop(|| match case {
        0 => thread::sync_threads(),
        // With made-up values from the other threads, this would overflow.
        1 => assert!(block::reduce(1u32, |a, b| a.strict_add(b)) == 64),
        2 => while !thread::sync_threads_and(is_done.get()) {},
        3 => while !is_done.get() && atomic::load(flag, 0) == 0 {},
        4 => while !is_done.get() && flag.get(0) == 0 {},
        _ => assert!(is_done.get(), "the second panic"),
    });
    thread::sync_threads();
    assert!(thread::index() != culprit, "the first panic");
    is_done.set(true);
}

#[test]
fn a_destructor_cannot_hang_or_abort_a_failed_launch() -> Outcome {
    on_four_workers(|device| {
        let (grid, mut flag) = (Grid::new(3, 64), device.zeros(1)?);
        for case in 0..6 {
            for culprit in [0, 5, 64 + 63] {
                let result = guarded::launch(device, grid, case, culprit, &mut flag);
                assert_panicked(result, "the first panic");
                assert!(!std::thread::panicking());
            }
            guarded::launch(device, grid, case, usize::MAX, &mut flag)?;
        }
        Ok(())
    })
}

#[kernel]
fn twice(x: &[u32]) {
    let _guard = OnDrop(|| assert!(x[0] == 1, "the second panic"));
    assert!(x[0] == 1, "the first panic");
}

#[test]
fn a_second_panic_is_survived_without_barriers_too() -> Outcome {
    on_four_workers(|device| {
        assert_panicked(twice::launch(device, Grid::new(1, 1), &device.zeros(1)?), "the first");
        Ok(twice::launch(device, Grid::new(8, 8), &device.upload(&[1])?)?)
    })
}

#[kernel]
fn split() {
    let _guard = OnDrop(thread::sync_threads);
    if thread::index() == 3 {
        thread::sync_threads();
    }
}

#[test]
fn a_missed_barrier_is_an_error_with_threads_waiting_in_destructors() {
    assert_panicked(split::launch(&Device::cpu(), Grid::new(1, 8)), "reach this barrier");
}

#[test]
fn a_launch_works_while_the_host_is_panicking() -> Outcome {
    let (device, mut results) = (Device::cpu(), Vec::new());
    let mut flag = device.zeros(1)?;
    let launch = || results.push(guarded::launch(&device, Grid::new(1, 64), 1, 64, &mut flag));
    let unwound = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        let _guard = OnDrop(launch);
        std::panic::resume_unwind(Box::new(()))
    }));
    assert!(unwound.is_err() && results == [Ok(())], "{results:?}");
    Ok(())
}

/// `build()` does not see these, so they may hold what only a destructor can release.
#[cfg(not(gpu_math_device))]
mod host_only {
    use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

    use super::*;

    static DROPS: AtomicU32 = AtomicU32::new(0);

    #[kernel]
    fn counted() {
        let _guard = OnDrop(|| {
            thread::sync_threads();
            DROPS.fetch_add(1, Relaxed);
        });
        thread::sync_threads();
        assert!(thread::index() != 5, "the first panic");
    }

    #[test]
    fn every_destructor_runs_in_a_kernel_that_has_no_ptx() {
        assert_eq!(counted::PTX, "");
        assert_panicked(counted::launch(&Device::cpu(), Grid::new(1, 8)), "the first panic");
        // The five threads before the culprit are stopped in their destructor's own barrier.
        assert_eq!((DROPS.load(Relaxed), std::thread::panicking()), (3, false));
    }
}
