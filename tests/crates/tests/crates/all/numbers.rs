//! `num-dual`, `twofloat`, `statrs`, `micromath`, `ordered-float` and `approx`.

use gpu_math::ops;
use gpu_math::prelude::*;
use num_dual::{Dual64, DualNum};
use statrs::distribution::{Continuous, Normal};

use crate::check::{doubles, singles};

gpu_math_test_support::on_both_backends! {
    tests: derivatives_use_our_functions, a_pair_holds_a_product_exactly, a_density_uses_our_exponential,
        approximations_are_left_alone, comparisons_work;
    kernels: dual, dual_powi, dual_down, product, density, approximate, largest
}

#[kernel]
fn dual(x: &mut Disjoint<f64>) {
    for (_, x) in x.owned() {
        *x = Dual64::new(*x, 1.0).sin().eps;
    }
}

#[kernel]
fn dual_powi(x: &mut Disjoint<f64>) {
    for (_, x) in x.owned() {
        *x = Dual64::new(*x, 1.0).powi(5).eps;
    }
}

#[kernel]
#[gpu_math(rounding = "rd", deep)]
fn dual_down(x: &mut Disjoint<f64>) {
    for (_, x) in x.owned() {
        *x = Dual64::new(*x, 0.3).sin().eps;
    }
}

fn derivatives_use_our_functions(device: &Device) {
    check!(device, dual, doubles(), |[x]: [f64; 1]| [math::cos::<Rn>(x)]);
    check!(device, dual_powi, doubles(), |[x]: [f64; 1]| [x * x * x * x * 5.0]);
    check!(device, dual_down, doubles(), |[x]: [f64; 1]| [ops::mul::<Rd, f64>(
        0.3,
        math::cos::<Rd>(x)
    )]);
}

#[kernel]
fn product(x: &mut Disjoint<[f64; 2]>) {
    for (_, x) in x.owned() {
        *x = twofloat::TwoFloat::new_mul(x[0], x[1]).into();
    }
}

fn a_pair_holds_a_product_exactly(device: &Device) {
    check!(device, product, doubles(), |[a, b]: [f64; 2]| [
        a * b,
        ops::fma::<Rn, f64>(a, b, -(a * b))
    ]);
}

#[kernel]
fn density(x: &mut Disjoint<f64>) {
    for (_, x) in x.owned() {
        *x = Normal::new(0.5, 1.5).unwrap().pdf(*x);
    }
}

fn a_density_uses_our_exponential(device: &Device) {
    check!(device, density, doubles(), |[x]: [f64; 1]| {
        let z = (x - 0.5) / 1.5;
        [math::exp::<Rn>(-0.5 * z * z) / (statrs::consts::SQRT_2PI * 1.5)]
    });
}

fn rough(x: f32) -> f32 {
    let x = micromath::F32(x);
    (x.sin() + x.abs().sqrt() * x.exp()).0
}

#[kernel]
fn approximate(x: &mut Disjoint<f32>) {
    for (_, x) in x.owned() {
        *x = rough(*x);
    }
}

/// These functions have std's names, but are the crate's own arithmetic.
fn approximations_are_left_alone(device: &Device) {
    check!(device, approximate, singles(), |[x]: [f32; 1]| [rough(x)]);
}

#[kernel]
fn largest(x: &mut Disjoint<[f32; 4]>) {
    for (_, x) in x.owned() {
        let is_close = approx::relative_eq!(x[0], x[1], max_relative = 0.5);
        x[0] = x.iter().copied().map(ordered_float::OrderedFloat).max().unwrap().0;
        x[1] = is_close.into();
    }
}

fn comparisons_work(device: &Device) {
    check!(device, largest, singles(), |[a, b, c, d]: [f32; 4]| {
        [a.max(b).max(c).max(d), ((a - b).abs() <= 0.5 * a.abs().max(b.abs())).into()]
    });
}
