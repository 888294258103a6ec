//! `num-complex`.

use gpu_math::ops;
use gpu_math::prelude::*;
use num_complex::Complex64;

use crate::check::doubles;

gpu_math_test_support::on_both_backends! {
    tests: functions_are_correctly_rounded, deep_reaches_operators_and_functions;
    kernels: polar, modulus, square, polar_down
}

#[kernel]
fn polar(x: &mut Disjoint<Complex64>) {
    for (_, z) in x.owned() {
        *z = z.exp();
    }
}

#[kernel]
fn modulus(x: &mut Disjoint<Complex64>) {
    for (_, z) in x.owned() {
        z.re = z.norm();
    }
}

fn exponential<P: Policy>([re, im]: [f64; 2]) -> [f64; 2] {
    [math::cos::<P>(im), math::sin::<P>(im)]
        .map(|part| ops::mul::<P, f64>(math::exp::<P>(re), part))
}

fn functions_are_correctly_rounded(device: &Device) {
    check!(device, polar, doubles(), exponential::<Rn>);
    check!(device, modulus, doubles(), |[re, im]: [f64; 2]| [math::hypot::<Rn>(re, im)]);
}

#[kernel]
#[gpu_math(rounding = "rz", deep)]
fn square(x: &mut Disjoint<Complex64>) {
    for (_, z) in x.owned() {
        *z = *z * *z;
    }
}

#[kernel]
#[gpu_math(rounding = "rd", deep)]
fn polar_down(x: &mut Disjoint<Complex64>) {
    for (_, z) in x.owned() {
        *z = z.exp();
    }
}

fn deep_reaches_operators_and_functions(device: &Device) {
    let (add, sub, mul) = (ops::add::<Rz, f64>, ops::sub::<Rz, f64>, ops::mul::<Rz, f64>);
    check!(device, square, doubles(), |[re, im]: [f64; 2]| {
        [sub(mul(re, re), mul(im, im)), add(mul(re, im), mul(im, re))]
    });
    check!(device, polar_down, doubles(), exponential::<Rd>);
}
