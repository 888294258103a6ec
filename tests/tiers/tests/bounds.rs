//! A sample of what the `tiers` program measures.

use gpu_math_intrinsics::math::tiers::Estimate;
use gpu_math_tiers::catalog::{self, Function};
use gpu_math_tiers::measure;
use gpu_math_tiers::report::{Report, Tier};

#[test]
#[ignore = "needs MPFR"]
fn needs_mpfr_every_tier_is_within_its_bound() {
    let reports = catalog::all().map(|function| measure::seeded(function, &Tier::ALL, 1024));
    let failures: String = reports.filter(|it| !it.is_sound()).map(|it| it.to_string()).collect();
    assert!(failures.is_empty(), "{}\n{failures}", Report::HEADING);
}

#[test]
#[ignore = "needs MPFR"]
fn needs_mpfr_a_bound_that_is_too_tight_is_noticed() {
    let mut function = *Function::named("log").unwrap();
    function.second = |arguments| {
        let estimate = (Function::named("log").unwrap().second)(arguments);
        Estimate::within(estimate.value, estimate.error() / 2f64.powi(50)).scaled(estimate.scale)
    };
    let mut report = measure::seeded(&function, &[Tier::Second], 64);
    assert!(report.row(Tier::Second).worst_share > 1.0 && !report.is_sound(), "{report}");
}

#[test]
#[ignore = "needs MPFR"]
fn needs_mpfr_a_false_claim_to_be_exact_is_noticed() {
    let mut function = *Function::named("exp").unwrap();
    function.second = |_| Estimate::exact(0.0);
    // The true value is far below the least subnormal, so only rounding up tells it from zero.
    let mut report = measure::listed(&function, &[Tier::Second], &[[-1e300, 0.0, 0.0, 0.0]]);
    assert!(report.row(Tier::Second).misrounded == 1, "{report}");
}
