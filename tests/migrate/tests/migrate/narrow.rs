//! The expected values follow from the definitions of the formats.

use gpu_math::{Device, Grid, f16};
use gpu_math_migrate_tests::narrow;

use crate::output;

gpu_math_test_support::on_both_backends! {
    tests: functions_are_correctly_rounded, pairs_are_shuffled_and_compared, conversions_round_once
}

fn functions_are_correctly_rounded(device: &Device) {
    let x = 3f64;
    let exact = [1.0 / x, x.exp(), x.log2(), x.sqrt(), 1.0 / x.sqrt(), 1e-3, x.sin(), 2.0];
    let rounded = |bits: f64| {
        let ulp = |y: f64| (y.log2().floor() + 1.0 - bits).exp2();
        exact.map(|y| ((y / ulp(y)).round() * ulp(y)) as f32)
    };
    assert_eq!(safely!(device, [0.0; 8], narrow::functions_f16(3.0)), rounded(11.0));
    assert_eq!(safely!(device, [0.0; 8], narrow::functions_bf16(3.0)), rounded(8.0));
}

fn pairs_are_shuffled_and_compared(device: &Device) {
    let mut sums = device.upload(&[f16::cast(10), f16::cast(20)]).unwrap();
    // SAFETY: each buffer has an element for each thread.
    let masks = output(device, &[0; 2], |out| unsafe {
        narrow::pairs::launch(device, Grid::new(1, 2), sums.as_mut_ptr(), out)
    });
    assert_eq!(masks, [0xffff_ffff, 0xffff_0000]);
    assert_eq!(sums.to_vec().unwrap(), [f16::cast(12), f16::cast(21)]);
}

fn conversions_round_once(device: &Device) {
    // As a double, this would be a tie, which rounds down.
    let past_a_tie = (1 << 60) + (1 << 52) + 1;
    let expected = [0x5d81, 0xe801, 32767, 0x017f_fe5a, 0x7c, 20];
    assert_eq!(safely!(device, [0; 6], narrow::conversions(past_a_tie, 19.0)), expected);
}
