//! A panic comes back as an error, and the device stays usable.

use gpu_math::Error;
use gpu_math::prelude::*;

use crate::Outcome;

gpu_math_test_support::on_both_backends! {
    tests: each_kind_of_panic_names_its_line, a_thousand_failures_leave_the_device_whole;
    kernels: fail, gather
}

#[inline(never)]
#[track_caller]
fn insist(condition: bool) {
    assert!(condition, "the caller was wrong");
}

const FIRST_CASE: u32 = line!() + 5;

#[kernel]
fn fail(case: u32, x: &[u32], out: &Scatter<u32>) {
    let value = match case {
        0 => x[x.len()],
        1 => 7 / x[0],
        2 => x.get(9).copied().expect("a tenth element"),
        3 => panic!("case {case:>4} is not allowed"),
        4 => x[1..x.len() + 1][0],
        5 => out.get(3),
        6 => (insist(x[0] == 1), 0).1,
        7 => (insist(x[1] == 1), 0).1,
        _ => {
            // The threads that wait must not wait for the one that has gone.
            assert!(thread::index() != 40);
            block::reduce(1, |a, b| a + b)
        }
    };
    out.set(0, value);
}

fn each_kind_of_panic_names_its_line(device: &Device) -> Outcome {
    let (x, mut out) = (device.upload(&[0, 0])?, device.zeros(1)?);
    let messages = [
        "out of bounds",
        "divide by zero",
        "a tenth element",
        "is not allowed",
        "range",
        "out of bounds",
    ];
    let messages = messages.into_iter().chain(["the caller was wrong"; 2]).chain(["!= 40"]);
    for (case, expected) in (0..).zip(messages) {
        let result = fail::launch(device, Grid::new(1, 64), case, &x, &mut out)
            .and_then(|()| device.synchronize());
        let Err(Error::KernelPanic { kernel: "fail", message, file, line }) = result else {
            anyhow::bail!("case {case} gave {result:?}");
        };
        assert!(message.contains(expected), "case {case}: {message}");
        assert_eq!((&*file, line), (file!(), FIRST_CASE + if case < 8 { case } else { 10 }));
    }
    Ok(())
}

#[test]
fn the_ptx_lists_each_site() {
    for (case, message) in
        [(0, "index out of bounds"), (2, "a tenth element"), (3, "case {} is not allowed")]
    {
        let site = format!("{}:{}: {message}\n", file!(), FIRST_CASE + case);
        assert!(fail::PTX.contains(&site), "no {site} in\n{}", fail::PTX);
    }
}

#[kernel]
fn gather(x: &[u32], out: &mut Disjoint<u32>) {
    out.owned().for_each(|(i, out)| *out = x[i] + 1);
}

fn a_thousand_failures_leave_the_device_whole(device: &Device) -> Outcome {
    let (short, long) = (device.upload(&[1])?, device.upload(&[1, 2, 3])?);
    let round = || {
        let mut out = device.zeros(3)?;
        let result =
            gather::launch(device, Grid::cover(3), &short, &mut out).and_then(|()| out.to_vec());
        assert!(matches!(result, Err(Error::KernelPanic { .. })), "{result:?}");
        let result = device.zeros::<u8>(1 << 55);
        assert!(matches!(result, Err(Error::OutOfMemory { .. })), "{result:?}");
        Ok(())
    };
    (0..1000).try_for_each(|_| -> Outcome { round() })?;
    let mut out = device.zeros(3)?;
    gather::launch(device, Grid::cover(3), &long, &mut out)?;
    assert_eq!(out.to_vec()?, [2, 3, 4]);
    Ok(())
}
