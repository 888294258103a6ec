//! What each thread does.

use bytemuck::{Pod, Zeroable};
use gpu_math::math::tiers::{Double, Estimate, Final, Guess, Ladder};
use gpu_math::policy::{Policy, Rd, Rn, Ru, Rz};
use gpu_math_tiers::catalog::Parameters;

/// The arguments of one case. A function of one argument ignores the second.
pub type Pair = [f64; 2];

/// What one launch does.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Job {
    /// The number of cases in earlier launches, which seeds this one.
    pub first_case: u64,
    /// The threads below this one have everyday arguments.
    pub everyday: u64,
    /// The number of cases for each thread.
    pub rounds: u32,
    /// Whether one thread in [`PLANTED`] adds an ulp to its true values.
    pub is_planted: u32,
}

const PLANTED: usize = 61;

/// What one attempt of the first tier did.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Tally {
    /// The cases that it did not decline.
    pub answered: u64,
    /// Of those, the ones that it could not round in some mode.
    pub unsettled: u64,
    /// The cases that it rounded wrongly in some mode.
    pub misrounded: u64,
    /// The arguments of one of those.
    pub misrounded_at: Pair,
    /// The greatest error before rounding, as a share of its bound.
    pub worst_share: f64,
    /// The arguments that have that error.
    pub worst_at: Pair,
}

impl Tally {
    pub(crate) fn merged(self, other: Self) -> Self {
        Self {
            answered: self.answered + other.answered,
            unsettled: self.unsettled + other.unsettled,
            misrounded: self.misrounded + other.misrounded,
            misrounded_at: if self.misrounded > 0 { self } else { other }.misrounded_at,
            ..if other.worst_share > self.worst_share { other } else { self }
        }
    }

    /// Whether every error was within its bound, and every result right.
    pub fn is_sound(&self) -> bool {
        self.worst_share <= 1.0 && self.misrounded == 0
    }

    #[inline(always)]
    fn add(&mut self, guess: Guess, truth: &Truth, arguments: Pair) {
        let results =
            [guess.round::<Rn>(), guess.round::<Rz>(), guess.round::<Ru>(), guess.round::<Rd>()];
        let (mut is_wrong, mut is_settled) = (false, true);
        for (result, right) in results.into_iter().zip(truth.results) {
            is_wrong |= result.is_some_and(|result| result.to_bits() != right.to_bits());
            is_settled &= result.is_some();
        }
        if is_wrong {
            (self.misrounded, self.misrounded_at) = (self.misrounded + 1, arguments);
        }
        let Some(estimate) = guess.unrounded() else { return };
        self.answered += 1;
        self.unsettled += u64::from(!is_settled);
        let Some(error) = truth.distance(estimate) else { return };
        // It is rarely a new worst, so the division is rarely made.
        if error > self.worst_share * estimate.error() || error.is_nan() {
            let share = error / estimate.error();
            self.worst_share = if share.is_nan() { f64::INFINITY } else { share };
            self.worst_at = arguments;
        }
    }
}

/// The true value, as far as the later tiers know it.
struct Truth {
    /// Its first 106 bits, and in their scale the rest. `None` if only its roundings are known.
    value: Option<(Estimate<Double>, f64)>,
    /// To nearest, toward zero, up and down.
    results: [f64; 4],
}

impl Truth {
    /// `exact` rounds as the true value does.
    #[inline(always)]
    fn new(exact: Estimate<Double>, rest: Option<f64>) -> Self {
        #[inline(always)]
        fn round<P: Policy>(exact: Estimate<Double>) -> f64 {
            exact.settled::<P>().unwrap_or(f64::NAN)
        }
        let results =
            [round::<Rn>(exact), round::<Rz>(exact), round::<Ru>(exact), round::<Rd>(exact)];
        Self { value: rest.map(|rest| (exact, rest)), results }
    }

    /// Rounds the last tier's result to odd, at 106 bits, and adds `ulps`.
    #[inline(always)]
    fn of_last(last: Final, ulps: u64) -> Self {
        let number = last.unpacked();
        let head = (number.significand >> 75) as u64 + ulps;
        let tail = (number.significand >> 22) as u64 & ((1 << 53) - 1);
        let rest = number.significand as i32 & ((1 << 22) - 1);
        let sticky = u64::from(rest != 0) & !tail;
        let value = Double::sum(head as f64 * two_to(-53), (tail | sticky) as f64 * two_to(-106));
        let exact = Estimate::within(value, 0.0).scaled(number.exponent + 128);
        let rest = f64::from(rest - ((sticky as i32) << 22)) * two_to(-128);
        Self::new(
            exact.negated_if(number.negative),
            Some(if number.negative { -rest } else { rest }),
        )
    }

    /// The error of `estimate`, in its own scale. The true value is moved to that scale exactly, but
    /// for the underflow of a tail, which a bound must allow for anyway.
    #[inline(always)]
    fn distance(&self, estimate: Estimate<Double>) -> Option<f64> {
        let (truth, rest) = self.value?;
        let shift = (truth.scale - estimate.scale).clamp(-2000, 2000);
        let (first, second) = (two_to(shift / 2), two_to(shift - shift / 2));
        let head = estimate.value.hi - truth.value.hi * first * second;
        let tail = head + estimate.value.lo - truth.value.lo * first * second;
        Some((tail - rest * first * second).abs())
    }
}

#[inline(always)]
fn two_to(exponent: i32) -> f64 {
    f64::from_bits(((1023 + exponent) as u64) << 52)
}

/// Moves `x` by a random number of ulps, of 16 to 47 bits. `state` is a linear congruential generator's.
#[inline(always)]
fn moved(x: f64, state: &mut u64) -> f64 {
    *state = state.wrapping_mul(0xd134_2543_de82_ef95).wrapping_add(1);
    let bits = *state ^ *state >> 32;
    f64::from_bits(x.to_bits().wrapping_add_signed(bits as i64 >> (16 + bits % 32)))
}

/// Compares the tiers of `G` on `job.rounds` arguments around `centre`.
#[inline(always)]
pub fn compare<G: Ladder<A>, A: Parameters>(
    job: Job,
    thread: usize,
    centre: Pair,
    tallies: &mut [Tally; 2],
) {
    gpu_math::math::tiers::inline_all();
    let mut state = (job.first_case + thread as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let planted = u64::from(job.is_planted != 0 && thread.is_multiple_of(PLANTED));
    // A second argument that is short, or an integer, is so on purpose.
    let is_plain = centre[1].to_bits() as u32 == 0 || f64::from(centre[1] as i32) == centre[1];
    let moves_both = A::ARITY > 1 && !is_plain;
    let [mut first_tally, mut retry_tally] = *tallies;
    for _ in 0..job.rounds {
        let x = moved(centre[0], &mut state);
        let y = if moves_both { moved(centre[1], &mut state) } else { centre[1] };
        let arguments = A::take([x, y, 0.0, 0.0]);
        // The last tier needs an inexact result, which everyday arguments have.
        let second = (thread as u64 >= job.everyday).then(|| G::second(arguments));
        let truth = match second {
            Some(second) if second.error() == 0.0 || second.error().is_nan() => {
                Truth::new(second, None)
            }
            _ => Truth::of_last(G::last(arguments), planted),
        };
        first_tally.add(G::first(arguments), &truth, [x, y]);
        retry_tally.add(G::retry(arguments), &truth, [x, y]);
    }
    *tallies = [first_tally, retry_tally];
}
