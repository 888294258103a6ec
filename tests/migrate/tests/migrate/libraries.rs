//! NVIDIA's libraries.

use gpu_math::{Device, Grid};
use gpu_math_migrate_tests::libraries;

use crate::output;

gpu_math_test_support::on_both_backends! {
    tests: random_numbers_are_curands, a_block_sums_in_cubs_order, a_block_scans, groups_and_atomics, complex_division_scales
}

/// The expected values are those of cuRAND 10.4's own header, compiled for the host.
fn random_numbers_are_curands(device: &Device) {
    let (sequence, offset) = (1_000_003, (1 << 40) + 7);
    let drawn = [
        safely!(device, [0.0; 6], libraries::draw_curandStateXORWOW(0, 0)),
        safely!(device, [0.0; 6], libraries::draw_curandStateXORWOW(sequence, offset)),
        safely!(device, [0.0; 6], libraries::draw_curandStatePhilox4_32_10(0, 0)),
        safely!(device, [0.0; 6], libraries::draw_curandStatePhilox4_32_10(sequence, offset)),
    ];
    let expected: [[f64; 6]; 4] = [
        [440680976.0, 0.24921663105487823, 0.9156028742169444, -1.034797, -0.568193, 2476595936.0],
        [1556041812.0, 0.03675899654626846, 0.2208783004141161, 1.904420, 0.814764, 520015096.0],
        [3092259374.0, 0.7716779708862305, 0.0806827622000128, -1.094752, -0.524722, 1379798405.0],
        [4175490060.0, 0.7024676203727722, 0.6232775712851435, -0.560120, -0.310490, 3095548469.0],
    ];
    for (drawn, expected) in drawn.iter().zip(expected) {
        assert_eq!([0, 1, 2, 5].map(|i| drawn[i]), [0, 1, 2, 5].map(|i| expected[i]));
        // A normal number takes `__sinf` on a GPU, and `sinf` on the host.
        assert!((3..5).all(|i| (drawn[i] - expected[i]).abs() < 1e-5), "{drawn:?}");
    }
}

fn a_block_sums_in_cubs_order(device: &Device) {
    fn pairwise(values: &[f32]) -> f32 {
        match values {
            [only] => *only,
            _ => {
                let (left, right) = values.split_at(values.len().next_power_of_two() / 2);
                pairwise(left) + pairwise(right)
            }
        }
    }
    let values = Vec::from_iter((1..=96).map(|n| (-1.3f32).powi(n % 41) / n as f32));
    for valid in [96, 75, 20] {
        // SAFETY: there is a value for each thread.
        let out = output(device, &values, |out| unsafe {
            libraries::total::launch(device, Grid::new(1, 96), valid as i32, out)
        });
        assert_eq!(out[0], values[..valid].chunks(32).map(pairwise).sum::<f32>());
    }
    let in_turn = |valid: usize| values[..valid].iter().sum::<f32>();
    let by_warps = |valid: usize| values[..valid].chunks(32).map(pairwise).sum::<f32>();
    assert!([96, 75, 20].into_iter().any(|it| in_turn(it) != by_warps(it)), "any order would do");
}

fn a_block_scans(device: &Device) {
    // SAFETY: there are two values for each thread, and one for the total.
    let out = output(device, &Vec::from_iter(1..=129), |out| unsafe {
        libraries::offsets::launch(device, Grid::new(1, 64), out)
    });
    assert_eq!(out, Vec::from_iter((0..=128).map(|n| n * (n + 1) / 2)));
}

fn complex_division_scales(device: &Device) {
    assert_eq!(safely!(device, [0.0; 3], libraries::quotient()), [3.5, 0.5, 5.0]);
}

fn groups_and_atomics(device: &Device) {
    // SAFETY: there is a value for each thread, and three more.
    let out = output(device, &[1, 2, 3, 4, 50, 60, 70, 80, 0, -1, 0], |out| unsafe {
        libraries::tally::launch(device, Grid::new(1, 8), out)
    });
    assert_eq!(out, [3, 4, 8, 11, 61, 111, 191, 261, -270, 80, 4]);
}
