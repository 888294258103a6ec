//! Random programs give the same bits on the CPU, on a GPU, and in an oracle that reads their trees.

mod oracle;
#[path = "../../generator/tree.rs"]
mod tree;

use fastrand::Rng;
use gpu_math::prelude::*;
use gpu_math_accuracy::catalog::Parameter;
use gpu_math_accuracy::inputs;
use gpu_math_accuracy::oracle::Width;
use gpu_math_program_tests::{COUNT, SEED, SOURCES, State, run, run_deep};

use oracle::{interpret, places};
use tree::{Form, PLACES, Policy, Program};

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

fn results(device: &Device, index: usize, form: Form, states: &[State]) -> Vec<[f64; PLACES]> {
    let (mut buffer, grid) = (device.upload(states).unwrap(), Grid::cover(states.len()));
    match form {
        Form::Deep => run_deep::launch(device, grid, index as u32, &mut buffer).unwrap(),
        _ => run::launch(device, grid, index as u32, &mut buffer).unwrap(),
    }
    buffer.to_vec().unwrap().iter().map(places).collect()
}

/// Checks each program on `device`, against `expected` of its index, its tree and the states.
fn check(
    device: &Device,
    count: usize,
    expected: impl Fn(usize, &Program, &[State]) -> Vec<[f64; PLACES]>,
) {
    let states = states(count);
    for (index, program) in tree::programs(SEED, COUNT).iter().enumerate() {
        let actual = results(device, index, program.form, &states);
        let pairs = actual.into_iter().zip(expected(index, program, &states));
        for (state, (actual, expected)) in states.iter().zip(pairs) {
            assert!(
                is_same(actual, expected),
                "{}of {state:?}\nis  {expected:?}\nnot {actual:?}",
                SOURCES[index]
            );
        }
    }
    println!("{} programs, {count} states each", SOURCES.len());
}

fn check_against_oracle(device: &Device, count: usize) {
    check(device, count, |_, program, states| {
        states.iter().map(|state| interpret(&program.statements, program.policy, state)).collect()
    });
}

#[test]
fn the_cpu_agrees_with_the_oracle() {
    check_against_oracle(&Device::cpu(), 150);
}

#[test]
fn the_programs_would_show_a_wrong_policy() {
    let (programs, states) = (tree::programs(SEED, COUNT), states(30));
    let mode = |policy: Policy| Policy { mode: (policy.mode + 1) % 4, ..policy };
    let ftz = |policy: Policy| Policy { ftz: !policy.ftz, ..policy };
    let contract = |policy: Policy| Policy { contract: !policy.contract, ..policy };
    let forms = [Form::Annotated, Form::Rounded, Form::Deep];
    let changes = forms.into_iter().flat_map(|form| [(form, mode as fn(_) -> _), (form, ftz)]);
    for (form, change) in changes.chain([(Form::Annotated, contract as _)]) {
        let shows = |Program { statements, policy, .. }: &&Program| {
            let under = |policy, state| interpret(statements, policy, state);
            states
                .iter()
                .any(|state| !is_same(under(*policy, state), under(change(*policy), state)))
        };
        let in_form = programs.iter().filter(|program| program.form == form);
        let count = in_form.clone().filter(shows).count();
        assert!(count > in_form.count() / 3, "only {count} programs");
    }
}

#[test]
#[ignore = "needs ptxas"]
fn needs_ptxas_to_assemble() {
    for ptx in [run::PTX, run_deep::PTX] {
        gpu_math_test_support::assemble(ptx, "sm_75").unwrap();
    }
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
        check(&Device::cuda(0).unwrap(), 300_000, |index, program, states| {
            results(&cpu, index, program.form, states)
        });
    }
}
