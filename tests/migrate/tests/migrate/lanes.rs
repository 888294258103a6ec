//! Threads that read what their neighbours have.

use gpu_math::{Device, Grid};
use gpu_math_migrate_tests::lanes;

gpu_math_test_support::on_both_backends! {
    tests: a_warp_folds_in_step, a_warp_scans_in_step, a_lane_may_wait_for_another, a_halo_is_read,
        absent_lanes_give_zero
}

fn squares() -> Vec<i32> {
    (0..64).map(|n| n * n).collect()
}

fn a_warp_folds_in_step(device: &Device) {
    let mut values = device.upload(&squares()).unwrap();
    lanes::sum::launch(device, Grid::new(1, 64), &mut values).unwrap();
    assert_eq!(values.to_vec().unwrap()[..32], [squares().iter().sum::<i32>(); 32]);
}

fn a_warp_scans_in_step(device: &Device) {
    let values = squares();
    let mut out = device.upload(&values).unwrap();
    lanes::running_sums::launch(device, Grid::new(1, 64), &mut out).unwrap();
    let rest_of_warp = |i: usize| values[i + 1..(i / 32 + 1) * 32].iter().sum::<i32>();
    assert_eq!(out.to_vec().unwrap(), Vec::from_iter((0..64).map(rest_of_warp)));
}

fn a_lane_may_wait_for_another(device: &Device) {
    let mut values = device.zeros(4).unwrap();
    lanes::relay::launch(device, Grid::new(1, 4), &mut values).unwrap();
    assert_eq!(values.to_vec().unwrap(), [40, 30, 20, 10]);
}

fn absent_lanes_give_zero(device: &Device) {
    for (threads, count) in [(32, 8), (32, 21), (5, 32)] {
        let mut values = device.upload(&squares()).unwrap();
        lanes::partial_sum::launch(device, Grid::new(1, threads), count, &mut values).unwrap();
        let expected: i32 = squares()[..threads.min(count as u32) as usize].iter().sum();
        assert_eq!(values.to_vec().unwrap()[0], expected);
    }
}

fn a_halo_is_read(device: &Device) {
    let (input, mut out) = (device.upload(&squares()).unwrap(), device.zeros(4).unwrap());
    lanes::differences::launch(device, Grid::new(1, 4), &input, 1, &mut out).unwrap();
    assert_eq!(out.to_vec().unwrap(), [1, 3, 5, 7]);
}
