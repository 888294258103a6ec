//! The CPU against `digests.txt`, which has digests of nvcc's results on a GPU.
//!
//! A line is an operation, the digest of its first cases, and for an operation on one 32-bit
//! operand the digest of every input.

use gpu_math_conformance::catalog::{self, Meaning, Operation, digest};
use rayon::prelude::*;

pub const TEXT: &str = include_str!("digests.txt");

/// The cases that the first digest covers.
pub const SAMPLE: u64 = 1 << 15;

/// The approximate operations may differ from one GPU to the next.
fn portable() -> impl Iterator<Item = &'static Operation> {
    catalog::all().filter(|operation| operation.meaning != Meaning::Approximate)
}

#[cfg(feature = "kernels")]
pub fn format(samples: &[(&Operation, u64)], sweeps: &[(&Operation, u64)]) -> String {
    let line = |operation: &Operation| {
        let own = samples
            .iter()
            .chain(sweeps)
            .filter(|(other, _)| other.to_string() == operation.to_string());
        own.fold(operation.to_string(), |line, (_, digest)| format!("{line} {digest:016x}")) + "\n"
    };
    portable().map(line).collect()
}

fn recorded(operation: &Operation) -> Vec<u64> {
    let line = TEXT.lines().find_map(|line| line.strip_prefix(&format!("{operation} ")));
    let line = line.unwrap_or_else(|| panic!("{operation} has no digest; record one on a GPU"));
    line.split(' ').map(|digest| u64::from_str_radix(digest, 16).unwrap()).collect()
}

fn assert_none(is_wrong: impl Fn(&Operation) -> bool + Sync) {
    let wrong = portable().par_bridge().filter(|operation| is_wrong(operation));
    let wrong: Vec<_> = wrong.map(Operation::to_string).collect();
    assert!(wrong.is_empty(), "these differ from the GPU: {wrong:?}");
}

#[test]
fn the_cpu_gives_what_a_gpu_gave() {
    assert_none(|operation| {
        let result = |index| (operation.evaluate)(operation.family().case(index));
        digest(0..SAMPLE, result) != recorded(operation)[0]
    });
}

#[test]
#[ignore = "takes some twenty minutes of one core, in a release build"]
fn the_cpu_gives_what_a_gpu_gave_for_every_32_bit_input() {
    assert_none(|operation| {
        recorded(operation).get(1).is_some_and(|&digest| (operation.sweep)(0..1 << 32) != digest)
    });
}
