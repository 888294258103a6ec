//! Safe kernels. Their launches compile only as long as they are safe.

use gpu_math::bytemuck::Zeroable;
use gpu_math::{Device, Error, Grid};
use gpu_math_migrate_tests::checked;

gpu_math_test_support::on_both_backends! {
    tests: pointers_move_within_their_buffers, shared_memory_has_rows, assignments_keep_their_order,
    a_closure_tells_elements_apart,
        dynamic_memory_has_any_type, repeats_become_a_loop
}

fn pointers_move_within_their_buffers(device: &Device) {
    let (mut input, mut out) =
        (device.upload(&[1, 2, 4, 8, 16, 32]).unwrap(), device.zeros(4).unwrap());
    checked::rows::launch(device, Grid::new(1, 2), &mut input, 3, &mut out).unwrap();
    assert_eq!(out.to_vec().unwrap(), [7, 6, 56, 48]);
    let too_wide = checked::rows::launch(device, Grid::new(1, 2), &mut input, 4, &mut out);
    assert!(matches!(too_wide.and_then(|()| device.synchronize()), Err(Error::KernelPanic { .. })));
}

fn shared_memory_has_rows(device: &Device) {
    let bytes = device.upload(&[0, 2, 2, 3, 1, 2, 3, 3, 2u8]).unwrap();
    let mut bins = device.zeros(2).unwrap();
    checked::histogram::launch(device, Grid::new(1, 4), &bytes, 9, &mut bins).unwrap();
    assert_eq!(bins.to_vec().unwrap(), [23, 73]);
}

fn assignments_keep_their_order(device: &Device) {
    let span = checked::Span { first: 5, length: 1, ..Zeroable::zeroed() };
    assert_eq!(safely!(device, [0; 4], checked::order(span)), [1, 11, 105, 7]);
}

fn repeats_become_a_loop(device: &Device) {
    assert_eq!(safely!(device, [0], checked::repeated()), [(1 + 63 * 64) * 10 + 128]);
    assert!(include_str!("../../src/checked.rs").contains("for _round in 0"));
}

fn dynamic_memory_has_any_type(device: &Device) {
    let mut out = device.zeros(2).unwrap();
    checked::retyped::launch(device, Grid::new(1, 2).shared_bytes(16), &mut out).unwrap();
    assert_eq!(out.to_vec().unwrap(), [0x4000_0000, 0x3ff0_0000]);
    let too_small = checked::retyped::launch(device, Grid::new(1, 2).shared_bytes(12), &mut out);
    assert!(matches!(
        too_small.and_then(|()| device.synchronize()),
        Err(Error::KernelPanic { .. })
    ));
}

fn a_closure_tells_elements_apart(device: &Device) {
    let expected = [0x123, 0x40, 0x3000_0032, 0x1800_001d, 0x2f00_0011];
    assert_eq!(safely!(device, [0x123, 0x40, 0, 0, 0], checked::schedule()), expected);
}
