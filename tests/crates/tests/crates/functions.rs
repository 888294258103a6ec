//! Math functions by way of a helper, `num-traits` and `libm`.

use gpu_math::ops;
use gpu_math::prelude::*;

use crate::check::{doubles, singles};

gpu_math_test_support::on_both_backends! {
    tests: helpers_get_our_functions, libm_needs_neither_its_assembly_nor_its_detection;
    kernels: own_powi, generic, with_libm, with_libm_up
}

fn helper(x: f64) -> f64 {
    x.powi(2)
}

#[kernel]
fn own_powi(x: &mut Disjoint<f64>) {
    for (_, x) in x.owned() {
        *x = helper(*x);
    }
}

fn activation<F: num_traits::Float>(x: F) -> F {
    x.tanh() + x.powi(7)
}

#[kernel]
fn generic(x: &mut Disjoint<f32>) {
    for (_, x) in x.owned() {
        *x = activation(*x);
    }
}

fn helpers_get_our_functions(device: &Device) {
    check!(device, own_powi, doubles(), |[x]: [f64; 1]| [x * x]);
    check!(device, generic, singles(), |[x]: [f32; 1]| {
        [math::tanhf::<Rn>(x) + math::powif::<Rn>(x, 7)]
    });
}

fn from_libm([a, b, c, d, e]: [f64; 5]) -> [f64; 5] {
    let [root, fused] = [libm::sqrtf(d as f32), libm::fmaf(c as f32, d as f32, e as f32)];
    [libm::sqrt(a), libm::fma(a, b, c), libm::log(c), root.into(), fused.into()]
}

#[kernel]
fn with_libm(x: &mut Disjoint<[f64; 5]>) {
    for (_, x) in x.owned() {
        *x = from_libm(*x);
    }
}

#[kernel]
#[gpu_math(rounding = "ru", deep)]
fn with_libm_up(x: &mut Disjoint<[f64; 5]>) {
    for (_, x) in x.owned() {
        *x = from_libm(*x);
    }
}

fn by_hand<P: Policy>([a, b, c, d, e]: [f64; 5]) -> [f64; 5] {
    let narrow = ops::narrow::<P>;
    let root = ops::sqrt::<P, f32>(narrow(d));
    let fused = ops::fma::<P, f32>(narrow(c), narrow(d), narrow(e));
    [
        ops::sqrt::<P, f64>(a),
        ops::fma::<P, f64>(a, b, c),
        math::log::<P>(c),
        root.into(),
        fused.into(),
    ]
}

fn libm_needs_neither_its_assembly_nor_its_detection(device: &Device) {
    check!(device, with_libm, doubles(), by_hand::<Rn>);
    check!(device, with_libm_up, doubles(), by_hand::<Ru>);
}
