//! The mean of a stochastic conversion, over all its random bits, is exactly the number.

use gpu_math::narrow::{BFloat16, Binary16, NarrowFloat, Ofp8E4M3, Ofp8E5M2};
use gpu_math::prelude::*;

use crate::each_format;
use crate::oracle::{Format, power_of_two, ulp, value};

const THREADS: usize = 1 << 8;

/// Adds up the results for every value of the upper `count` random bits. Each is a whole number of
/// ulps, of at most 12 bits, so every sum of them is exact.
#[kernel]
fn total<E: Format>(x: f32, count: u32, totals: &mut Disjoint<f64>) {
    let threads = totals.len();
    for (first, total) in totals.owned() {
        for upper in (first as u64..1 << count).step_by(threads) {
            let bits = (upper << (32 - count)) as u32;
            *total += NarrowFloat::<E>::from_f32_stochastic(x, bits).to_f64();
        }
    }
}

gpu_math::instances!(total<Binary16>, total<BFloat16>, total<Ofp8E4M3>, total<Ofp8E5M2>);

/// Checks numbers that have at most `count` bits below the narrow ulp.
fn check<E: Format>(device: &Device, count: u32, threads: usize) {
    let least = value(E::number(1));
    // A normal number, one whose upper neighbour is in the next binade, one below the greatest, a
    // subnormal one, and one so small that every random bit counts.
    for near in [-3.1, 1.9999999, E::GREATEST * 0.9999999, least * 2.7, least * 0.00299] {
        let unit = ulp::<E>(near) / power_of_two(count as i32);
        let x = ((near / unit).trunc() * unit) as f32;
        let mut totals = device.zeros(threads).unwrap();
        total::launch::<E>(device, Grid::cover(threads), x, count, &mut totals).unwrap();
        let mean = totals.to_vec().unwrap().iter().sum::<f64>() / power_of_two(count as i32);
        assert_ne!(f64::from(x) % ulp::<E>(near), 0.0, "{} holds {x:e}", E::NAME);
        assert_eq!(mean, f64::from(x), "{}", E::NAME);
    }
}

#[test]
fn it_is_unbiased_over_the_upper_bits() {
    each_format!(check(&Device::cpu(), 12, THREADS));
}

#[test]
#[ignore = "it takes minutes"]
fn it_is_unbiased_over_all_bits() {
    each_format!(check(&Device::cpu(), 32, THREADS));
}

#[test]
#[ignore = "needs a GPU"]
fn it_is_unbiased_over_all_bits_needs_gpu() {
    each_format!(check(&Device::cuda(0).unwrap(), 32, THREADS << 10));
}
