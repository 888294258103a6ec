//! Every function, in every policy and width, against multiple precision.

use fastrand::Rng;
use gpu_math_accuracy::catalog::{FUNCTIONS, Function};
use gpu_math_accuracy::inputs;
use gpu_math_accuracy::oracle::Width;
use rayon::prelude::*;

/// Checks the cases that `cases` gives for each function, or for those named in `ACCURACY_ONLY`.
fn check(cases: impl Fn(&Function, Width) -> Vec<Vec<f64>>) {
    let only = std::env::var("ACCURACY_ONLY").ok();
    let find = |name| {
        let function = FUNCTIONS.iter().find(|function| function.name == name);
        function.unwrap_or_else(|| panic!("no function `{name}`; names have no final f"))
    };
    let chosen: Vec<_> = match &only {
        Some(names) => names.split(',').map(find).collect(),
        None => FUNCTIONS.iter().collect(),
    };
    let mut faults = Vec::new();
    for function in chosen {
        for width in Width::ALL {
            let cases = cases(function, width);
            let found = cases.par_iter().filter_map(|case| function.faults(case, width).pop());
            faults.extend(found.collect::<Vec<_>>().into_iter().take(4));
        }
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn special_arguments() {
    check(|function, width| inputs::special_cases(function.parameters, width));
}

#[test]
fn random_arguments() {
    let count = std::env::var("ACCURACY_CASES").map_or(150, |n| n.parse().expect("a count"));
    check(|function, width| {
        let mut rng = Rng::with_seed(1);
        (0..count).map(|_| inputs::random_case(function.parameters, width, &mut rng)).collect()
    });
}
