//! The expected values follow from the rules of C++ and IEEE 754, and not from the translator.

use gpu_math::{Device, Grid, f16};
use gpu_math_migrate_tests::{control, numbers, objects, threads};

use crate::output;

gpu_math_test_support::on_both_backends! {
    tests: integers_follow_c, bit_intrinsics, a_double_literal_widens, directed_rounding, fusing,
        functions, double_functions, halves, loops, switch_falls_through, order_and_aliasing,
        nothing_is_repeated, large_arrays, records_of_one_name,
        keywords, layout, operators, classes, shared_tile, warps_and_atomics, device_variables, printing
}

fn integers_follow_c(device: &Device) {
    let expected = [
        0,
        1_431_655_763,
        -3,
        400,
        144,
        0xdaa6_6d2b,
        0xffff_ffff,
        -201,
        -4,
        0,
        -56,
        0xffff_fffd,
        5,
        -32766,
        228,
        -10,
        i64::MAX - 27,
        3,
    ];
    assert_eq!(safely!(device, [9; 18], numbers::integers(-7, 3, 200, 35)), expected);
}

fn bit_intrinsics(device: &Device) {
    let expected = [13, 0, 4, 0x1e6a_2c48, 0x014b_66dc, !11, 0xfffc_5678, 0xffff_ffc1, 10, !1];
    assert_eq!(safely!(device, [9; 10], numbers::bits(0x1234_5678, -4)), expected);
}

fn a_double_literal_widens(device: &Device) {
    let x = Vec::from_iter((0..1000).map(|n| n as f32));
    let input = device.upload(&x).unwrap();
    let mut y = device.upload(&[1.0; 1000]).unwrap();
    numbers::add_tenth::launch(device, Grid::new(2, 64), 1000, &input, &mut y).unwrap();
    let y = y.to_vec().unwrap();
    let nearest = |n| format!("{}e-1", n + 10).parse::<f32>().unwrap();
    assert_eq!(y, Vec::from_iter((0..1000).map(nearest)));
    assert!(x.iter().zip(&y).any(|(x, y)| x.mul_add(0.1, 1.0) != *y), "f32 would do as well");
}

fn directed_rounding(device: &Device) {
    // The product is 3 + 1.5 ulp, and the sum takes a little off 3 + 1 ulp.
    assert_eq!(safely!(device, [0.0], numbers::toward_zero(3.0, 1f32.next_up(), -1e-20)), [3.0]);
    let third = f64::from_bits(0x3fd5_5555_5555_5555);
    let expected = [third, third.next_up(), f32::from_bits(0x3eaa_aaaa).into()];
    assert_eq!(safely!(device, [0.0; 3], numbers::enclose(1.0, 3.0)), expected);
}

fn fusing(device: &Device) {
    let (x, lost) = (1.0 + f32::EPSILON, f32::EPSILON * f32::EPSILON);
    assert_eq!(safely!(device, [9.0; 2], numbers::fusing(x, x, -x.next_up())), [lost, 0.0]);
}

fn functions(device: &Device) {
    let roots = [std::f32::consts::SQRT_2.into(), std::f64::consts::SQRT_2];
    let expected = [roots[0], roots[1], 8.0, 1.5, 2_147_483_647.0, 2.0, 0.75, 4.0, 0.25];
    assert_eq!(safely!(device, [0.0; 9], numbers::functions(2.0)), expected);
}

fn double_functions(device: &Device) {
    use gpu_math::{math, policy::Rn};

    let bessel = [math::j0::<Rn>(2.0) + math::yn::<Rn>(2, 2.0), math::jnf::<Rn>(2, 3.0).into()];
    let above_one = 2f64.next_up() - 1.0;
    let expected = [bessel[0], bessel[1], 27f64.sqrt(), -1.0, -1.0, 2.0, 7.0, 0.5, above_one];
    assert_eq!(alone!(device, [0.0; 9], numbers::double_functions(2.0, 3.0)), expected);
}

fn halves(device: &Device) {
    // Integers from 2,048 on are 2 apart, and from 4,096 on 4 apart.
    let out = alone!(device, [f16::from_bits(0x3c00); 4], numbers::halves(2046.0, 5.0));
    assert_eq!(Vec::from_iter(out.iter().map(|it| it.to_f32())), [2052.0, 10232.0, 8184.0, 2047.0]);
}

fn loops(device: &Device) {
    assert_eq!(alone!(device, [0; 7], control::loops(5)), [258, -1, 123, 3, 20, 32, 35]);
    assert_eq!(alone!(device, [0; 7], control::loops(2)), [10, -1, 123, 1, 10, -1, 8]);
}

fn switch_falls_through(device: &Device) {
    for (program, value) in [(&[0, 4, 5, 4, 0, 1, 6][..], -22), (&[9, 4, 6], 2)] {
        let mut program = device.upload(program).unwrap();
        assert_eq!(safely!(device, [0], control::interpret(&mut program)), [value]);
    }
}

fn order_and_aliasing(device: &Device) {
    // SAFETY: the kernel uses eight elements.
    let out = output(device, &[0; 8], |out| unsafe {
        control::order::launch(device, Grid::new(1, 1), out, out)
    });
    assert_eq!(out, [1, 1, 5, 30, 9, 9, 120, 0]);
}

fn nothing_is_repeated(device: &Device) {
    // SAFETY: the kernel uses five elements.
    let out = output(device, &[0, 10, 20, 30, 40], |out| unsafe {
        control::once::launch(device, Grid::new(1, 1), u32::MAX, out, 7)
    });
    assert_eq!(out, [0, 10, 11, 3, 7]);
}

fn keywords(device: &Device) {
    assert_eq!(safely!(device, [0; 2], control::match_(3)), [11, 4]);
}

fn layout(device: &Device) {
    let one =
        objects::Padded { tag: -1, weight: 30.5, counts: [0, 200, 0], ..objects::Padded::ZERO };
    let many = device.upload(&[objects::Padded::ZERO, one]).unwrap();
    assert_eq!(
        alone!(device, [0; 6], objects::layout(one, many.as_ptr())),
        [24, 16, 44, 229, 0x3f80_0000, 3]
    );
}

fn operators(device: &Device) {
    // The square is 1 + 2e + e^2, which lies between 1 + 2e and 1 + 3e.
    let (x, e) = (1f32.next_up(), f32::EPSILON);
    assert_eq!(safely!(device, [0.0; 2], objects::parabola_f32(x, x)), [e, 2.0 * e]);
}

fn classes(device: &Device) {
    assert_eq!(alone!(device, [0; 3], objects::classes(3)), [309, 12, 18]);
}

fn shared_tile(device: &Device) {
    let (mut input, mut out) =
        (device.upload(&Vec::from_iter(0..64)).unwrap(), device.zeros(64).unwrap());
    threads::transpose::launch(device, Grid::new(1, (8, 8)), &mut input, &mut out).unwrap();
    assert_eq!(out.to_vec().unwrap(), Vec::from_iter((0..64).map(|n| n % 8 * 8 + n / 8)));
}

fn warps_and_atomics(device: &Device) {
    let (mut input, mut out) =
        (device.upload(&Vec::from_iter(1..=192)).unwrap(), device.zeros(2).unwrap());
    threads::block_sums::launch(device, Grid::new(2, 96).shared_bytes(12), &mut input, &mut out)
        .unwrap();
    assert_eq!(out.to_vec().unwrap(), [48 * 97, 48 * 289]);
}

fn device_variables(device: &Device) {
    let (weights, mut visits) = (device.upload(&[1, 10, 100]).unwrap(), device.zeros(1).unwrap());
    // SAFETY: there is an output for each thread.
    let out = output(device, &[0; 32], |out| unsafe {
        threads::neighbours::launch(device, Grid::new(1, 32), out, &weights, visits.as_mut_ptr())
    });
    assert_eq!(out[..6], [5, 5, 15, 205, 8, 45]);
    assert_eq!(visits.to_vec().unwrap(), [2]);
}

fn printing(device: &Device) {
    // C counts the bytes of `"café" { 1.50} 1e-05 -7%`, and CUDA the arguments.
    let count = if device.is_gpu() { 4 } else { 26 };
    assert_eq!(alone!(device, [0], threads::greet(1.5)), [count]);
}

fn large_arrays(device: &Device) {
    assert_eq!(alone!(device, [0; 3], objects::stacks(3)), [12, 3, 2]);
    assert_eq!(safely!(device, [7], objects::cleared(8)), [0]);
    assert_eq!(safely!(device, [7], objects::cleared(7)), [10]);
}

#[test]
fn an_array_without_a_value_is_not_cleared() {
    assert_eq!(objects::stacks::PTX.matches("/* writes").count(), 3);
    assert!(!objects::cleared::PTX.contains("/* writes"));
}

fn records_of_one_name(device: &Device) {
    assert_eq!(safely!(device, [0; 2], objects::namesakes()), [70000 - 65536, 70000]);
}
