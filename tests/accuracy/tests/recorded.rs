//! The CPU against what a GPU gave.

use gpu_math_accuracy::catalog::{FUNCTIONS, Function};
use gpu_math_accuracy::oracle::Width;
use gpu_math_accuracy::recorded::{Recorded, digest, full_digest};
use rayon::prelude::*;

fn assert_none(differs: impl Fn(&Recorded) -> bool) {
    let lines = Function::all().map(Recorded::of);
    let names: Vec<_> = lines.filter(differs).map(|line| line.function.name).collect();
    assert!(names.is_empty(), "these differ from the GPU: {names:?}");
}

#[test]
fn samples_in_every_policy() {
    assert_none(|line| {
        let results: Vec<_> = line.samples().flat_map(|cases| cases.called()).collect();
        digest(&results) != line.sample_digest
    });
}

#[test]
fn hard_cases_are_rounded_correctly() {
    let faults = |function: &'static Function| {
        let cases = Recorded::of(function).hard_cases.into_iter();
        cases.flat_map(|case| function.faults(&case, Width::Single))
    };
    let faults: Vec<_> = FUNCTIONS.par_iter().flat_map_iter(faults).collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
#[ignore = "takes an hour or more of one core, in a release build"]
fn every_f32_to_nearest() {
    assert_none(|line| {
        let is_same = line.full_digest.map(|digest| digest == full_digest(line.function));
        is_same.inspect(|is_same| println!("{}: {is_same}", line.function.name)) == Some(false)
    });
}
