//! Forks, and signals that are not a kernel's.

use std::hint::black_box;
use std::os::unix::process::ExitStatusExt;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use gpu_math::prelude::*;

use crate::{Outcome, run_apart};

#[kernel]
fn sums(y: &Scatter<u32>) {
    y.set(block::index(), block::reduce(1, |a, b| a + b));
}

fn launch_works() -> bool {
    let launch = |device: Device| {
        let mut y = device.zeros(16)?;
        sums::launch(&device, Grid::new(16, 4), &mut y).and_then(|()| y.to_vec())
    };
    launch(Device::cpu()) == Ok(vec![4; 16])
}

/// Whether `test` holds in the child of a fork. The alarm ends a child that hangs.
fn holds_in_child(test: impl FnOnce() -> bool) -> bool {
    let mut status = -1;
    // SAFETY: glibc keeps its allocator and threads usable in the child, which never returns.
    unsafe {
        let child = libc::fork();
        if child == 0 {
            libc::alarm(60);
            libc::_exit(if test() { 0 } else { 1 });
        }
        libc::waitpid(child, &mut status, 0);
    }
    status == 0
}

#[test]
#[ignore = "`a_launch_works_after_a_fork` runs it"]
fn forks() {
    rayon::ThreadPoolBuilder::new().num_threads(4).build_global().unwrap();
    assert!(holds_in_child(launch_works), "when only `rayon` was used before");
    assert!(launch_works());
    assert!(holds_in_child(|| launch_works() && holds_in_child(launch_works)));

    let is_done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            while launch_works() && !is_done.load(Relaxed) {
                std::thread::yield_now()
            }
        });
        let all_hold = (0..50).all(|_| holds_in_child(launch_works));
        is_done.store(true, Relaxed);
        assert!(all_hold, "in the middle of another thread's launch");
    });
}

#[test]
fn a_launch_works_after_a_fork() -> Outcome {
    let output = run_apart("process::forks")?;
    assert!(String::from_utf8_lossy(&output.stdout).contains("1 passed"), "{output:?}");
    Ok(())
}

#[test]
#[ignore = "`other_faults_end_the_process_as_before` runs it"]
fn host_overflows() {
    fn descend(depth: u64) -> u64 {
        if depth == 0 { 0 } else { black_box(descend(depth - 1)) + 1 }
    }

    assert!(launch_works());
    descend(u64::MAX);
}

#[test]
#[ignore = "`other_faults_end_the_process_as_before` runs it"]
fn host_faults() {
    assert!(launch_works());
    // SAFETY: the page is new, and reading it only ends the process.
    unsafe {
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
        libc::mmap(0 as _, 1, libc::PROT_NONE, flags, -1, 0).cast::<u8>().read_volatile();
    }
}

#[test]
fn other_faults_end_the_process_as_before() -> Outcome {
    let overflow = run_apart("process::host_overflows")?;
    assert!(String::from_utf8_lossy(&overflow.stderr).contains("has overflowed its stack"));
    assert_eq!(run_apart("process::host_faults")?.status.signal(), Some(libc::SIGSEGV));
    Ok(())
}
