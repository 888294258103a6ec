//! The expected values follow from the rules of C++, and from std's stable sort.

use gpu_math::{Device, Grid};
use gpu_math_migrate_tests::containers;
use gpu_math_migrate_tests::cuda_library::complex;

use crate::output;

gpu_math_test_support::on_both_backends! {
    tests: tuples_options_and_spans, complex_numbers, bases_lead_back_to_their_classes, a_block_sorts_stably,
        a_block_exchanges_and_subtracts
}

fn tuples_options_and_spans(device: &Device) {
    assert_eq!(alone!(device, [17, 0, 0, 17], containers::containers(17)), [20, 325, 532, 17 + 99]);
}

fn complex_numbers(device: &Device) {
    let z = |re, im| complex { re, im };
    let out = safely!(device, [z(1.0, 2.0), z(3.0, -4.0)], containers::rotated());
    assert_eq!([out[0].re, out[0].im, out[1].re, out[1].im], [11.0, 2.0, 1.25, -1.0]);
}

fn bases_lead_back_to_their_classes(device: &Device) {
    assert_eq!(alone!(device, [0; 5], containers::classes(8)), [162, 24_32_16, 3, 18, 76]);
}

fn a_block_sorts_stably(device: &Device) {
    let key = |i: i32| (i * 37 % 23 - 11) as f32 / if i % 2 == 0 { 4.0 } else { -4.0 };
    let mut keys = device.upload(&Vec::from_iter((0..128).map(key))).unwrap();
    // SAFETY: each buffer has two elements for each thread.
    let places = output(device, &[0; 128], |places| unsafe {
        containers::sorted::launch(device, Grid::new(1, 64), keys.as_mut_ptr(), places)
    });
    let mut expected = Vec::from_iter(0..128);
    expected.sort_by(|&a, &b| key(b).partial_cmp(&key(a)).unwrap());
    assert_eq!(places, expected);
    assert_eq!(keys.to_vec().unwrap(), Vec::from_iter(expected.into_iter().map(key)));
}

fn a_block_exchanges_and_subtracts(device: &Device) {
    let mut values = Vec::from_iter((0..64).map(|i| i * i * 7 % 101 - 50));
    // SAFETY: the buffer has two elements for each thread.
    let gaps = output(device, &values, |values| unsafe {
        containers::gaps::launch(device, Grid::new(1, 32), values)
    });
    values.sort_by_key(|value| value & 7);
    values.insert(0, 0);
    assert_eq!(gaps, Vec::from_iter(values.windows(2).map(|pair| pair[1] - pair[0])));
}
