//! The cases of the Interval Test Framework for IEEE 1788, by Marco Nehmeier, Maximilian Kiesner and
//! Oliver Heimlich, with those of MPFI and C-XSC.

use std::collections::BTreeMap;

use gpu_math::Interval;
use gpu_math_accuracy::inputs::vectors::{number, read};

use gpu_math_interval_tests::{OPERATIONS, evaluate};

fn end(text: &str) -> f64 {
    number(&text.to_lowercase())
}

/// The intervals at the start of `text`, and the rest of it.
fn intervals(mut text: &str) -> (Vec<Interval<f64>>, &str) {
    let mut found = Vec::new();
    while let Some((ends, rest)) = text.trim().strip_prefix('[').and_then(|x| x.split_once(']')) {
        found.push(match (ends, ends.split_once(',')) {
            ("empty", _) => Interval::EMPTY,
            ("entire", _) => Interval::ENTIRE,
            (_, Some((lo, hi))) => Interval::new(end(lo), end(hi)),
            (point, None) => Interval::point(end(point)),
        });
        text = rest;
    }
    (found, text.trim())
}

/// Whether a case passes, with our result. `None` if we do not have the operation.
fn check(name: &str, arguments: &str, expected: &str) -> Option<(bool, String)> {
    let (given, exponent) = intervals(arguments);
    let operands @ [x, y, _] = [0, 1, 2].map(|i| given.get(i).copied().unwrap_or_default());
    let number = |actual: f64| {
        let expected = end(expected);
        (actual == expected || (actual.is_nan() && expected.is_nan()), actual.to_string())
    };
    let truth = |actual: bool| (actual.to_string() == expected, actual.to_string());
    Some(match name {
        "inf" => number(x.lo()),
        "sup" => number(x.hi()),
        "mid" => number(x.midpoint()),
        "rad" => number(x.radius()),
        "wid" => number(x.width()),
        "mag" => number(x.magnitude()),
        "mig" => number(x.mignitude()),
        "equal" => truth(x == y),
        "subset" => truth(x.is_subset(y)),
        "interior" => truth(x.is_interior(y)),
        _ => {
            let operation = OPERATIONS.iter().find(|operation| operation.name == name)?;
            let exponent = if exponent.is_empty() { 0 } else { exponent.parse().unwrap() };
            let actual = evaluate(operation.index, (operands, exponent));
            (actual == intervals(expected).0[0], actual.to_string())
        }
    })
}

#[test]
#[ignore = "needs the ITF1788 cases"]
fn every_case_of_our_operations() {
    let (mut counts, mut faults) = (BTreeMap::<String, usize>::new(), Vec::new());
    for file in ["libieeep1788_elem", "libieeep1788_num", "mpfi", "c-xsc"] {
        for line in read(&format!("itf1788/{file}.itl.xz")).lines() {
            let Some((case, _)) = line.trim().split_once(';') else { continue };
            let Some((call, expected)) = case.split_once('=') else { continue };
            // We have no decorations.
            if case.contains("]_") || case.contains("[nai]") || case.starts_with("//") {
                continue;
            }
            let (name, arguments) = call.split_once(' ').unwrap();
            let Some((passes, actual)) = check(name, arguments, expected.trim()) else { continue };
            *counts.entry(name.to_owned()).or_default() += 1;
            faults.extend((!passes).then(|| format!("{file}: {case}, but we give {actual}")));
        }
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
    assert!(OPERATIONS.iter().all(|operation| counts.contains_key(operation.name)));
    println!("{} cases of {} operations", counts.values().sum::<usize>(), counts.len());
}
