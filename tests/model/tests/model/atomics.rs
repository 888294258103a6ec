//! Atomics and fences.

use gpu_math::prelude::*;

use crate::Outcome;

gpu_math_test_support::on_both_backends! {
    tests: integer_atomics_lose_no_update, float_addition_follows_the_policy, a_fence_publishes_a_write;
    kernels: tally, creep, last_block_sums
}

#[kernel]
fn tally(narrow: &Scatter<i32>, wide: &Scatter<u64>) {
    let own = thread::index() as i32;
    atomic::fetch_add(narrow, 0, own);
    atomic::fetch_sub(narrow, 1, 2);
    atomic::fetch_min(narrow, 2, -own);
    atomic::fetch_max(narrow, 3, own);
    atomic::fetch_or(wide, 0, 1 << (own % 40));
    atomic::update(wide, 1, |old| old + (1 << 32));
    if atomic::compare_exchange(wide, 2, 0, 7).is_ok() {
        atomic::fetch_add(wide, 3, 1);
    }
}

fn integer_atomics_lose_no_update(device: &Device) -> Outcome {
    let (mut narrow, mut wide) = (device.zeros(4)?, device.zeros(4)?);
    tally::launch(device, Grid::new(50, 100), &mut narrow, &mut wide)?;
    assert_eq!(narrow.to_vec()?, [4999 * 2500, -10_000, -4999, 4999]);
    assert_eq!(wide.to_vec()?, [(1 << 40) - 1, 5000 << 32, 7, 1]);
    Ok(())
}

#[kernel]
#[gpu_math(rounding = "ru")]
fn creep(totals: &Scatter<f32>) {
    atomic::fetch_add(totals, 0, 1e-20);
    atomic::fetch_add(totals, 1, f32::from_bits(1));
    atomic::fetch_add_hardware(totals, 2, 1e-20);
}

fn float_addition_follows_the_policy(device: &Device) -> Outcome {
    let mut totals = device.upload(&[1.0, 0.0, 1.0])?;
    creep::launch(device, Grid::new(4, 250), &mut totals)?;
    assert_eq!(totals.to_vec()?, [1.0 + 1000.0 * f32::EPSILON, f32::from_bits(1000), 1.0]);
    Ok(())
}

#[kernel]
fn last_block_sums(parts: &Scatter<u32>, state: &Scatter<u32>) {
    atomic::swap(parts, block::index(), block::index() as u32);
    thread::device_fence();
    if atomic::fetch_add(state, 0, 1) as usize == block::count() - 1 {
        thread::device_fence();
        state.set(1, (0..parts.len()).map(|i| atomic::load(parts, i)).sum());
    }
}

fn a_fence_publishes_a_write(device: &Device) -> Outcome {
    let (mut parts, mut state) = (device.zeros(2000)?, device.zeros(2)?);
    last_block_sums::launch(device, Grid::new(2000, 1), &mut parts, &mut state)?;
    assert_eq!(state.to_vec()?, [2000, 1999 * 1000]);
    Ok(())
}
