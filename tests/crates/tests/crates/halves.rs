//! `half`, which looks for F16C at run time.

use gpu_math::prelude::*;

use crate::check::doubles;

gpu_math_test_support::on_both_backends! {
    tests: arithmetic_is_right_for_every_half, the_processor_does_not_choose_the_path;
    kernels: halves, narrow
}

#[kernel]
fn halves(x: &mut Disjoint<half::f16>) {
    for (_, x) in x.owned() {
        *x = *x * *x + *x;
    }
}

/// To 11 bits, or to a multiple of the smallest subnormal half.
fn nearest_half(x: f64) -> f64 {
    let exponent = (x.to_bits() >> 52 & 0x7ff).clamp(1023 - 14, 1023 + 16);
    let ulp = f64::from_bits((exponent - 10) << 52);
    let rounded = (x / ulp).round_ties_even() * ulp;
    if rounded.abs() > 65504.0 { x * f64::INFINITY } else { rounded }
}

fn arithmetic_is_right_for_every_half(device: &Device) {
    let all = Vec::from_iter((0..=u16::MAX).map(|bits| [half::f16::from_bits(bits)]));
    check!(device, halves, all, |[x]: [half::f16; 1]| {
        let x = f64::from(x);
        [half::f16::from_f64(nearest_half(nearest_half(x * x) + x))]
    });
}

#[kernel]
fn narrow(x: &mut Disjoint<f64>) {
    for (_, x) in x.owned() {
        *x = half::f16::from_f64(*x).to_f64();
    }
}

/// With F16C, `half` goes by way of f32. Its portable code, which the const function always runs, drops
/// the low 32 bits instead. They disagree on a value just past a tie.
fn the_processor_does_not_choose_the_path(device: &Device) {
    let mut inputs = doubles();
    inputs.push([1.0 + 1.0 / 2048.0 + f64::from(f32::EPSILON)]);
    check!(device, narrow, inputs, |[x]: [f64; 1]| {
        let assumes_f16c = cfg!(target_feature = "f16c");
        [if assumes_f16c {
            nearest_half((x as f32).into())
        } else {
            half::f16::from_f64_const(x).to_f64()
        }]
    });
}
