//! Compares each tier with one true value.

use std::sync::atomic::{AtomicU64, Ordering};

use gpu_math_intrinsics::math::tiers::{Double, Estimate, Final, Guess};
use gpu_math_intrinsics::policy::{Rd, Rn, Ru, Rz};

use crate::arguments::{Arguments, Random, Shape};
use crate::catalog::Function;
use crate::mpfr::Float;
use crate::report::{Report, Tier};

/// The bits of the true value that lie below the tightest bound.
const GUARD_BITS: f64 = 12.0;

/// Measures `tiers` on `count` seeded arguments, with all cores.
pub fn seeded(function: &Function, tiers: &[Tier], count: u64) -> Report {
    in_parallel(function, tiers, count, |index| {
        let shape = Shape::MIX[index as usize % Shape::MIX.len()];
        (function.domain.draw(&mut Random::new(index), shape), shape == Shape::Everyday)
    })
}

/// Measures `tiers` on the given arguments, with all cores.
pub fn listed(function: &Function, tiers: &[Tier], list: &[Arguments]) -> Report {
    in_parallel(function, tiers, list.len() as u64, |index| (list[index as usize], false))
}

/// `case` gives the arguments with an index, and whether they are everyday ones.
fn in_parallel(
    function: &Function,
    tiers: &[Tier],
    count: u64,
    case: impl Fn(u64) -> (Arguments, bool) + Sync,
) -> Report {
    const BATCH: u64 = 64;
    let next = AtomicU64::new(0);
    let work = || {
        let mut report = Report::new(function);
        while let start = next.fetch_add(BATCH, Ordering::Relaxed)
            && start < count
        {
            for (arguments, is_everyday) in (start..count.min(start + BATCH)).map(&case) {
                measure(function, tiers, arguments, is_everyday, &mut report);
            }
        }
        report
    };
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    std::thread::scope(|scope| {
        let threads: Vec<_> = (0..cores).map(|_| scope.spawn(work)).collect();
        let reports = threads.into_iter().map(|thread| thread.join().expect("no tier panics"));
        reports.fold(Report::new(function), Report::merged)
    })
}

/// What a tier says of the true value.
struct Claim {
    value: Float,
    /// The greatest distance from the true value.
    bound: Float,
}

impl Claim {
    /// An estimate with no error claims only to round as the true value does.
    fn of_estimate(estimate: Estimate<Double>) -> Option<Self> {
        let (Double { hi, lo }, error) = (estimate.value, estimate.error());
        (error > 0.0 && (hi + lo + error).is_finite()).then(|| Self {
            value: (Float::new(hi, 320) + lo).scaled(estimate.scale),
            bound: Float::new(error, 64).scaled(estimate.scale),
        })
    }

    fn of_last(last: Final) -> Self {
        let mut size = Float::new(0.0, 320);
        for limb in last.limbs.into_iter().rev() {
            size = (size.scaled(32) + f64::from((limb >> 32) as u32)).scaled(32)
                + f64::from(limb as u32);
        }
        let size = size.scaled(last.exponent);
        let bound = size.scaled(-last.accurate_bits);
        Self { value: if last.negative { size.neg() } else { size }, bound }
    }

    /// The precision that a true value needs to judge this claim.
    fn precision(&self) -> u32 {
        let bits = (self.value.with_precision(64) / &self.bound).to_f64().abs().log2() + GUARD_BITS;
        bits.min(1200.0) as u32
    }
}

/// What a tier returned for one argument.
struct Answer {
    tier: Tier,
    claim: Option<Claim>,
    /// The result in each mode, where the tier is sure of it.
    results: [Option<f64>; 4],
}

impl Answer {
    fn of_guess(tier: Tier, guess: Guess) -> Self {
        let results =
            [guess.round::<Rn>(), guess.round::<Rz>(), guess.round::<Ru>(), guess.round::<Rd>()];
        Self { tier, claim: guess.unrounded().and_then(Claim::of_estimate), results }
    }

    fn of_second(it: Estimate<Double>) -> Self {
        let results =
            [it.settled::<Rn>(), it.settled::<Rz>(), it.settled::<Ru>(), it.settled::<Rd>()];
        Self { tier: Tier::Second, claim: Claim::of_estimate(it), results }
    }
}

fn answer(function: &Function, tier: Tier, arguments: Arguments) -> Option<Answer> {
    let second = || (function.second)(arguments);
    Some(match (tier, function.ladder) {
        (Tier::Second, _) => Answer::of_second(second()),
        (Tier::Shortcut, Some(rungs)) => {
            Answer { tier, ..Answer::of_second((rungs.shortcut)(arguments)?) }
        }
        (Tier::First, _) => Answer::of_guess(tier, function.first?(arguments)),
        (Tier::Result, _) => {
            Answer { tier, claim: None, results: (function.results)(arguments).map(Some) }
        }
        (Tier::Last, None) if second().error() > 0.0 => {
            Answer { tier, ..Answer::of_second(function.refined?(arguments)) }
        }
        (_, None) => return None,
        (Tier::Retry, Some(rungs)) => Answer::of_guess(tier, (rungs.retry)(arguments)),
        (Tier::Last, Some(rungs)) => {
            let claim = (second().error() > 0.0).then(|| Claim::of_last((rungs.last)(arguments)));
            Answer { tier, claim, results: [None; 4] }
        }
    })
}

fn measure(
    function: &Function,
    tiers: &[Tier],
    arguments: Arguments,
    is_everyday: bool,
    report: &mut Report,
) {
    let answers: Vec<_> = tiers.iter().filter_map(|&it| answer(function, it, arguments)).collect();
    let claims = answers.iter().filter_map(|answer| answer.claim.as_ref());
    let truth = (function.truth)(arguments, claims.map(Claim::precision).fold(120, u32::max));
    let expected = truth.roundings();

    for Answer { tier, claim, results } in answers {
        let row = report.row(tier);
        row.count(claim.is_some() || results.iter().any(Option::is_some));
        if is_everyday {
            row.count_everyday(results.iter().filter(|result| result.is_none()).count());
        }
        let is_faithful = tier == Tier::Result && function.ladder.is_none();
        for (mode, result) in results.into_iter().enumerate() {
            let is_right =
                |x| is_same(x, expected[mode]) || is_faithful && is_tolerated(x, mode, expected);
            if let Some(result) = result.filter(|&x| !is_right(x)) {
                row.note_misrounding(arguments, mode, result, expected[mode]);
            }
        }
        if let Some(Claim { value, bound }) = claim
            && !are_both_out_of_range(&value, &truth)
        {
            let error = (value - &truth).with_precision(64);
            let [share, relative] = [&bound, &truth].map(|unit| (&error / unit).to_f64().abs());
            row.note_error(arguments, share, relative);
        }
    }
}

fn is_same(a: f64, b: f64) -> bool {
    a.to_bits() == b.to_bits() || a.is_nan() && b.is_nan()
}

/// Whether `result` is the other neighbour of the true value to nearest, or one step too far on
/// the named side in a directed mode. A function that is not correctly rounded may give that.
fn is_tolerated(result: f64, mode: usize, [_, inward, up, down]: [f64; 4]) -> bool {
    let allowed = match mode {
        0 => [up, down],
        1 if inward.is_sign_negative() => [up.next_up().min(-0.0); 2],
        1 => [down.next_down().max(0.0); 2],
        2 => [up.next_up(); 2],
        _ => [down.next_down(); 2],
    };
    up > down && allowed.into_iter().any(|x| is_same(x, result))
}

/// Whether both overflow, or both underflow, by so much that only their signs matter.
fn are_both_out_of_range(a: &Float, b: &Float) -> bool {
    let are_both =
        |scale, is_out: fn(f64) -> bool| [a, b].iter().all(|x| is_out(x.scaled(scale).to_f64()));
    a.roundings() == b.roundings() && (are_both(-8, f64::is_infinite) || are_both(8, |x| x == 0.0))
}
