//! Casts, fields, null pointers and references in safe kernels. The expected values follow from the C++.

use std::process::Command;

use gpu_math::cuda_c::make_int2;
use gpu_math::{Device, Error, Grid};
use gpu_math_migrate_tests::pointers;

gpu_math_test_support::on_both_backends! {
    tests: bytes_have_any_type, threads_write_their_own_fields,
        an_empty_buffer_is_null, variables_are_lent, large_arrays_are_written_first
}

const VIEWS: [i32; 4] = [0x0c0c_0c0c, 0x0908 + 13, 0x0c0c_0c0c, 0x1918 + 30];
const FIELDS: [i32; 9] = [1, 2, 13, 24, 6, 7, 1, 1, 0];
const WALKS: [i32; 6] = [2, 9, 3, 2, 109, 6];
const LOCALS: [i32; 6] = [47, 11, 1, 123_006, 747, 0x3f80_003f];
const UNCLEARED: [i32; 1] = [9410];

fn views(device: &Device, pitch: u32) -> Result<Vec<i32>, Error> {
    let (bytes, mut out) = (device.upload(&Vec::from_iter(0..32u8))?, device.zeros(4)?);
    pointers::views::launch(device, Grid::new(1, 2), &bytes, pitch, &mut out)?;
    out.to_vec()
}

fn bytes_have_any_type(device: &Device) {
    assert_eq!(views(device, 16).unwrap(), VIEWS);
    // The second thread's row is misaligned, and then past the end.
    for pitch in [8, 32] {
        assert!(matches!(views(device, pitch), Err(Error::KernelPanic { .. })), "{pitch}");
    }
}

fn threads_write_their_own_fields(device: &Device) {
    let mut pairs = device.upload(&[make_int2(1, 2), make_int2(3, 4)]).unwrap();
    let mut counters = device.upload(&[pointers::Counter { counts: [1, 2] }]).unwrap();
    let mut flags = device.upload(&[1, 0, 1]).unwrap();
    pointers::fields::launch(device, Grid::new(1, 2), &mut pairs, &mut counters, &mut flags)
        .unwrap();
    let all = (pairs.to_vec().unwrap().into_iter().flat_map(|it| [it.x, it.y]))
        .chain(counters.to_vec().unwrap()[0].counts)
        .chain(flags.to_vec().unwrap().into_iter().map(i32::from));
    assert_eq!(Vec::from_iter(all), FIELDS);
}

fn an_empty_buffer_is_null(device: &Device) {
    let (mut values, gains) =
        (device.upload(&[70, 3, 5, 9, 2]).unwrap(), device.upload(&[1, 2, 3, 4]).unwrap());
    let mut visits = device.zeros(1).unwrap();
    let walk = |bias: &[i32]| {
        let (mut bias, mut out) = (device.upload(bias).unwrap(), device.zeros(3).unwrap());
        let grid = Grid::new(1, 1);
        pointers::walk::launch(
            device,
            grid,
            &mut values,
            1,
            &mut bias,
            &mut out,
            &gains,
            &mut visits,
        )
        .unwrap();
        out.to_vec().unwrap()
    };
    assert_eq!([&[][..], &[100]].map(walk).concat(), WALKS);
}

fn variables_are_lent(device: &Device) {
    assert_eq!(safely!(device, [6, 0, 0, 0, 0, 0], pointers::locals(1.0)), LOCALS);
}

fn large_arrays_are_written_first(device: &Device) {
    assert_eq!(safely!(device, [0], pointers::uncleared(4)), UNCLEARED);
}

#[test]
#[ignore = "needs a GPU"]
fn needs_gpu_nvcc_gives_the_same_values() {
    let folder = tempfile::tempdir().unwrap();
    let (source, program) = (
        concat!(env!("CARGO_MANIFEST_DIR"), "/tests/migrate/pointers_main.cu"),
        folder.path().join("main"),
    );
    let mut nvcc = Command::new("nvcc");
    assert!(nvcc.args([source, "-arch=native", "-o"]).arg(&program).status().unwrap().success());
    let printed = String::from_utf8(Command::new(program).output().unwrap().stdout).unwrap();
    let values = Vec::from_iter(printed.split_whitespace().map(|it| it.parse::<i32>().unwrap()));
    assert_eq!(values, [&VIEWS[..], &FIELDS, &WALKS, &LOCALS, &UNCLEARED].concat());
}
