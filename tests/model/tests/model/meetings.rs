//! Barriers and warp operations that only some threads reach end alike on both devices.

use gpu_math::Error;
use gpu_math::prelude::*;
use gpu_math::warp::ALL_LANES;

use crate::Outcome;

gpu_math_test_support::on_both_backends! {
    tests: a_whole_loop_gives_results, a_ragged_loop_is_an_error_if_a_call_needs_every_thread,
        a_warp_goes_on_without_lanes_that_have_returned, two_barriers_do_not_pair;
    kernels: in_loop, two_sites, before_loop, like_cuda
}

const FIRST_CASE: u32 = line!() + 7;

#[kernel]
fn in_loop(case: u32, ends_with_barrier: u32, out: &mut Disjoint<u32>) {
    let add = |a: u32, b: u32| a + b;
    for (i, out) in out.owned() {
        *out = match case {
            0 => block::reduce(1, add),
            1 => block::scan(1, add),
            2 => (thread::sync_threads(), 5).1,
            3 => thread::sync_threads_count(i % 2 == 0),
            4 => warp::reduce(1, add),
            5 => warp::scan(1, add),
            6 => warp::warp_vote_ballot(ALL_LANES, true).count_ones(),
            _ => warp::warp_shuffle_down(ALL_LANES, i as u32, 1, 32),
        };
    }
    if ends_with_barrier != 0 {
        thread::sync_threads();
    }
}

fn run(
    device: &Device,
    case: u32,
    barrier: bool,
    threads: u32,
    len: u32,
) -> Result<Vec<u32>, Error> {
    let mut out = device.zeros(len as usize)?;
    in_loop::launch(device, Grid::new(2, threads), case, barrier.into(), &mut out)?;
    out.to_vec()
}

/// What a case gives element `i`, in blocks of `threads`, where its warp has `lanes`.
fn expected(case: u32, i: u32, threads: u32, lanes: u32) -> u32 {
    let (own, lane) = (i % threads, i % threads % 32);
    let next = if lane + 1 < lanes { i + 1 } else { i };
    [threads, own + 1, 5, threads / 2, lanes, lane + 1, lanes, next][case as usize]
}

fn a_whole_loop_gives_results(device: &Device) -> Outcome {
    // One block has an element more for each thread than the other.
    for (case, threads) in (0..8).flat_map(|case| [(case, 20), (case, 64), (case, 70)]) {
        let lanes = |i: u32| (threads - i % threads / 32 * 32).min(32);
        let results = (0..3 * threads).map(|i| expected(case, i, threads, lanes(i)));
        let found = run(device, case, true, threads, 3 * threads)?;
        assert_eq!(found, Vec::from_iter(results), "case {case}, {threads} threads");
    }
    Ok(())
}

fn a_ragged_loop_is_an_error_if_a_call_needs_every_thread(device: &Device) -> Outcome {
    // The last element is in the middle of a warp or at its end, on the first turn or the second.
    for (case, len) in (0..8).flat_map(|case| [1, 40, 96, 128 + 7].map(|len| (case, len))) {
        let is_error = case < 4 || len % 32 != 0;
        let result = run(device, case, true, 64, len);
        assert_eq!(result.is_err(), is_error, "case {case} of {len} gave {result:?}");
        if is_error && case < 5 {
            let result = run(device, case, false, 64, len);
            let Err(Error::KernelPanic { message, file, line, .. }) = result else {
                anyhow::bail!("case {case} of {len} gave {result:?}");
            };
            assert!(message.starts_with("only "), "{message}");
            assert_eq!((&*file, line), (file!(), FIRST_CASE + case));
        }
    }
    Ok(())
}

fn a_warp_goes_on_without_lanes_that_have_returned(device: &Device) -> Outcome {
    for (case, len) in (5..8).flat_map(|case| [1, 40, 128 + 7].map(|len| (case, len))) {
        let results = (0..len).map(|i| expected(case, i, 64, (len - i / 32 * 32).min(32)));
        assert_eq!(run(device, case, false, 64, len)?, Vec::from_iter(results), "case {case}");
    }
    Ok(())
}

#[kernel]
fn two_sites(split: usize, out: &Scatter<u32>) {
    let own = thread::index_in_block();
    if own < split {
        out.set(own, block::reduce(1, u32::max));
    } else {
        out.set(own, block::reduce(2, u32::min));
    }
}

fn two_barriers_do_not_pair(device: &Device) -> Outcome {
    for (split, is_error) in [(0, false), (5, true), (32, true), (64, false)] {
        let mut out = device.zeros(64)?;
        let launch = two_sites::launch(device, Grid::new(1, 64), split, &mut out);
        assert_eq!(launch.and_then(|()| out.to_vec()).is_err(), is_error, "split at {split}");
    }
    Ok(())
}

#[kernel]
fn before_loop(x: &[f32], out: &mut Disjoint<f32>) {
    let mut value = x.get(thread::index()).copied().unwrap_or(0.0);
    while block::reduce(value, f32::max).sqrt() > 1.0 {
        value = warp::scan(value, f32::min) / 2.0;
    }
    out.owned().for_each(|(_, out)| *out = value);
}

#[kernel]
unsafe fn like_cuda(len: usize, out: *mut u32) {
    if thread::index() < len {
        // SAFETY: the caller's promise.
        unsafe { *out.add(thread::index()) = thread::sync_threads_count(true) };
    }
}

#[test]
fn only_a_kernel_that_needs_the_checks_has_them() {
    let is_checked = |ptx: &str| ptx.contains("match.all");
    assert!(is_checked(in_loop::PTX) && is_checked(two_sites::PTX));
    assert!(!is_checked(before_loop::PTX) && !is_checked(like_cuda::PTX));
}
