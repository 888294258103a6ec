//! A GPU runs the turns of a checked loop in batches, and nothing but the speed may show it.

use gpu_math::Error;
use gpu_math::prelude::*;

use crate::Outcome;

gpu_math_test_support::on_both_backends! {
    tests: every_length_keeps_its_order, the_first_bad_index_is_the_one_that_panics,
        a_turn_that_never_runs_cannot_panic, a_branch_in_each_turn_is_taken_as_written;
    kernels: dot, until, chase, chosen
}

/// The order of its terms changes it.
fn mixed(total: u32, term: u32) -> u32 {
    total.wrapping_mul(31).wrapping_add(term)
}

const FIRST_INDEX: u32 = line!() + 8;

/// Thread `n` takes `n` terms.
#[kernel]
fn dot(start: usize, step: usize, x: &[u32], y: &[u32], out: &mut Disjoint<u32>) {
    for (count, out) in out.owned() {
        let mut total = 0;
        for i in 0..count {
            let left = x[i];
            let right = y[start.wrapping_add(i.wrapping_mul(step))];
            total = mixed(total, left.wrapping_mul(right));
        }
        *out = total;
    }
}

fn numbers(count: u32) -> Vec<u32> {
    Vec::from_iter((0..count).map(|it| it * it + 7))
}

fn every_length_keeps_its_order(device: &Device) -> Outcome {
    let (x, y) = (numbers(40), numbers(118));
    let (x_buffer, y_buffer) = (device.upload(&x)?, device.upload(&y)?);
    let forward = Vec::from_iter(y.iter().step_by(3));
    let backward = Vec::from_iter(y[..40].iter().rev());
    for (start, step, column) in [(0, 3, forward), (39, usize::MAX, backward)] {
        let mut out = device.zeros(41)?;
        dot::launch(device, Grid::cover(41), start, step, &x_buffer, &y_buffer, &mut out)?;
        let terms = || x.iter().zip(&column).map(|(x, y)| x * *y);
        let expected = Vec::from_iter((0..41).map(|count| terms().take(count).fold(0, mixed)));
        assert_eq!(out.to_vec()?, expected, "from {start}");
    }
    Ok(())
}

fn the_first_bad_index_is_the_one_that_panics(device: &Device) -> Outcome {
    for x_length in 6..19 {
        for y_length in [x_length - 1, x_length, x_length + 1] {
            let (x, y) = (device.upload(&numbers(x_length))?, device.upload(&numbers(y_length))?);
            let launch = dot::launch(device, Grid::cover(33), 0, 1, &x, &y, &mut device.zeros(33)?);
            let result = launch.and_then(|()| device.synchronize());
            let expected = FIRST_INDEX + u32::from(y_length < x_length);
            assert!(
                matches!(result, Err(Error::KernelPanic { line, .. }) if line == expected),
                "lengths {x_length} and {y_length} gave {result:?}"
            );
        }
    }
    Ok(())
}

/// Thread `n` takes every second element, up to the first that is not before `n`.
#[kernel]
fn until(turns: usize, x: &[u32], out: &mut Disjoint<u32>) {
    for (stop, out) in out.owned() {
        let (mut total, mut index) = (0, 0_usize);
        for _ in 0..turns {
            total = mixed(total, x[index]);
            if index >= stop {
                break;
            }
            index = index.wrapping_add(2);
        }
        *out = total;
    }
}

/// Each index is the element before it.
#[kernel]
fn chase(x: &[u32], out: &mut Disjoint<u32>) {
    for (count, out) in out.owned() {
        *out = (0..count).fold(0, |index, _| x[index as usize]);
    }
}

fn a_turn_that_never_runs_cannot_panic(device: &Device) -> Outcome {
    let (x, mut out) = (numbers(41), device.zeros(41)?);
    until::launch(device, Grid::cover(41), 1000, &device.upload(&x)?, &mut out)?;
    let upto = |stop: usize| x.iter().copied().step_by(2).take(stop.div_ceil(2) + 1).fold(0, mixed);
    assert_eq!(out.to_vec()?, Vec::from_iter((0..41).map(upto)));

    chase::launch(device, Grid::cover(41), &device.upload(&Vec::from_iter(1..41))?, &mut out)?;
    assert_eq!(out.to_vec()?, Vec::from_iter(0..41));
    Ok(())
}

#[test]
fn only_a_loop_whose_checks_can_be_foreseen_has_batches() {
    let loads = |ptx: &str| ptx.lines().filter(|it| it.contains("ld.global.nc")).count();
    assert!(loads(dot::PTX) > 16, "{}", dot::PTX);
    assert!(loads(until::PTX) > 8, "{}", until::PTX);
    assert_eq!(loads(chase::PTX), 1, "{}", chase::PTX);
}

/// Counts the elements above a limit, or equal to it and before `tie`.
#[kernel]
fn chosen(limit: u32, tie: u32, x: &Scatter<u32>, out: &mut Disjoint<u32>) {
    let mut count = 0_u32;
    for i in 0..x.len() as u32 {
        let value = x.get(i as usize);
        if value > limit || value == limit && x.get(0) + i < tie {
            count = count.wrapping_add(1);
        }
    }
    out.owned().for_each(|(_, out)| *out = count);
}

fn a_branch_in_each_turn_is_taken_as_written(device: &Device) -> Outcome {
    let (mut x, mut out) = (device.upload(&[0, 5, 9, 5, 1, 6, 5])?, device.zeros(1)?);
    chosen::launch(device, Grid::cover(1), 5, 4, &mut x, &mut out)?;
    assert_eq!(out.to_vec()?, [4]);
    Ok(())
}

#[test]
fn a_loop_that_counts_never_looks_for_a_panic() {
    assert!(!chosen::PTX.contains("@p exit"), "{}", chosen::PTX);
}
