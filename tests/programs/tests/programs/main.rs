//! Random programs give the same bits on the CPU, on a GPU, and in an oracle that reads their trees.

mod oracle;
#[path = "../../generator/tree.rs"]
mod tree;

use fastrand::Rng;
use gpu_math::prelude::*;
use gpu_math_accuracy::catalog::Parameter;
use gpu_math_accuracy::inputs;
use gpu_math_accuracy::oracle::Width;
use gpu_math_program_tests::{SEED, SOURCES, State, run};

use oracle::{interpret, places};
use tree::{PLACES, Policy};

/// States whose numbers are everyday ones, near the least normal f32, or anything at all.
fn states(count: usize) -> Vec<State> {
    let mut rng = Rng::with_seed(SEED);
    let state = |index: usize| {
        let mut number = |width| match index % 3 {
            0 => 8.0 * rng.f64() - 4.0,
            1 => (rng.f64() - 0.5) * [1.0, 1e-19, 1e-37, 1e-39][rng.usize(..4)],
            _ => inputs::random_case(&[Parameter::Float(-9.0, 9.0)], width, &mut rng)[0],
        };
        State {
            singles: [(); 4].map(|()| number(Width::Single) as f32),
            doubles: [(); 3].map(|()| number(Width::Double)),
            integer: rng.i64(..) >> rng.u32(..64),
        }
    };
    (0..count).map(state).collect()
}

fn is_same(a: [f64; PLACES], b: [f64; PLACES]) -> bool {
    a.iter().zip(b).all(|(a, b)| a.to_bits() == b.to_bits() || (a.is_nan() && b.is_nan()))
}

fn results(device: &Device, program: usize, states: &[State]) -> Vec<[f64; PLACES]> {
    let mut buffer = device.upload(states).unwrap();
    run::launch(device, Grid::cover(states.len()), program as u32, &mut buffer).unwrap();
    buffer.to_vec().unwrap().iter().map(places).collect()
}

/// Checks each program on `device`, against `expected` of its index and the states.
fn check(device: &Device, count: usize, expected: impl Fn(usize, &[State]) -> Vec<[f64; PLACES]>) {
    let states = states(count);
    for (program, source) in SOURCES.iter().enumerate() {
        let pairs = results(device, program, &states).into_iter().zip(expected(program, &states));
        for (state, (actual, expected)) in states.iter().zip(pairs) {
            assert!(
                is_same(actual, expected),
                "{source}of {state:?}\nis  {expected:?}\nnot {actual:?}"
            );
        }
    }
    println!("{} programs, {count} states each", SOURCES.len());
}

fn check_against_oracle(device: &Device, count: usize) {
    let programs = tree::programs(SEED, SOURCES.len());
    check(device, count, |index, states| {
        let program = &programs[index];
        states.iter().map(|state| interpret(&program.statements, program.policy, state)).collect()
    });
}

#[test]
fn the_cpu_agrees_with_the_oracle() {
    check_against_oracle(&Device::cpu(), 150);
}

#[test]
fn the_programs_would_show_a_wrong_policy() {
    let (programs, states) = (tree::programs(SEED, SOURCES.len()), states(30));
    let changes: [fn(Policy) -> Policy; 3] = [
        |policy| Policy { mode: (policy.mode + 1) % 4, ..policy },
        |policy| Policy { ftz: !policy.ftz, ..policy },
        |policy| Policy { contract: !policy.contract, ..policy },
    ];
    for change in changes {
        let shows = |tree::Program { statements, policy }: &&_| {
            let under = |policy, state| interpret(statements, policy, state);
            states
                .iter()
                .any(|state| !is_same(under(*policy, state), under(change(*policy), state)))
        };
        let count = programs.iter().filter(shows).count();
        assert!(count > programs.len() / 3, "only {count} programs");
    }
}

#[test]
#[ignore = "needs ptxas"]
fn needs_ptxas_to_assemble() {
    gpu_math_test_support::assemble(run::PTX, "sm_75").unwrap();
}

mod needs_gpu {
    use super::*;

    #[test]
    #[ignore = "needs a GPU"]
    fn a_gpu_agrees_with_the_oracle() {
        check_against_oracle(&Device::cuda(0).unwrap(), 300);
    }

    #[test]
    #[ignore = "needs a GPU"]
    fn a_gpu_agrees_with_the_cpu() {
        let cpu = Device::cpu();
        check(&Device::cuda(0).unwrap(), 300_000, |program, states| results(&cpu, program, states));
    }
}
