//! What one perturbed run does to each kind of operation, and what it leaves alone.

use gpu_math_compiler::Site;
use gpu_math_protocol::stability::{MIRROR, Order, SITE_COMMENT};
use serde_json::json;

use crate::{lines_with, places, report, run};

/// For each input: itself, and then the result of each kind of operation.
fn kinds(seed: Option<u32>) -> Vec<Vec<f32>> {
    let orders = seed.map(|seed| [Order::Seed { seed }, Order::PerturbAll {}]);
    serde_json::from_str(&run("cpu kinds", orders.as_ref().map_or(&[], |it| it))).unwrap()
}

/// The true result of each kind in f64, which is close enough to find its neighbours, and the bits
/// of the type that it is rounded to.
fn truths(index: usize, x: f32) -> [(f64, i32); 11] {
    let (wide, of) = (f64::from(x), f64::from as fn(f32) -> f64);
    [
        (wide / [3.0, 7.0][index % 2], 24),
        (wide * wide + of(0.1), 24),
        (wide.cos(), 24),
        (wide.cbrt(), 24),
        (wide * wide, 24),
        (f64::from(x.to_bits() | 1), 24),
        (wide, 11),
        (wide * of(0.3), 24),
        (wide.exp(), 24),
        ((index + 1) as f64 / 3.140625, 11),
        (wide * of(0.7), 24),
    ]
}

#[test]
fn each_kind_of_operation_gives_either_neighbour_of_its_true_result() {
    let [plain, perturbed, mirrored] = [None, Some(7), Some(7 | MIRROR)].map(kinds);
    let (mut ups, mut downs) = ([0f64; 11], [0f64; 11]);
    for (index, row) in plain.iter().enumerate() {
        for (kind, (truth, bits)) in truths(index, row[0]).into_iter().enumerate() {
            let ulp = 2f64.powi(truth.log2().floor() as i32 + 1 - bits);
            let neighbours = [(truth / ulp).floor() * ulp, (truth / ulp).ceil() * ulp];
            let [plain, one, other] =
                [row, &perturbed[index], &mirrored[index]].map(|it| f64::from(it[kind + 1]));
            assert_eq!([one.min(other), one.max(other)], neighbours, "kind {kind} of {}", row[0]);
            // The kind `fast_expf` is an approximation.
            assert!(
                (plain - truth).abs() <= ulp * if kind == 8 { 4.0 } else { 0.5 },
                "kind {kind}"
            );
            ups[kind] += f64::from(one > other);
            downs[kind] += f64::from(one < other);
        }
    }
    for (up, down) in ups.into_iter().zip(downs) {
        // Four standard deviations of a fair coin.
        assert!(
            up + down > 250.0 && (up - down).abs() < 4.0 * (up + down).sqrt(),
            "{ups:?}, {downs:?}"
        );
    }
}

#[test]
fn each_kind_of_operation_has_the_line_of_the_user() {
    let ptx = run("cpu ptx", &[]);
    let kernel = ptx.split('\0').find(|it| it.contains(".entry kinds(")).unwrap();
    let sites = kernel.lines().filter_map(|line| Site::parse(line.strip_prefix(SITE_COMMENT)?));
    let sites = Vec::from_iter(sites.filter(|site| site.line != 0));
    let found = sites.iter().map(|site| (site.file.rsplit_once("/src/").unwrap().1, site.line));
    let found = found.map(|(file, line)| (format!("src/{file}"), u64::from(line))).collect();
    assert_eq!(lines_with("kinds", "kind"), found);
    // `contract` computes a product too, and drops it.
    let fused = sites.iter().find(|site| site.operation == "fma").unwrap();
    assert_eq!(sites.iter().filter(|site| site.line == fused.line).count(), 1);
}

#[test]
fn code_that_relies_on_its_rounding_is_left_alone() {
    assert_eq!(run("cpu spared", &[]), run("cpu spared", &[Order::PerturbAll {}]));
    // The helper that `plain!` spares is still perturbed where it is called without.
    let (_, report) = report("-- cpu spared");
    let [kept, lost] = &report["outputs"].as_array().unwrap()[..] else { panic!("{report:#}") };
    assert_eq!(kept["histogram"], json!([0, 0, 0, 0, 0, 0, 0, 16 * 11]));
    assert_eq!(lost["median"], 0.0);
    assert_eq!(places(lost["lines"].as_array().unwrap()), lines_with("error_of_sum", "shared"));
}

/// 2,000 terms are each too small to change a sum of 1.
#[test]
fn a_sum_that_drops_its_terms_loses_only_as_much_as_they_add_up_to() {
    for (term, growth) in [(5e-8, 0.0), (1e-9, 0.0), (2e-10, 1e-3), (1e-15, 1e-3f64)] {
        let (_, report) = report(&format!("--min-digits 5 -- cpu drops {term} {growth}"));
        let output = &report["outputs"][0];
        let lost: f64 = (0..2000).map(|n| term * (1.0 + growth).powi(n)).sum();
        let truth = (-lost.log10()).min(7.2);
        assert!((output["median"].as_f64().unwrap() - truth).abs() < 1.0, "{truth}: {output:#}");
        let expected = if truth < 5.0 { lines_with("drops", "stagnates") } else { [].into() };
        assert_eq!(places(output["lines"].as_array().unwrap()), expected);
    }
}

#[test]
#[ignore = "needs ptxas"]
fn needs_ptxas_to_assemble_the_instrumented_kernels() {
    for ptx in run("cpu ptx", &[]).split('\0') {
        assert!(ptx.contains(SITE_COMMENT) && ptx.contains(".maxntid 1024"));
        gpu_math_test_support::assemble(ptx, "sm_70").unwrap();
    }
}
