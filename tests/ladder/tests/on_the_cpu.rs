//! The comparison's kernels, on the CPU.

use anyhow::Result;
use gpu_math::Device;
use gpu_math_ladder::Comparison;
use gpu_math_tiers::catalog;
use gpu_math_tiers::measure;
use gpu_math_tiers::report::Tier;

#[test]
#[ignore = "needs MPFR"]
fn needs_mpfr_the_comparison_finds_the_errors_that_mpfr_does() -> Result<()> {
    for function in catalog::with_ladder() {
        let mut comparison = Comparison::new(&Device::cpu(), function, 256)?;
        comparison.check_planted_error()?;
        comparison.run(2)?;
        for (tier, tally) in [Tier::First, Tier::Retry].into_iter().zip(comparison.totals()?) {
            assert!(tally.is_sound(), "{} {tier:?}: {tally:?}", function.name);
            let [x, y] = tally.worst_at;
            let mut report = measure::listed(function, &[tier], &[[x, y, 0.0, 0.0]]);
            let is_alike = (report.row(tier).worst_share - tally.worst_share).abs() < 0.01;
            assert!(is_alike || tally.worst_share == 0.0, "{report}{tally:?}");
        }
    }
    Ok(())
}
