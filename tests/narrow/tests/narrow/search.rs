//! Runs each check in a kernel: on every case on a GPU, and on samples on the CPU.

use gpu_math::narrow::{BFloat16, Binary16, Ofp8E4M3, Ofp8E5M2};
use gpu_math::prelude::*;

use crate::checks::{Boundaries, Check, Pairs, RoundsTwice, Singles, Triples, Words};
use crate::each_format;
use crate::oracle::{Format, same};

/// An odd factor, so that the first 2^n multiples are all the cases of n bits, and fewer are spread.
const STRIDE: u64 = 0x9e37_79b9_7f4a_7c15;
const NO_FAULT: u64 = u64::MAX;

/// Leaves the least wrong case in `fault`, above a byte that says which of its results is wrong.
#[kernel]
fn search<C: Check>(count: u64, fault: &Scatter<u64>) {
    for index in (thread::index() as u64..count).step_by(thread::count()) {
        let (case, mut position) = (index.wrapping_mul(STRIDE) % (1 << C::BITS), 0);
        C::run(case, &mut |_, result, wanted| {
            if !same(result, wanted) {
                atomic::fetch_min(fault, 0, case << 8 | position);
            }
            position += 1;
        });
    }
}

macro_rules! instances {
    ($($format:ident)*) => {
        gpu_math::instances!($(
            search<Singles<$format>>, search<Pairs<$format>>, search<Triples<$format>>,
            search<Words<$format>>, search<Boundaries<$format>>,
        )* search<RoundsTwice<BFloat16>>);
    };
}

instances!(Binary16 BFloat16 Ofp8E4M3 Ofp8E5M2);

/// Describes a wrong result among the first 2^`bits` cases.
fn fault<C: Check>(device: &Device, bits: u32) -> Option<String> {
    let count = 1 << bits.min(C::BITS);
    let mut fault = device.upload(&[NO_FAULT]).unwrap();
    let grid = Grid::cover((count as usize).min(1 << 20));
    search::launch::<C>(device, grid, count, &mut fault).unwrap();
    let fault = Some(fault.to_vec().unwrap()[0]).filter(|&fault| fault != NO_FAULT)?;

    let (case, position, mut results) = (fault >> 8, fault as u8 as usize, Vec::new());
    C::run(case, &mut |name, result, wanted| results.push((name, result, wanted)));
    let (check, (name, result, wanted)) = (std::any::type_name::<C>(), results[position]);
    Some(format!(
        "{check}, case {case:#x}: result {position}, `{name}`, is not {wanted:e}; the CPU gives {result:e}"
    ))
}

fn check_all(device: &Device, bits: u32) {
    fn check<E: Format>(device: &Device, bits: u32) {
        assert_eq!(fault::<Singles<E>>(device, bits), None);
        assert_eq!(fault::<Pairs<E>>(device, bits), None);
        assert_eq!(fault::<Triples<E>>(device, bits), None);
        assert_eq!(fault::<Words<E>>(device, bits), None);
        assert_eq!(fault::<Boundaries<E>>(device, bits), None);
    }
    each_format!(check(device, bits));
    assert_ne!(fault::<RoundsTwice<BFloat16>>(device, bits.min(20)), None);
}

#[test]
fn samples_match_the_oracle() {
    check_all(&Device::cpu(), 12);
}

#[test]
#[ignore = "it is slow in a debug build"]
fn many_cases_match_the_oracle() {
    check_all(&Device::cpu(), 24);
}

#[test]
#[ignore = "needs a GPU"]
fn every_case_matches_the_oracle_needs_gpu() {
    check_all(&Device::cuda(0).unwrap(), 32);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "only Linux makes PTX")]
fn f16_to_nearest_is_one_instruction() {
    let [pairs, triples] =
        [search::ptx::<Pairs<Binary16>>(), search::ptx::<Triples<Binary16>>()].map(Result::unwrap);
    for instruction in ["add.rn.f16", "sub.rn.f16", "mul.rn.f16", "setp.lt.f16"] {
        assert!(pairs.contains(instruction), "{instruction}");
    }
    assert!(triples.contains("fma.rn.f16"));
}

#[test]
#[ignore = "needs ptxas"]
fn needs_ptxas_to_assemble() {
    fn assemble<E: Format>() {
        let all = [
            search::ptx::<Singles<E>>(),
            search::ptx::<Pairs<E>>(),
            search::ptx::<Triples<E>>(),
            search::ptx::<Boundaries<E>>(),
        ];
        for ptx in all.map(Result::unwrap) {
            let target = ptx.lines().find_map(|line| line.strip_prefix(".target ")).unwrap();
            gpu_math_test_support::assemble(ptx, target.trim_end_matches(", debug")).unwrap();
        }
    }
    each_format!(assemble());
}
