//! What the tool says of outputs, exceptions, and programs that cannot be checked.

use gpu_math_test_project::{assert_has, fails, succeeds};
use serde_json::json;

use crate::{lines_with, places, report, tool};

/// A third is within 2^-25 of the truth, and 1/3 - 0.3333 magnifies that 10,000 times.
#[test]
fn an_error_carries_into_a_later_launch_through_a_raw_pointer() {
    let printed = fails(&mut tool("--min-digits 4 -- cpu carried"));
    let number = |function, word| lines_with(function, word).pop_first().unwrap().1;
    assert_has(
        &printed,
        &[
            "textbook::cases::difference  y       f32     3.1    3.1   ···█····         y[0]",
            "warning: `y` of `textbook::cases::difference` keeps 3.1 of its 7.2 significant digits",
            &format!("--> src/cases.rs:{}:", number("difference", "later")),
            &format!("{} |         *x /= 3.0;", number("thirds", "earlier")),
            "---------- rounding on this line alone leaves 3.1 digits",
            "^^ this subtraction cancels up to 3.9 digits: 0.33333334 - 0.3333 = 3.33488e-5, in thread 0",
            "error: 1 output has fewer than 4 significant digits",
        ],
    );
    assert!(!succeeds(&mut tool("--min-digits 3 -- cpu carried")).contains("warning"));
}

#[test]
fn the_one_bad_element_of_a_sampled_buffer_is_found() {
    let (_, report) = report("--max-values 16 --search-runs 0 -- cpu large");
    let output = &report["outputs"][0];
    assert_eq!((&output["sampled"], &output["worst"]["element"]), (&json!(true), &json!(31_416)));
    assert_eq!(output["histogram"], json!([0, 0, 0, 0, 0, 0, 8, 0]));
}

#[test]
fn the_first_exception_of_each_kind_has_its_line_operands_and_thread() {
    let (has_passed, report) = report("-- cpu odd");
    let expected = [
        ("nan", "NaN", json!([-0.5]), 4),
        ("infinity", "infinity", json!([1.0, 0.0]), 3),
        ("subnormal", "subnormal", json!([f64::from(1e-30f32), 1e10]), 2),
    ];
    assert_eq!(report["exceptions"].as_array().unwrap().len(), expected.len());
    for (index, (kind, word, operands, thread)) in expected.into_iter().enumerate() {
        let found = &report["exceptions"][index];
        assert_eq!((&found["kind"], &found["thread"]), (&json!(kind), &json!(thread)));
        assert_eq!(found["operands"], operands);
        assert_eq!(places([found]), lines_with("odd", word));
    }

    // The struct has an f32, an f64 and an integer.
    let [position, mass, _] = &report["outputs"].as_array().unwrap()[..] else {
        panic!("{report:#}")
    };
    let worst =
        json!({ "digits": 0.0, "launch": 0, "element": 4, "field": ".mass", "value": "NaN" });
    assert_eq!(mass["worst"], worst);
    assert_eq!(
        (&position["type"], &position["output"]),
        (&json!("f64"), &json!("bodies.position"))
    );
    assert!(has_passed);
}

#[test]
fn min_digits_does_not_pass_what_is_not_checked() {
    assert_has(
        &fails(&mut tool("--min-digits 0 -- cpu odd")),
        &[
            "^^^^^^ sqrt(-0.5) = NaN, in thread 4",
            "`secrets` of `textbook::cases::odd` is not checked",
            "`textbook::cases::odd` is not checked in full: its hardware atomics",
            "`--min-digits` cannot pass",
        ],
    );
}

#[test]
fn a_program_that_cannot_be_checked_is_told_why() {
    for (line, message) in [
        ("-- cpu fails", &["fails even with its own rounding", "there is no input"][..]),
        ("-- cpu idle", &["launches no kernel"]),
        ("-- cpu directed", &["no kernel has an operation to perturb"]),
        ("-- cpu fragile", &["fails under another rounding", "the bits have changed"]),
        (
            "-- cpu converges",
            &["launches differently", "`textbook::cases::thirds` number 2, and not 1"],
        ),
        ("-- cpu random", &["not repeatable: `y` of `textbook::cases::difference`"]),
        ("-- cpu spawns", &["more than one of its processes launches kernels"]),
        ("--timeout 3 -- cpu hangs", &["was stopped after 3 s"]),
        ("--example lost", &["no example target named `lost`"]),
        ("--min-digits 17", &["from 0 to 16"]),
        ("--runs 1", &["2..=1024"]),
    ] {
        assert_has(&fails(&mut tool(line)), message);
    }
}
