//! Files share a header's module, and each keeps the meaning that the header has in it.

use gpu_math::{Device, Grid};
use gpu_math_migrate_tests::{common, loud, quiet};

gpu_math_test_support::on_both_backends! {
    tests: each_file_keeps_its_meaning, a_kernel_of_a_header_has_each_path
}

fn each_file_keeps_its_meaning(device: &Device) {
    assert_eq!(safely!(device, [0; 4], loud::speak(5)), [9, 500, 15, 15]);
    assert_eq!(safely!(device, [0; 4], quiet::speak(5)), [5, 10, 25, 10]);
}

fn a_kernel_of_a_header_has_each_path(device: &Device) {
    assert_eq!(safely!(device, [0], common::seven()), [7]);
    assert_eq!(safely!(device, [0], loud::seven()), [7]);
    assert_eq!(safely!(device, [0], quiet::seven()), [7]);
}

#[test]
fn a_record_has_the_methods_that_any_file_calls() {
    let pair = common::Pair { x: 1.0, y: 4.0 };
    assert_eq!((pair.sum(), pair.gap()), (5.0, 3.0));
}
