//! `wide`, and `ultraviolet`, which is built on an older version of it.

use gpu_math::ops;
use gpu_math::prelude::*;
use wide::{f32x4, f64x2};

use crate::check::{doubles, singles};

gpu_math_test_support::on_both_backends! {
    tests: polynomials_give_the_hosts_bits, division_stands_in_for_an_estimate, deep_does_not_move_an_integer_result;
    kernels: with_wide, with_ultraviolet, reciprocals_up, rounded_down
}

/// `wide` has its own polynomials, made of basic operations, so the host's own build of them is right.
fn wave(x: [f32; 4]) -> [f32; 4] {
    let x = f32x4::from(x);
    (x.sin() * x.exp() + x.abs().ln().max(x.floor())).to_array()
}

#[kernel]
fn with_wide(x: &mut Disjoint<[f32; 4]>) {
    for (_, x) in x.owned() {
        *x = wave(*x);
    }
}

fn four_rotations(x: [[f32; 4]; 3]) -> [[f32; 4]; 3] {
    let [x, y, angle] = x.map(ultraviolet::f32x4::from);
    let v = ultraviolet::Rotor2x4::from_angle(angle) * ultraviolet::Vec2x4::new(x, y).normalized();
    [v.x, v.y, v.x.min(v.y)].map(Into::into)
}

#[kernel]
fn with_ultraviolet(x: &mut Disjoint<[[f32; 4]; 3]>) {
    for (_, x) in x.owned() {
        *x = four_rotations(*x);
    }
}

fn polynomials_give_the_hosts_bits(device: &Device) {
    check!(device, with_wide, singles(), wave);
    check!(device, with_ultraviolet, singles(), |x: [f32; 12]| -> [f32; 12] {
        bytemuck::cast(four_rotations(bytemuck::cast(x)))
    });
}

/// What the error for `recip` and `recip_sqrt` says to write.
#[kernel]
#[gpu_math(rounding = "ru", deep)]
fn reciprocals_up(x: &mut Disjoint<[f32x4; 2]>) {
    for (_, x) in x.owned() {
        *x = [1.0 / x[0], 1.0 / x[1].sqrt()];
    }
}

fn division_stands_in_for_an_estimate(device: &Device) {
    check!(device, reciprocals_up, singles(), |x: [f32; 8]| -> [f32; 8] {
        let divisor = |k: usize| if k < 4 { x[k] } else { ops::sqrt::<Ru, f32>(x[k]) };
        std::array::from_fn(|k| ops::div::<Ru, f32>(1.0, divisor(k)))
    });
}

#[kernel]
#[gpu_math(rounding = "rd", deep)]
fn rounded_down(x: &mut Disjoint<[f64x2; 2]>) {
    for (_, x) in x.owned() {
        *x = [x[0].round_ties_even().abs(), x[1].round().abs()];
    }
}

fn deep_does_not_move_an_integer_result(device: &Device) {
    check!(device, rounded_down, doubles(), |[a, b, c, d]: [f64; 4]| {
        [a.round_ties_even(), b.round_ties_even(), c.round(), d.round()].map(f64::abs)
    });
}
