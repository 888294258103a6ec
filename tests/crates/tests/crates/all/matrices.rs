//! `nalgebra`, and views of `ndarray`.

use gpu_math::ops;
use gpu_math::prelude::*;

use crate::check::doubles;

gpu_math_test_support::on_both_backends! {
    tests: small_matrices_give_the_hosts_bits, views_need_no_heap, deep_reaches_a_dot_product;
    kernels: solve, matmul, view, dot
}

#[kernel]
fn solve(x: &mut Disjoint<[f64; 9]>) {
    for (_, x) in x.owned() {
        x[0] = nalgebra::Matrix3::from_row_slice(x).try_inverse().unwrap().norm();
    }
}

#[kernel]
fn matmul(x: &mut Disjoint<[f64; 36]>) {
    for (_, x) in x.owned() {
        let m = nalgebra::Matrix6::from_row_slice(x);
        x[0] = (m * m).trace();
    }
}

fn small_matrices_give_the_hosts_bits(device: &Device) {
    check!(device, solve, doubles(), |x: [f64; 9]| {
        [nalgebra::Matrix3::from_row_slice(&x).try_inverse().unwrap().norm()]
    });
    check!(device, matmul, doubles(), |x: [f64; 36]| {
        [(0..6).map(|i| (0..6).map(|k| x[6 * i + k] * x[6 * k + i]).sum::<f64>()).sum()]
    });
}

#[kernel]
fn view(x: &mut Disjoint<[f64; 6]>) {
    for (_, x) in x.owned() {
        let matrix = ndarray::ArrayView2::from_shape((2, 3), &x[..]).unwrap();
        x[0] = matrix.column(1).fold(matrix[[1, 2]], |sum, x| sum + x.cbrt());
    }
}

fn views_need_no_heap(device: &Device) {
    let cbrt = math::cbrt::<Rn>;
    check!(device, view, doubles(), |x: [f64; 6]| [x[5] + cbrt(x[1]) + cbrt(x[4])]);
}

#[kernel]
#[gpu_math(rounding = "ru", deep)]
fn dot(x: &mut Disjoint<[f64; 3]>) {
    for (_, x) in x.owned() {
        let v = nalgebra::Vector3::from(*x);
        x[0] = v.dot(&v);
    }
}

fn deep_reaches_a_dot_product(device: &Device) {
    check!(device, dot, doubles(), |v: [f64; 3]| {
        let [x, y, z] = v.map(|part| ops::mul::<Ru, f64>(part, part));
        [ops::add::<Ru, f64>(ops::add::<Ru, f64>(x, y), z)]
    });
}
