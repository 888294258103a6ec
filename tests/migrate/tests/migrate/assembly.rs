//! The expected values follow from the PTX manual.

use gpu_math::cuda_c::{make_uint2, uint2};
use gpu_math::{Device, Grid};
use gpu_math_migrate_tests::assembly;

gpu_math_test_support::on_both_backends! {
    tests: predicates_choose_and_guard, carries_join_words, copies_pass_through_shared_memory,
        shuffles_stay_in_their_segments, halves_are_packed
}

fn predicates_choose_and_guard(device: &Device) {
    assert_eq!(safely!(device, [0, 5], assembly::predicates(4)), [100, 6]);
    assert_eq!(safely!(device, [0, 5], assembly::predicates(-3)), [200, 6]);
    assert_eq!(safely!(device, [0, 5], assembly::predicates(10)), [200, 4]);
}

fn carries_join_words(device: &Device) {
    let words = |n: u64| make_uint2(n as u32, (n >> 32) as u32);
    for (a, b) in [(u64::MAX, 0x1_ffff_ffff), (0x5_0000_0001, 0x2_0000_0002), (7, 0)] {
        let (product, overflows) = ((a & 0xffff_ffff) * (b & 0xffff_ffff)).overflowing_add(a);
        let expected = [a.wrapping_add(b), a.wrapping_sub(b), product ^ u64::from(overflows)];
        assert_eq!(
            safely!(device, [uint2::ZERO; 3], assembly::carries(words(a), words(b))),
            expected.map(words)
        );
    }
}

fn copies_pass_through_shared_memory(device: &Device) {
    let start = [1, 0x1234, 3, 0xfe, 0, 0, 0, 0, 0, 0, 0, 12];
    let expected = |copied| [0xfe, 3, 0x1234, 1, 0xffff_fffe, 0x34, copied, 42];
    assert_eq!(alone!(device, start, assembly::staged(1))[4..], expected(0x1234));
    assert_eq!(alone!(device, start, assembly::staged(0))[4..], expected(7));
}

fn shuffles_stay_in_their_segments(device: &Device) {
    let mut values = device.upload(&Vec::from_iter(0..32)).unwrap();
    assembly::segments::launch(device, Grid::new(1, 32), &mut values).unwrap();
    let expected = |i| (i + if i % 8 >= 2 { i - 2 } else { 0 }) * 100 + (i ^ 16);
    assert_eq!(values.to_vec().unwrap(), Vec::from_iter((0..32).map(expected)));
}

fn halves_are_packed(device: &Device) {
    let out = safely!(device, [0; 4], assembly::packed_halves(3.0, 1.0));
    assert_eq!(out[..3], [0x4200_3c00, 0x4a00_4000, 12f32.to_bits()]);
    assert!((f32::from_bits(out[3]) - 0.5).abs() < 1e-7);
}
