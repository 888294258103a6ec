//! Test vectors from glibc and CORE-MATH.

use gpu_math::policy::{Policy, Rd, Rn, Ru, Rz};
use gpu_math::{Real, ops};
use gpu_math_accuracy::catalog::{FUNCTIONS, Function};
use gpu_math_accuracy::inputs::vectors::{self, Vector};
use gpu_math_accuracy::oracle::{Truth, Width, same};
use rayon::prelude::*;

/// Both the library and the oracle must agree with the results.
#[test]
#[ignore = "needs the glibc vectors"]
fn glibc_functions() {
    let fault = |function: &Function, vector: &Vector| {
        let &Vector { width, mode, ref arguments, expected } = vector;
        let truth = Truth::of(function.name, arguments, width);
        let (rounded, actual) = (truth.round(width, mode), function.call(arguments, width, mode));
        let is_admitted = truth.admits(actual, width, mode, function.guarantee(width));
        (!same(rounded, expected) || !is_admitted).then(|| {
            format!("{} gives {actual:e}, and the oracle {rounded:e}: {vector:?}", function.name)
        })
    };
    let with_vectors = |function| vectors::glibc(function).into_iter().map(move |x| (function, x));
    let cases: Vec<_> = FUNCTIONS.iter().flat_map(with_vectors).collect();
    let faults: Vec<_> = cases.par_iter().filter_map(|(function, x)| fault(function, x)).collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
    println!("{} cases", cases.len());
    assert!(cases.len() > 20_000);
}

fn operate<P: Policy, F: Real>(file: &str, x: &[F]) -> F {
    match file {
        "narrow-add" => ops::add::<P, F>(x[0], x[1]),
        "narrow-mul" => ops::mul::<P, F>(x[0], x[1]),
        "narrow-div" => ops::div::<P, F>(x[0], x[1]),
        "narrow-sqrt" | "sqrt" => ops::sqrt::<P, F>(x[0]),
        _ => ops::fma::<P, F>(x[0], x[1], x[2]),
    }
}

fn operate_in<F: Real>(file: &str, vector: &Vector, convert: fn(f64) -> F) -> F {
    let modes = [operate::<Rn, F>, operate::<Rz, F>, operate::<Ru, F>, operate::<Rd, F>];
    let operands: Vec<_> = vector.arguments.iter().copied().map(convert).collect();
    modes[vector.mode.index()](file, &operands)
}

#[test]
#[ignore = "needs the glibc vectors"]
fn glibc_operations() {
    for file in ["narrow-add", "narrow-mul", "narrow-div", "narrow-sqrt", "sqrt", "fma"] {
        let vectors = vectors::glibc_file(file, 0);
        for vector in &vectors {
            let actual = match vector.width {
                Width::Single => operate_in(file, vector, |x| x as f32).into(),
                Width::Double => operate_in(file, vector, |x| x),
            };
            assert!(same(actual, vector.expected), "{file} gives {actual:e}: {vector:?}");
        }
        println!("{} cases of {file}", vectors.len());
        assert!(vectors.len() > 400);
    }
}

#[test]
#[ignore = "needs the CORE-MATH worst cases"]
fn worst_cases() {
    for (name, least) in [("atan2", 4_000), ("pow", 60_000)] {
        let function = Function::named(name).expect("a function of that name");
        let cases = vectors::worst_cases(function, Width::Single);
        assert_correct(function, Width::Single, &cases);
        assert!(cases.len() > least);
    }
}

/// `ACCURACY_CASES` is the most that it takes from one list, at even steps.
#[test]
#[ignore = "needs the CORE-MATH worst cases"]
fn worst_cases_in_f64() {
    let most = std::env::var("ACCURACY_CASES").map_or(400, |n| n.parse().expect("a count"));
    let (mut lists, mut count) = (0, 0);
    for function in FUNCTIONS {
        let cases = vectors::worst_cases(function, Width::Double);
        let step = cases.len().div_ceil(most).max(1);
        let sample: Vec<_> = cases.into_iter().step_by(step).collect();
        assert_correct(function, Width::Double, &sample);
        (lists, count) = (lists + usize::from(!sample.is_empty()), count + sample.len());
    }
    println!("{count} cases of {lists} functions");
    assert!(lists >= 29);
}

fn assert_correct(function: &Function, width: Width, cases: &[Vec<f64>]) {
    let faults: Vec<_> = cases.par_iter().flat_map_iter(|x| function.faults(x, width)).collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}
