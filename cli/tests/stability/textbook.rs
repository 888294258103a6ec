//! The ten problems: their digits against multiple precision, and their blame against the known lines.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::{Place, lines_with, oracle, places, report, run};

/// Each with the functions that hold its code.
const PROBLEMS: [(&str, &[&str]); 10] = [
    ("variance", &["variance"]),
    ("quadratic", &["quadratic"]),
    ("long_sum", &["long_sum"]),
    ("gram_schmidt", &["gram_schmidt", "dot"]),
    ("recurrence", &["recurrence"]),
    ("cosine", &["cosine"]),
    ("series", &["series"]),
    ("polynomial", &["polynomial"]),
    ("triangle", &["by_heron"]),
    ("elimination", &["elimination"]),
];

/// Compares the worst and the median digits that the tool reports with the true ones.
#[track_caller]
fn check_digits(form: &str, problem: &str, output: &Value) {
    let printed = run(&format!("cpu {form} {problem}"), &[]);
    let (_, inputs, outputs): (String, Vec<u64>, Vec<u64>) =
        serde_json::from_str(&printed).unwrap();
    let [inputs, outputs] =
        [inputs, outputs].map(|it| Vec::from_iter(it.into_iter().map(f64::from_bits)));
    let most = if output["type"] == "f32" { 24.0 } else { 53.0 } * 2f64.log10();
    let mut truth = oracle::true_digits(problem, 16, &inputs, &outputs, most);
    truth.sort_by(f64::total_cmp);
    let counted = output["histogram"].as_array().unwrap().iter().filter_map(Value::as_u64);
    assert_eq!(counted.sum::<u64>(), truth.len() as u64);
    let pairs =
        [(&output["worst"]["digits"], truth[0]), (&output["median"], truth[truth.len() / 2])];
    for (found, truth) in pairs.map(|(found, truth)| (found.as_f64().unwrap(), truth)) {
        println!("{problem}, {form}: {found:.2} digits, and in truth {truth:.2}");
        assert!((found - truth).abs() <= 1.0);
    }
}

#[test]
fn the_stable_forms_raise_nothing() {
    let (has_passed, report) = report("-- cpu stable all");
    assert!(has_passed);
    for list in ["exceptions", "unchecked", "errors"] {
        assert_eq!(report[list], Value::Array(Vec::new()));
    }
    for (problem, _) in PROBLEMS {
        let is_its = |it: &&Value| it["kernel"] == format!("textbook::problems::{problem}");
        let output = report["outputs"].as_array().unwrap().iter().find(is_its).unwrap();
        assert_eq!(output["unstable"], false, "{output:#}");
        check_digits("stable", problem, output);
    }
}

#[test]
fn the_unstable_forms_are_blamed_on_the_known_lines() {
    for (problem, functions) in PROBLEMS {
        let (_, report) = report(&format!("-- cpu unstable {problem}"));
        let output = &report["outputs"][0];
        check_digits("unstable", problem, output);
        let marked = |word| -> BTreeSet<Place> {
            functions.iter().flat_map(|function| lines_with(function, word)).collect()
        };
        let blamed = &places(output["lines"].as_array().unwrap()) - &marked("feeds");
        assert_eq!(blamed, marked("guilty"), "{problem}");
        let named = places(output["cancellation"].is_object().then_some(&output["cancellation"]));
        assert_eq!(named, marked("cancels"), "{problem}");
    }
}

#[test]
fn a_seed_repeats_its_runs_exactly() {
    let with_seed =
        |seed: u32| report(&format!("--search-runs 0 --seed {seed} -- cpu unstable series")).1;
    let first = with_seed(1);
    assert_eq!(first["outputs"][0]["search_cut_short"], true);
    assert_eq!(first, with_seed(1));
    assert_ne!(first, with_seed(2));
}

#[test]
#[ignore = "needs a GPU"]
fn needs_gpu_to_give_the_report_of_the_cpu() {
    for arguments in ["stable all", "unstable all", "spared", "carried", "large", "odd"] {
        let on = |device: &str| report(&format!("--max-values 4000 -- {device} {arguments}"));
        assert_eq!(on("gpu"), on("cpu"), "{arguments}");
    }
}
