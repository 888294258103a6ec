//! Each plain operation gives the bits that it would in annotated code.

use std::fmt::Debug;

use fastrand::Rng;
use gpu_math::prelude::*;
use gpu_math::{Error, bytemuck::Pod};
use gpu_math_deep_tests::{self as plain, annotated};

gpu_math_test_support::on_both_backends! {
    tests: deep_singles, deep_doubles, math_functions, their_namesakes, hidden_methods;
    kernels: singles::down, singles::flushing, doubles, methods, namesakes, hidden, pointed_to, horner
}

#[kernel(instances(down = <Rd>, flushing = <Ftz<Ru>>))]
#[gpu_math(policy = P, deep)]
fn singles<P: Policy>(x: &[[f32; 3]], y: &mut Disjoint<[f32; 28]>) {
    for (i, y) in y.owned() {
        *y = plain::singles(x[i][0], x[i][1], x[i][2]);
    }
}

#[kernel]
#[gpu_math(rounding = "rz", deep)]
fn doubles(x: &[[f64; 3]], y: &mut Disjoint<[f64; 10]>) {
    for (i, y) in y.owned() {
        *y = plain::doubles(x[i][0], x[i][1], x[i][2]);
    }
}

#[kernel]
fn methods(x: &[[f32; 3]], y: &mut Disjoint<[f32; 20]>) {
    for (i, y) in y.owned() {
        *y = plain::methods(x[i][0], x[i][1], x[i][2]);
    }
}

#[kernel]
fn namesakes(x: &[[f32; 3]], y: &mut Disjoint<[f32; 20]>) {
    for (i, y) in y.owned() {
        *y = plain::namesakes(x[i][0], x[i][1], x[i][2]);
    }
}

macro_rules! seventh_power {
    ($x:expr) => {
        $x.powi(7)
    };
}

#[kernel]
fn hidden(x: &[[f32; 3]], y: &mut Disjoint<[f32; 2]>) {
    for (i, y) in y.owned() {
        *y = [seventh_power!(x[i][0]), std::mem::ManuallyDrop::new(x[i][0]).to_radians()];
    }
}

static TO_DEGREES: [fn(f32) -> f32; 1] = [f32::to_degrees];

/// The method's own code is one multiplication, in which there is nothing to replace.
#[kernel]
fn pointed_to(x: &[[f32; 3]], y: &mut Disjoint<[f32; 1]>) {
    for (i, y) in y.owned() {
        *y = [std::hint::black_box(TO_DEGREES)[0](x[i][0])];
    }
}

/// Every pair of some edge cases, then numbers of any size, and then everyday ones.
fn operands() -> Vec<[f32; 3]> {
    let edges =
        [0.0, 1e-45, 7e-39, f32::MIN_POSITIVE, 0.3, 1.0, 2.0, f32::MAX, f32::INFINITY, f32::NAN];
    let edges = Vec::from_iter(edges.into_iter().flat_map(|x| [x, -x]));
    let mut all = Vec::from_iter(edges.iter().flat_map(|&a| edges.iter().map(move |&b| [a, b, a])));
    let mut rng = Rng::with_seed(15);
    all.extend((0..300).map(|_| [(); 3].map(|()| f32::from_bits(rng.u32(..)))));
    all.extend((0..300).map(|_| [(); 3].map(|()| rng.f32() * 8.0 - 4.0)));
    all
}

type Launch<F, const N: usize> =
    fn(&Device, Grid, &Buffer<[F; 3]>, &mut Buffer<[F; N]>) -> Result<(), Error>;

/// A float's text tells apart all values but NaNs.
fn check<F: Pod + Debug + From<f32> + Default + Send + Sync, const N: usize>(
    device: &Device,
    launch: Launch<F, N>,
    expected: fn(F, F, F) -> [F; N],
) -> Result<(), Error>
where
    [F; N]: Pod,
{
    let cases = Vec::from_iter(operands().into_iter().map(|case| case.map(F::from)));
    let mut results = device.upload(&vec![[F::default(); N]; cases.len()])?;
    launch(device, Grid::cover(cases.len()), &device.upload(&cases)?, &mut results)?;
    for (case @ [a, b, c], found) in cases.into_iter().zip(results.to_vec()?) {
        for (index, (found, expected)) in found.iter().zip(expected(a, b, c)).enumerate() {
            assert_eq!(format!("{found:?}"), format!("{expected:?}"), "result {index} of {case:?}");
        }
    }
    Ok(())
}

fn deep_singles(device: &Device) -> Result<(), Error> {
    check(device, singles::down::launch, annotated::singles::<Rd>)?;
    check(device, singles::flushing::launch, annotated::singles::<Ftz<Ru>>)
}

fn deep_doubles(device: &Device) -> Result<(), Error> {
    check(device, doubles::launch, annotated::doubles::<Rz>)
}

fn math_functions(device: &Device) -> Result<(), Error> {
    check(device, methods::launch, annotated::methods::<Rn>)
}

fn their_namesakes(device: &Device) -> Result<(), Error> {
    check(device, namesakes::launch, annotated::methods::<Rn>)
}

fn hidden_methods(device: &Device) -> Result<(), Error> {
    check(device, pointed_to::launch, |a, b, c| [annotated::methods::<Rn>(a, b, c)[12]])?;
    check(device, hidden::launch, |a, b, c| [4, 13].map(|it| annotated::methods::<Rn>(a, b, c)[it]))
}

#[kernel]
#[gpu_math(rounding = "rd", deep)]
fn horner(c: &[f64], x: &mut Disjoint<f64>) {
    for (_, x) in x.owned() {
        *x = plain::horner(*x, c);
    }
}

#[kernel]
#[gpu_math(rounding = "rd")]
fn horner_by_hand(c: &[f64], x: &mut Disjoint<f64>) {
    for (_, x) in x.owned() {
        *x = annotated::horner::<Rd>(*x, c);
    }
}

/// The name of each instruction of the entry, in order. The functions before it may be in any order.
fn instructions(ptx: &str) -> Vec<&str> {
    let statements = ptx
        .split_once(".entry")
        .unwrap()
        .1
        .lines()
        .map(str::trim)
        .filter(|line| line.ends_with(';'));
    let names =
        statements.filter_map(|line| line.split_whitespace().find(|it| !it.starts_with('@')));
    names.filter(|name| name.starts_with(char::is_lowercase)).collect()
}

#[test]
fn deep_code_has_the_instructions_of_annotated_code() {
    assert!(instructions(horner::PTX).contains(&"mul.rm.f64"));
    assert_eq!(instructions(horner::PTX), instructions(horner_by_hand::PTX));
}

fn sine(x: f32) -> f32 {
    x.sin() / x
}

#[kernel]
#[gpu_math(math = "fast")]
fn fast(x: &mut Disjoint<f32>) {
    x.owned().for_each(|(_, x)| *x = sine(*x));
}

#[kernel]
#[gpu_math(math = "fast", deep)]
fn fast_and_deep(x: &mut Disjoint<f32>) {
    x.owned().for_each(|(_, x)| *x = sine(*x));
}

#[test]
fn a_helper_takes_its_functions_from_the_callers_library() {
    for (ptx, division) in [(fast::PTX, "div.rn.f32"), (fast_and_deep::PTX, "div.approx.f32")] {
        let found = instructions(ptx);
        assert!(found.contains(&"sin.approx.f32") && found.contains(&division), "{ptx}");
    }
}
