//! The CPU against what a GPU gave.

use gpu_math_accuracy::catalog::{FUNCTIONS, Function};
use gpu_math_accuracy::oracle::Width;
use gpu_math_accuracy::recorded::{CODE_HASH, Recorded, digest, full_digest};
use rayon::prelude::*;

fn assert_none(differs: impl Fn(&Recorded) -> bool) {
    let lines = Function::all().map(Recorded::of);
    let names: Vec<_> = lines.filter(differs).map(|line| line.function.name).collect();
    assert!(names.is_empty(), "these differ from the GPU: {names:?}");
}

#[test]
fn the_sweep_was_of_this_code() {
    let lines = Function::all().map(Recorded::of).filter(|line| line.code_hash != CODE_HASH);
    let names: Vec<_> = lines.map(|line| line.function.name).collect();
    assert!(
        names.is_empty(),
        "the math library has changed since these were swept, so \"every input\" is no longer known: {}\n\
         on a GPU, run `cargo run --release -p gpu-math-accuracy --bin sweep`, or the `sweep` of \
         `cargo xtask gpu-bundle`; then copy its recorded.txt to tests/accuracy",
        names.join(" ")
    );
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
