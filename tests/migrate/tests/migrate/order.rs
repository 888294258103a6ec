//! The expected values follow from C++17's order of evaluation.

use gpu_math::{Device, Grid};
use gpu_math_migrate_tests::order;

gpu_math_test_support::on_both_backends! {
    tests: an_object_is_found_before_the_arguments, the_right_side_comes_first_and_nothing_twice,
    an_unused_object_is_still_evaluated, a_loop_may_have_the_greatest_bound
}

fn an_object_is_found_before_the_arguments(device: &Device) {
    assert_eq!(alone!(device, [9; 4], order::calls()), [10, 1123, 1, 44]);
}

fn the_right_side_comes_first_and_nothing_twice(device: &Device) {
    assert_eq!(safely!(device, [9; 4], order::assignments()), [7, 1, 5, 2]);
}

fn an_unused_object_is_still_evaluated(device: &Device) {
    assert_eq!(safely!(device, [9; 4], order::unused_objects()), [1, 1, 5, 2]);
}

fn a_loop_may_have_the_greatest_bound(device: &Device) {
    assert_eq!(safely!(device, [9; 3], order::extreme_loops(i32::MAX, 0)), [5, 6, 0]);
}
