//! `euclid`, `cgmath`, `vek`, `kurbo`, `robust` and `palette`.

use gpu_math::ops;
use gpu_math::prelude::*;

use crate::check::{doubles, singles};

gpu_math_test_support::on_both_backends! {
    tests: angles_use_our_functions, an_orientation_is_exact, a_colour_uses_our_power, deep_reaches_a_curve;
    kernels: with_euclid, with_cgmath, with_vek, with_kurbo, orientation, linear_light, midway_down
}

#[kernel]
fn with_euclid(x: &mut Disjoint<[f32; 2]>) {
    for (_, x) in x.owned() {
        let angle = euclid::Angle::degrees(x[0]);
        *x = euclid::default::Vector2D::from_angle_and_length(angle, x[1]).to_array();
    }
}

#[kernel]
fn with_cgmath(x: &mut Disjoint<[f32; 3]>) {
    for (_, x) in x.owned() {
        let turned = cgmath::Matrix2::from_angle(cgmath::Rad(x[2])) * cgmath::vec2(x[0], x[1]);
        *x = turned.extend(0.0).into();
    }
}

#[kernel]
fn with_vek(x: &mut Disjoint<[f32; 3]>) {
    for (_, x) in x.owned() {
        *x = vek::Vec2::new(x[0], x[1]).rotated_z(x[2]).with_z(0.0).into_array();
    }
}

#[kernel]
fn with_kurbo(x: &mut Disjoint<[f64; 2]>) {
    for (_, x) in x.owned() {
        let v = kurbo::Vec2::new(x[0], x[1]);
        *x = [v.angle(), v.length()];
    }
}

fn angles_use_our_functions(device: &Device) {
    let (sin, cos) = (math::sinf::<Rn>, math::cosf::<Rn>);
    check!(device, with_euclid, singles(), |[degrees, length]: [f32; 2]| {
        let angle = math::generic::to_radians::<Rn, f32>(degrees);
        [length * cos(angle), length * sin(angle)]
    });
    let turned = |[x, y, t]: [f32; 3]| [cos(t) * x - sin(t) * y, sin(t) * x + cos(t) * y];
    check!(device, with_cgmath, singles(), turned);
    check!(device, with_vek, singles(), turned);
    check!(device, with_kurbo, doubles(), |[x, y]: [f64; 2]| {
        [math::atan2::<Rn>(y, x), (x * x + y * y).sqrt()]
    });
}

#[kernel]
fn orientation(x: &mut Disjoint<[f64; 2]>) {
    for (_, p) in x.owned() {
        let point = |x, y| robust::Coord { x, y };
        let area = robust::orient2d(point(12.0, 12.0), point(24.0, 24.0), point(p[0], p[1]));
        p[0] = f64::from(i8::from(area > 0.0) - i8::from(area < 0.0));
    }
}

/// The points are within a few ulps of the line y = x, where a plain determinant has the wrong sign.
fn an_orientation_is_exact(device: &Device) {
    let near = |ulps: u64| f64::from_bits(0.5f64.to_bits() + ulps);
    let points = Vec::from_iter((0..1024).map(|i| [near(i / 32), near(i % 32)]));
    check!(device, orientation, points, |[x, y]: [f64; 2]| [f64::from(y.total_cmp(&x) as i8)]);
}

#[kernel]
fn linear_light(x: &mut Disjoint<[f32; 3]>) {
    for (_, x) in x.owned() {
        *x = palette::Srgb::from(*x).into_linear::<f32>().into();
    }
}

fn a_colour_uses_our_power(device: &Device) {
    let [slope, scale, offset] = [1.0 / 12.92, 1.0 / 1.055, 0.055 / 1.055].map(|x: f64| x as f32);
    check!(device, linear_light, singles(), |colour: [f32; 3]| {
        colour.map(|x| {
            if x <= 0.04045 { slope * x } else { math::powf::<Rn>(x.mul_add(scale, offset), 2.4) }
        })
    });
}

#[kernel]
#[gpu_math(rounding = "rd", deep)]
fn midway_down(x: &mut Disjoint<[f64; 4]>) {
    use kurbo::ParamCurve;
    for (_, x) in x.owned() {
        (x[0], x[1]) = kurbo::Line::new((x[0], x[1]), (x[2], x[3])).eval(0.3).into();
    }
}

fn deep_reaches_a_curve(device: &Device) {
    let (add, sub, mul) = (ops::add::<Rd, f64>, ops::sub::<Rd, f64>, ops::mul::<Rd, f64>);
    check!(device, midway_down, doubles(), |x: [f64; 4]| {
        [0, 1].map(|k| add(x[k], mul(0.3, sub(x[k + 2], x[k]))))
    });
}
