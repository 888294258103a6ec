//! Takes the GPU's paths through every first tier, with seeds from slightly wrong to garbage.
//! `tests/tiers` measures the CPU's paths.

extern crate std;

use std::println;

use super::Guess;
use crate::backend::approximate::skew::Skew;
use crate::math::estimate::{Algorithm, Estimate};
use crate::math::ladder::{Ladder, functions};
use crate::math::samples::{SAMPLES, spread};
use crate::math::wide::{Double, Wide, two_to};
use crate::policy::{Policy, Rd, Rn, Ru, Rz};

/// Everyday numbers for an even `i`. The others are of any size, or near 0 or 1.
fn argument(i: u32, stream: u8, everyday: (f64, f64)) -> f64 {
    let size = |reach: f64| spread(i, stream, (-reach, reach)).exp2();
    let sign = 1f64.copysign(spread(i, stream + 8, (-1.0, 3.0)));
    match i % 8 {
        1 => sign * size(1074.0),
        3 => sign * size(12.0),
        5 => sign * size(60.0),
        7 => sign * (1.0 + size(26.0) * two_to(-26).copysign(spread(i, 17, (-1.0, 1.0)))),
        _ => spread(i, stream, everyday),
    }
}

/// Whether the guess and the second tier do not round to different results.
fn agree<P: Policy>(guess: Guess, truth: Estimate<Double>) -> bool {
    let results = guess.round::<P>().zip(truth.settled::<P>());
    results.is_none_or(|(result, right)| result.to_bits() == right.to_bits())
}

/// The least that the error of `guess` may be, as a share of its bound.
fn share_of_bound(guess: Estimate<Double>, truth: Estimate<Double>) -> f64 {
    let unit = libm::ldexp(1.0, truth.scale - guess.scale);
    let distance = (truth.value.times_power(unit) - guess.value).hi.abs() - truth.error() * unit;
    // An estimate with no error tells only how the true value rounds.
    if truth.error() > 0.0 { distance / guess.error() } else { 0.0 }
}

fn check<G: Algorithm<A>, A: Copy + core::fmt::Debug>(
    attempts: &[fn(A) -> Guess],
    draw: fn(u32) -> A,
) {
    let (mut worst, mut easy, mut declined) = (0.0, 0, 0);
    for i in 0..SAMPLES {
        let (x, skew) = (draw(i), Skew::varied(i.into()));
        let truth = G::at::<Double>(x);
        let answers = |attempt: &&fn(A) -> Guess| {
            let guess = attempt(x);
            let modes = [agree::<Rn>, agree::<Rz>, agree::<Ru>, agree::<Rd>];
            assert!(
                modes.iter().all(|agree| agree(guess, truth)),
                "{x:?} is misrounded with {skew:?}"
            );
            let share = guess.unrounded().map_or(0.0, |guess| share_of_bound(guess, truth));
            assert!(share <= 1.0, "{x:?} has {share} of its bound with {skew:?}");
            worst = share.max(worst);
            guess.round::<Rn>().is_some()
        };
        let is_answered = skew.apply(|| attempts.iter().filter(answers).count() > 0);
        // Clearing the low word adds up to 2^-20.
        let is_easy = i % 2 == 0 && skew.wide.abs() < two_to(-21);
        easy += u32::from(is_easy);
        declined += u32::from(is_easy && !is_answered);
    }
    println!("{}: {worst:.3} of the bound", core::any::type_name::<G>());
    assert!(
        declined < easy / 4,
        "{declined} of {easy} everyday arguments with good seeds declined"
    );
}

/// A test for each row of the list that has a first tier for f64.
macro_rules! tests {
    ($(
        $docs:tt $name:ident $single:tt $parameters:tt -> $result:tt:
        $guarantees:tt $in_c:tt $methods:tt $fast:tt $tested:tt $timed:tt = $how:tt;
    )*) => {
        $(tests!(@row $name $tested $how);)*
    };
    (@row $name:ident $tested:tt [$second:path, f32 $single:tt, f64(ladder $($retry:tt)*) $($rest:tt)*]) => {
        tests!(@test $name $tested first retry);
    };
    (@row $name:ident $tested:tt [$second:path, f32 $single:tt, f64(first)]) => {
        tests!(@test $name $tested first);
    };
    (@row $name:ident $tested:tt $no_first_tier:tt) => {};
    (@test $name:ident [$a:literal..$b:literal $(, $c:literal..$d:literal)?] $($attempt:ident)+) => {
        #[test]
        #[allow(unused_parens)]
        fn $name() {
            let draw = |i| (argument(i, 2, ($a, $b)) $(, argument(i, 3, ($c, $d)))?);
            check::<functions::$name, _>(&[$(functions::$name::$attempt),+], draw);
        }
    };
}

crate::with_functions!(tests);

#[test]
fn powi() {
    let draw = |i| (argument(i, 2, (-10.0, 10.0)), spread(i, 3, (-80.0, 80.0)).round());
    check::<functions::powi, _>(&[functions::powi::first, functions::powi::retry], draw);
}
