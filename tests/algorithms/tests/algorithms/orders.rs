//! Reductions and scans, against the order that their documentation gives.
//!
//! The operations are hashes, so any other order or grouping gives another result.

use std::fmt::Debug;

use anyhow::Result;
use bytemuck::Pod;
use fastrand::Rng;
use gpu_math::algorithms::{self, Operation};
use gpu_math::prelude::*;
use gpu_math::{Error, ops};
use gpu_math_test_support::on_both_backends;

use crate::is_fast;

on_both_backends! {
    runner: crate::with_gpu_kernels_too;
    tests: small_elements, large_elements, each_closure_has_its_own_policy, plain_functions_are_ours,
        nothing_else_is_combined, a_panic_is_an_error
}

fn pairwise<T: Copy>(x: &[T], combine: &impl Fn(T, T) -> T) -> T {
    match x.split_at(x.len().next_power_of_two() / 2) {
        ([], [only]) => *only,
        (left, right) => combine(pairwise(left, combine), pairwise(right, combine)),
    }
}

/// The prefix before `i` is that before `i` without its lowest bit, and then the elements between.
fn prefixes<T: Copy>(x: &[T], initial: T, combine: &impl Fn(T, T) -> T) -> Vec<T> {
    let mut prefixes = vec![initial];
    for end in 1..x.len() {
        let start = end & (end - 1);
        prefixes.push(combine(prefixes[start], pairwise(&x[start..end], combine)));
    }
    prefixes.truncate(x.len());
    prefixes
}

fn check<T: Pod + PartialEq + Debug>(
    device: &Device,
    lengths: &[usize],
    combine: impl Fn(T, T) -> T + Operation,
) -> Result<()> {
    let rng = &mut Rng::with_seed(8);
    for &len in lengths {
        let mut all = vec![T::zeroed(); len + 1];
        rng.fill(bytemuck::cast_slice_mut(&mut all));
        let (on_device, (initial, x)) = (device.upload(&all)?, (all[0], &all[1..]));
        let view = on_device.view(1..)?;
        assert_eq!(
            algorithms::reduce(device, &view, combine)?,
            (len > 0).then(|| pairwise(x, &combine)),
            "{len}"
        );

        // The element after the output must stay.
        let (mut expected, mut out) = (prefixes(x, initial, &combine), device.upload(&all)?);
        expected.push(all[len]);
        if len % 2 == 0 {
            algorithms::exclusive_scan(device, &view, &mut out.view_mut(..len)?, initial, combine)?;
        } else {
            algorithms::scan(device, &view, &mut out.view_mut(..len)?, initial, combine)?;
            expected.iter_mut().zip(x).for_each(|(prefix, &own)| *prefix = combine(*prefix, own));
        }
        let wrong =
            out.to_vec()?.iter().zip(&expected).position(|(found, expected)| found != expected);
        assert_eq!(wrong, None, "the first wrong index of {len}");
    }
    Ok(())
}

fn mix(left: u32, right: u32) -> u32 {
    (left.rotate_left(13) ^ right.wrapping_mul(0x9e37_79b1))
        .wrapping_mul(0x85eb_ca6b)
        .wrapping_add(1)
}

fn small_elements(device: &Device) -> Result<()> {
    check(device, &[0, 1, 2, 15, 16, 17, 32, 33, 1024, 1057, 8192, 8193, 16_384, 16_385], mix)?;
    if is_fast(device) {
        // Past 1,024 tiles the look-back has a third level, and past 8,192 a reduction has too.
        check(device, &[65_536, 270_337, 8_650_752, 67_200_001], mix)?;
    }
    let bytes = |a: [u8; 3], b: [u8; 3]| {
        let [a, b] = [a, b].map(|[x, y, z]| u32::from_be_bytes([0, x, y, z]));
        let [x, y, z, _] = mix(a, b).to_be_bytes();
        [x, y, z]
    };
    check(device, &[31, 8300], bytes)
}

fn large_elements(device: &Device) -> Result<()> {
    fn each<const N: usize>(a: [u32; N], b: [u32; N]) -> [u32; N] {
        std::array::from_fn(|index| mix(a[index], b[(index + 1) % N]))
    }

    check(device, &[100, 2049], each::<4>)?;
    // A tile has only 256 of these, so 33 of them reach the look-back's second level.
    check(device, &[257, 8450], each::<9>)?;
    if is_fast(device) { check(device, &[262_144, 270_001], each::<9>) } else { Ok(()) }
}

/// All three have the same `type_name`.
#[gpu_math(rounding = "ru")]
fn three_sums(device: &Device, x: &Buffer<f32>, scale: f32) -> Result<[Option<f32>; 3], Error> {
    Ok([
        algorithms::reduce(device, x, |a, b| a + b)?,
        algorithms::reduce(device, x, |a, b| round!(rd, a + b))?,
        algorithms::reduce(device, x, move |a, b| a + b * scale)?,
    ])
}

fn each_closure_has_its_own_policy(device: &Device) -> Result<()> {
    let rng = &mut Rng::with_seed(9);
    let x = Vec::from_iter((0..300).map(|_| rng.f32()));
    let (above, below) = (pairwise(&x, &ops::add::<Ru, f32>), pairwise(&x, &ops::add::<Rd, f32>));
    let scaled = pairwise(&x, &|a, b| ops::add::<Ru, f32>(a, b / 2.0));
    assert!(below < above);
    assert_eq!(three_sums(device, &device.upload(&x)?, 0.5)?, [above, below, scaled].map(Some));
    Ok(())
}

/// The CPU must run generated code for these, and the right closure's.
fn plain_functions_are_ours(device: &Device) -> Result<()> {
    let x = device.upload(&[0.0f32, -0.0, 0.0])?;
    let least = algorithms::reduce(device, &x, |a, b| a.min(b))?;
    let greatest = algorithms::reduce(device, &x.view(1..)?, |a, b| a.max(b))?;
    let least_of_two = algorithms::reduce(device, &x.view(..2)?, |a, b| b.min(a))?;
    let signs = [least, greatest, least_of_two].map(|zero| zero.map(f32::is_sign_negative));
    assert_eq!(signs, [true, false, true].map(Some));
    Ok(())
}

/// An operation may panic on a value that is not the result of combining elements.
fn nothing_else_is_combined(device: &Device) -> Result<()> {
    fn join(left: [u32; 2], right: [u32; 2]) -> [u32; 2] {
        assert!(left[1] == right[0] && right[0] != 0);
        [left[0], right[1]]
    }

    for len in [1, 17, 600, 4096, 4700] {
        let ranges = Vec::from_iter((1..=len).map(|start| [start, start + 1]));
        let (x, mut out) = (device.upload(&ranges)?, device.zeros(ranges.len())?);
        assert_eq!(algorithms::reduce(device, &x, join)?, Some([1, len + 1]));
        algorithms::scan(device, &x, &mut out, [0, 1], join)?;
        assert_eq!(out.to_vec()?, Vec::from_iter((1..=len).map(|last| [0, last + 1])));
    }
    Ok(())
}

fn a_panic_is_an_error(device: &Device) -> Result<()> {
    fn checked(a: u32, b: u32) -> u32 {
        a.checked_add(b).expect("too many")
    }

    // The later blocks wait for the one that panics.
    let mut terms = vec![1; 9000];
    terms[5] = u32::MAX;
    let (x, mut out) = (device.upload(&terms)?, device.zeros(terms.len())?);
    let scanned =
        algorithms::scan(device, &x, &mut out, 0, checked).and_then(|()| device.synchronize());
    for error in [scanned.err(), algorithms::reduce(device, &x, checked).err()] {
        assert!(
            matches!(&error, Some(Error::KernelPanic { file, .. }) if file == file!()),
            "{error:?}"
        );
    }
    assert_eq!(algorithms::reduce(device, &x.view(6..)?, checked)?, Some(8994));
    let too_short = algorithms::scan(device, &x, &mut out.view_mut(1..)?, 0, checked);
    assert_eq!(too_short, Err(Error::WrongLength { argument: "out", len: 8999, expected: 9000 }));
    Ok(())
}
