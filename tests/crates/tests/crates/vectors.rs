//! `glam`, whose `Vec3A`, `Vec4`, `Quat` and `Mat4` are made of SSE2 registers.

use glam::{DQuat, DVec3, Mat4, Quat, Vec3A, Vec4};
use gpu_math::ops;
use gpu_math::prelude::*;

use crate::check::{doubles, singles};

gpu_math_test_support::on_both_backends! {
    tests: rotations_use_our_functions, simd_types_give_the_hosts_bits, deep_reaches_operators,
        deep_reaches_simd_lanes, deep_does_not_move_an_integer_result;
    kernels: rotate, transform, drift, normalize_down, rounded_up
}

#[kernel]
fn rotate(x: &mut Disjoint<DVec3>) {
    for (_, v) in x.owned() {
        *v = DQuat::from_rotation_z(v.x) * *v;
    }
}

fn rotations_use_our_functions(device: &Device) {
    check!(device, rotate, doubles(), |v: [f64; 3]| {
        let (sine, cosine) = (math::sin::<Rn>(v[0] * 0.5), math::cos::<Rn>(v[0] * 0.5));
        (DQuat::from_xyzw(0.0, 0.0, sine, cosine) * DVec3::from(v)).to_array()
    });
}

/// None of this calls a math function, so the host's own build of it is right.
fn transformed(m: Mat4) -> Mat4 {
    let [a, b, c, d] = [m.x_axis, m.y_axis, m.z_axis, m.w_axis];
    let turn = Quat::from_vec4(a).normalize() * Quat::from_vec4(b).normalize();
    let point = turn * Vec3A::from_vec4(c).cross(Vec3A::from_vec4(d));
    Mat4::from_cols(
        m.inverse() * a,
        point.extend(point.max_element()),
        Vec4::select(a.cmplt(b), c.floor(), d.ceil()) + a.round() + b.trunc(),
        a.min(b).max(-c.abs()) * d.signum() + a.cmpge(c).bitmask() as f32,
    )
}

#[kernel]
fn transform(x: &mut Disjoint<Mat4>) {
    for (_, m) in x.owned() {
        *m = transformed(*m);
    }
}

fn simd_types_give_the_hosts_bits(device: &Device) {
    check!(device, transform, singles(), |m| transformed(Mat4::from_cols_array(&m))
        .to_cols_array());
}

#[kernel]
#[gpu_math(rounding = "ru", deep)]
fn drift(dt: f64, v: &[DVec3], x: &mut Disjoint<DVec3>) {
    for (i, x) in x.owned() {
        *x += v[i] * dt;
    }
}

fn deep_reaches_operators(device: &Device) {
    let x = doubles::<3>();
    let v = Vec::from_iter(x.iter().rev().copied().map(DVec3::from));
    let mut moved = device.upload(bytemuck::cast_slice(&x)).unwrap();
    drift::launch(device, Grid::cover(x.len()), 0.1, &device.upload(&v).unwrap(), &mut moved)
        .unwrap();
    crate::check::compare("drift", &x, &moved.to_vec().unwrap(), |i, x| {
        [0, 1, 2].map(|k| ops::add::<Ru, f64>(x[k], ops::mul::<Ru, f64>(v[i as usize][k], 0.1)))
    });
}

#[kernel]
#[gpu_math(rounding = "rd", deep)]
fn normalize_down(x: &mut Disjoint<Vec4>) {
    for (_, v) in x.owned() {
        *v = v.normalize().min(Vec4::splat(0.5));
    }
}

fn deep_reaches_simd_lanes(device: &Device) {
    let add = ops::add::<Rd, f32>;
    check!(device, normalize_down, singles(), |v: [f32; 4]| {
        let [x, y, z, w] = v.map(|part| ops::mul::<Rd, f32>(part, part));
        let length = ops::sqrt::<Rd, f32>(add(add(x, z), add(y, w)));
        v.map(|part| ops::div::<Rd, f32>(part, length).min(0.5))
    });
}

/// `round` adds and subtracts 2^23, which finds the nearest integer only if the sum is rounded to nearest.
#[kernel]
#[gpu_math(rounding = "ru", deep)]
fn rounded_up(x: &mut Disjoint<[Vec4; 3]>) {
    for (_, v) in x.owned() {
        *v = [v[0].round().abs(), v[1].floor().abs(), v[2].ceil().abs()];
    }
}

fn deep_does_not_move_an_integer_result(device: &Device) {
    let functions = [f32::round_ties_even, f32::floor, f32::ceil];
    check!(device, rounded_up, singles(), |v: [f32; 12]| -> [f32; 12] {
        std::array::from_fn(|k| functions[k / 4](v[k]).abs())
    });
}
