//! The expected values follow from the rules of C++ and from the PTX manual.

use gpu_math::{Device, Grid};
use gpu_math_migrate_tests::modern;

gpu_math_test_support::on_both_backends! {
    tests: a_host_lambda_brings_its_captures, language, wide_integers, inline_ptx, a_constant_chooses_a_function,
    corners_of_the_language
}

fn a_host_lambda_brings_its_captures(device: &Device) {
    let closure = modern::Closure { offset: 3, scale: 10 };
    assert_eq!(safely!(device, [7], modern::map_Closure(closure)), [73]);
}

fn language(device: &Device) {
    assert_eq!(alone!(device, [0; 7], modern::language(5)), [213, 0x2_0006, 22, 525, 7, 16, 72]);
}

fn wide_integers(device: &Device) {
    let a = 0xfedc_ba98_ff02_80fd_u64;
    let square = u128::from(a).pow(2);
    let expected = [
        (square >> 64) as u64,
        (square % 1_000_000_007) as u64,
        u64::MAX,
        1 << 63,
        (100 - 3 * 4 - 128 * 3 + 2 * 2 - 1i64) as u64,
        100 + 253 * 4 + 128 * 3 + 2 * 2 + 255,
        0x807f_fef0,
    ];
    assert_eq!(safely!(device, [0; 7], modern::wide(a)), expected);
}

fn inline_ptx(device: &Device) {
    let one = 1f32.to_bits();
    let expected = [one - 1, one + 1, one, 0, 0x3ff0_0000, 0xf1ff, 0x00ff_7180, 28];
    assert_eq!(safely!(device, [9; 8], modern::instructions(1.0, 1e-20)), expected);
}

fn a_constant_chooses_a_function(device: &Device) {
    assert_eq!(alone!(device, [9; 3], modern::chosen(7)), [1407, 0, 1]);
}

fn corners_of_the_language(device: &Device) {
    assert_eq!(safely!(device, [0; 4], modern::corners(1)), [31, -9, 65535 + 120, 63]);
    assert_eq!(alone!(device, [0], modern::bound_array()), [3]);
}
