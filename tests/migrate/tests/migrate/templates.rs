//! Instances that one generic function or one macro defines.

use gpu_math::{Device, Grid, bf16, f16};
use gpu_math_migrate_tests::templates;

gpu_math_test_support::on_both_backends! { tests: each_instance_has_its_own_arguments, literals_have_each_type, shared_memory_stays_apart, narrow_floats_round_once, a_dead_branch_stays_dead }

fn each_instance_has_its_own_arguments(device: &Device) {
    assert_eq!(safely!(device, [3, 0], templates::halves_i32_2_false()), [5, 12]);
    assert_eq!(safely!(device, [3, 0], templates::halves_i32_3_false()), [8, 16]);
    assert_eq!(safely!(device, [3, 0], templates::halves_i32_4_false()), [11, 20]);
    assert_eq!(safely!(device, [3, 0], templates::halves_i16_4_true()), [-11, 10]);
    assert_eq!(safely!(device, [3.0, 0.0], templates::halves_f32_1_false()), [3.5, 8.0]);
    assert_eq!(safely!(device, [3.0, 0.0], templates::halves_f32_3_false()), [9.0, 16.0]);
    assert_eq!(safely!(device, [3.0, 0.0], templates::halves_f64_2_false()), [6.0, 24.0]);
}

fn literals_have_each_type(device: &Device) {
    assert_eq!(safely!(device, [9.0, 1.0], templates::roots_f32_32()), [3.0 * 0.1f32, 31.0]);
    assert_eq!(safely!(device, [9.0, 1.0], templates::roots_f64_64()), [3.0 * 0.1f64, 63.0]);
}

fn shared_memory_stays_apart(device: &Device) {
    assert_eq!(safely!(device, [0], templates::memories()), [11_22_33]);
}

fn narrow_floats_round_once(device: &Device) {
    let mut single = device.upload(&[87.0]).unwrap();
    assert_eq!(safely!(device, [0.0], templates::tripled_f32_f32(&mut single)), [261.0]);
    // 261 is halfway between two values of 8 bits.
    let narrow = safely!(device, [bf16::ZERO], templates::tripled_f32_bf16(&mut single));
    assert_eq!(narrow[0].to_bits(), 0x4382);
    let mut half = device.upload(&[f16::from_bits(0x7bff)]).unwrap();
    assert_eq!(safely!(device, [0.0], templates::tripled_f16_f32(&mut half)), [196_512.0]);
    let mut brain = device.upload(&[bf16::from_bits(0x4700)]).unwrap();
    assert_eq!(
        safely!(device, [f16::ZERO], templates::tripled_bf16_f16(&mut brain))[0].to_bits(),
        0x7c00
    );
}

fn a_dead_branch_stays_dead(device: &Device) {
    assert_eq!(safely!(device, [5], templates::rings_1()), [5]);
    assert_eq!(safely!(device, [5], templates::rings_2()), [71]);
    assert_eq!(safely!(device, [5], templates::rings_4()), [31]);
}

#[test]
fn a_template_is_written_once_for_each_shape() {
    let code = include_str!("../../src/templates.rs");
    assert_eq!(code.matches("// This comment has a brace }, a $sign and an f32 in it.").count(), 3);
    for part in [
        "fn halve_all<T: Number>(",
        "fn roots<T: Number + Float, const THREADS: i32>(",
        "macro_rules! define_remember",
        "macro_rules! define_Ring",
        "fn tripled<T: Cast, T_2: Cast>(",
    ] {
        assert!(code.contains(part), "{part}");
    }
    assert!(templates::roots_f64_64::PTX.contains(".maxntid 64"));
}
