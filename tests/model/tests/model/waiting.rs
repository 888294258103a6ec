//! A panic ends the loops that wait for its thread, and is what the launch reports.

use gpu_math::Error;
use gpu_math::prelude::*;
use gpu_math::warp::ALL_LANES;

use crate::Outcome;

gpu_math_test_support::on_both_backends! {
    tests: a_loop_on_a_vote_ends, the_first_panic_is_reported;
    kernels: vote, spin, blame, count_up
}

/// Thread 0 alone can end each loop, and it panics if `x` is empty.
#[kernel]
pub fn vote(case: u32, x: &[u32], out: &mut Disjoint<u32>) {
    let (own, flag, mut turns) = (thread::index_in_block(), shared!(u32; 1), 0);
    let mut is_done = || {
        turns += 1;
        own == 0 && turns >= x[0]
    };
    match case {
        0 => while !thread::sync_threads_or(is_done()) {},
        1 => while !warp::warp_vote_any(ALL_LANES, is_done()) {},
        2 => while block::reduce(u32::from(is_done()), |a, b| a | b) != 1 {},
        _ => {
            flag.set(0, 0);
            while {
                thread::sync_threads();
                if is_done() {
                    flag.set(0, 1);
                }
                thread::sync_threads();
                flag.get(0) == 0
            } {}
        }
    }
    out.owned().for_each(|(_, out)| *out = turns);
}

fn assert_out_of_bounds(result: Result<(), Error>, case: u32) {
    let is_expected = |message: &str| message.contains("out of bounds");
    assert!(
        matches!(&result, Err(Error::KernelPanic { message, .. }) if is_expected(message)),
        "case {case} gave {result:?}"
    );
}

fn a_loop_on_a_vote_ends(device: &Device) -> Outcome {
    let (empty, limit, grid) = (device.upload(&[])?, device.upload(&[2100])?, Grid::new(2, 32));
    for case in 0..4 {
        let mut out = device.zeros(64)?;
        let launch = vote::launch(device, grid, case, &empty, &mut out);
        assert_out_of_bounds(launch.and_then(|()| device.synchronize()), case);
        assert_eq!(out.to_vec()?, [0; 64]);
        // The next launch runs for long enough to look for a panic, and must find none.
        vote::launch(device, grid, case, &limit, &mut out)?;
        assert_eq!(out.to_vec()?, [2100; 64], "case {case}");
    }
    Ok(())
}

#[inline(never)]
fn await_one(flags: &Scatter<u32>) {
    while atomic::load(flags, 0) != 1 {}
}

/// Thread 0 sets the flags, unless `x` is empty. The others wait for that, each case in its own way.
#[kernel]
fn spin(case: u32, x: &[u32], flags: &Scatter<u32>) {
    if thread::first() {
        let one = x[0];
        (0..flags.len()).for_each(|index| _ = atomic::swap(flags, index, one));
        return;
    }
    match case {
        0 => while atomic::load(flags, 0) == 0 {},
        1 => while flags.get(0) == 0 {},
        2 => while atomic::compare_exchange(flags, 0, 1, 1).is_err() {},
        3 => await_one(flags),
        4 => while (0..flags.len()).any(|index| atomic::load(flags, index) == 0) {},
        5 => while warp::warp_vote_any(warp::activemask(), atomic::load(flags, 0) == 0) {},
        // The value reaches the loop's test only through memory.
        _ => {
            let mut seen = [0; 100];
            while seen[case as usize % 100] == 0 {
                seen[flags.len() % 100] = atomic::load(flags, 0);
            }
        }
    }
}

#[test]
#[ignore = "needs a GPU"]
fn needs_gpu_to_show_that_a_loop_on_a_flag_ends() -> Outcome {
    let device = &Device::cuda(0)?;
    let (empty, one) = (device.upload(&[])?, device.upload(&[1])?);
    // The larger grid has blocks that start only after the first ones have ended.
    for grid in [Grid::new(1, 64), Grid::new(3000, 256)] {
        for case in 0..7 {
            spin::launch(device, grid, case, &empty, &mut device.zeros(6)?)?;
            assert_out_of_bounds(device.synchronize(), case);
            spin::launch(device, grid, case, &one, &mut device.zeros(6)?)?;
            device.synchronize()?;
        }
    }
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn needs_gpu_to_show_that_launches_which_fail_together_all_end() -> Outcome {
    let device = Device::cuda(0)?;
    let empty = device.upload(&[])?;
    let mut launches = Vec::new();
    for _ in 0..8 {
        launches.push((device.stream()?, device.zeros(1)?));
    }
    for (stream, flags) in &mut launches {
        spin::launch(stream, Grid::new(4, 64), 0, &empty, flags)?;
    }
    launches.iter().for_each(|(stream, _)| assert_out_of_bounds(stream.synchronize(), 0));
    Ok(())
}

#[kernel]
fn blame(x: &[u32]) {
    let value = if thread::first() { x[0] } else { 0 };
    assert!(thread::sync_threads_or(value == 1), "this follows from the first panic");
}

fn the_first_panic_is_reported(device: &Device) -> Outcome {
    let launch = blame::launch(device, Grid::new(1, 256), &device.upload(&[])?);
    assert_out_of_bounds(launch.and_then(|()| device.synchronize()), 0);
    Ok(())
}

/// What other threads give decides what each turn does, but not how many there are.
#[kernel]
fn count_up(x: &[u32], out: &mut Disjoint<u32>) {
    let mut total = 0;
    for &value in x {
        total += block::reduce(value, u32::max);
        if total > 100 {
            total /= x[1];
        }
    }
    out.owned().for_each(|(_, out)| *out = total);
}

#[test]
fn only_a_loop_that_may_wait_looks_for_a_panic() {
    let looks = |ptx: &str| ptx.matches("@p exit").count();
    assert_eq!(looks(count_up::PTX), 0);
    assert!(looks(vote::PTX) >= 4 && looks(spin::PTX) >= 7);
}
