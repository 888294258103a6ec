//! The expected values follow from the rules of C++, and from the Itanium ABI for bit-fields.

use gpu_math::bytemuck::cast;
use gpu_math::cuda_c::{int4, make_int4};
use gpu_math::{Device, Grid};
use gpu_math_migrate_tests::dialects;

use crate::output;

gpu_math_test_support::on_both_backends! {
    tests: bit_fields_keep_their_neighbours, jumps_and_lists, names_mean_what_nvcc_takes_them_for,
        a_macro_becomes_a_closure, groups_of_any_lanes, packed_integers
}

fn bit_fields_keep_their_neighbours(device: &Device) {
    let start = [cast([0u32; 2]), cast([0xfe00_001f_u32, 0xfe00])];
    let words: Vec<[u32; 2]> =
        safely!(device, start, dialects::bit_fields(4)).into_iter().map(cast).collect();
    // -300 has the low bits of 212.
    assert_eq!(words[0], [1 | 1000 << 5, 212 | 1 << 9 | 9 << 16]);
    assert_eq!(words[1], [0xfe00_0018 | 0xf_fffe << 5, 0xfe09 | (212 + 14 + 7 + 7) << 16]);
}

fn jumps_and_lists(device: &Device) {
    assert_eq!(safely!(device, [0; 4], dialects::jumps(6)), [108, 224, 32_02_04, 107]);
    assert_eq!(safely!(device, [0; 4], dialects::jumps(1)), [0, 12, 32_02_04, 8]);
}

fn names_mean_what_nvcc_takes_them_for(device: &Device) {
    assert_eq!(safely!(device, [4, 0, 0], dialects::names()), [15, 18, 28]);
}

fn a_macro_becomes_a_closure(device: &Device) {
    let mut grid = device.upload(&Vec::from_iter(0..18)).unwrap();
    dialects::cross::launch(device, Grid::new(1, 1), 1, &mut grid, 0).unwrap();
    let grid = grid.to_vec().unwrap();
    assert_eq!([grid[4], grid[13]], [3 + 50 + 100, 12 + 140 + 1000]);
    assert!(include_str!("../../src/dialects.rs").contains("let cell = |"));
}

fn groups_of_any_lanes(device: &Device) {
    // SAFETY: there is an output for each thread.
    let out = output(device, &[int4::ZERO; 32], |out| unsafe {
        dialects::groups::launch(device, Grid::new(1, 32), out)
    });
    let expected = |i: i32| {
        let group = || (i % 3..32).step_by(3);
        let odd = group().enumerate().map(|(rank, lane)| (lane % 2) << rank).sum();
        make_int4(
            (3200 + i) * 1000 + 400 + i % 4,
            group().sum(),
            odd,
            if i < 26 { i + 6 } else { i },
        )
    };
    assert_eq!(out, Vec::from_iter((0..32).map(expected)));
}

fn packed_integers(device: &Device) {
    let expected = [0x7f03_0502, 0x7f03_fa02, 0xc0fe_04ff, 127 + 2 + 3 + 255 - 1, 0x0101_0001];
    assert_eq!(safely!(device, [0; 5], dialects::packed(0x80fd_05fe, 0x01ff_0200)), expected);
}
