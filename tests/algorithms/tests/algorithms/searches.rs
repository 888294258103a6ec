//! Selection, minima and maxima, against Rust's iterators.

use anyhow::Result;
use fastrand::Rng;
use gpu_math::prelude::*;
use gpu_math::{Error, algorithms};
use gpu_math_test_support::on_both_backends;

use crate::is_fast;

on_both_backends! {
    runner: crate::with_gpu_kernels_too;
    tests: selection_keeps_the_order, extremes_are_the_first, fill_stays_in_its_view
}

fn selection_keeps_the_order(device: &Device) -> Result<()> {
    let rng = &mut Rng::with_seed(10);
    let large: &[_] = if is_fast(device) { &[(8_800_000, 50), (9_000_001, 1)] } else { &[] };
    for &(len, percent) in
        [(0, 50), (1, 100), (33, 0), (8192, 100), (8600, 3), (17_000, 50)].iter().chain(large)
    {
        let x = Vec::from_iter((0..len).map(|_| rng.u32(..)));
        let keep = move |value: u32| value % 100 < percent;
        let mut expected = Vec::from_iter(x.iter().copied().filter(|&value| keep(value)));
        let (x, count) = (device.upload(&x)?, expected.len());
        for room in [count + 2, count / 2] {
            let mut out = device.zeros(count + 2)?;
            let result = algorithms::select(device, &x, &mut out.view_mut(..room)?, keep);
            let too_short = Error::WrongLength { argument: "out", len: room, expected: count };
            assert_eq!(result, if room >= count { Ok(count) } else { Err(too_short) });
            expected.truncate(room);
            expected.resize(count + 2, 0);
            assert!(out.to_vec()? == expected, "{len} elements, with room for {room}");
        }
    }
    Ok(())
}

fn extremes_are_the_first(device: &Device) -> Result<()> {
    let rng = &mut Rng::with_seed(11);
    for len in [0, 1, 300, 17_000] {
        let x = Vec::from_iter(
            (0..len).map(|_| [i64::MIN, i64::MAX, rng.i64(..)][rng.usize(..300).min(2)]),
        );
        let (on_device, indexed) = (device.upload(&x)?, || x.iter().copied().enumerate());
        assert_eq!(algorithms::min(device, &on_device)?, indexed().min_by_key(|it| it.1));
        assert_eq!(algorithms::max(device, &on_device)?, indexed().rev().max_by_key(|it| it.1));
    }
    assert_eq!(algorithms::min(device, &device.upload(&[i64::MAX; 2])?)?, Some((0, i64::MAX)));

    let (nan, infinity) = (f32::NAN, f32::INFINITY);
    let cases: [(&[f32], _); 4] = [
        (&[nan, -nan], None),
        (&[nan, 0.0, -0.0, -nan, 0.0, -0.0], Some([2, 1])),
        (&[-nan, infinity, infinity], Some([1, 1])),
        (&[-1.0, -2.0, -1e-45, -infinity, -3.0], Some([3, 2])),
    ];
    for (x, expected) in cases {
        let on_device = device.upload(x)?;
        let found = algorithms::min(device, &on_device)?.zip(algorithms::max(device, &on_device)?);
        let found =
            found.map(|(min, max)| [min, max].map(|(index, value)| (index, value.to_bits())));
        assert_eq!(
            found,
            expected.map(|both| both.map(|index: usize| (index, x[index].to_bits()))),
            "{x:?}"
        );
    }
    Ok(())
}

fn fill_stays_in_its_view(device: &Device) -> Result<()> {
    let mut out = device.zeros::<f32>(1003)?;
    algorithms::fill(device, &mut out.view_mut(1..1002)?, 2.5)?;
    assert_eq!(out.to_vec()?, [&[0.0][..], &[2.5; 1001], &[0.0]].concat());
    Ok(())
}
