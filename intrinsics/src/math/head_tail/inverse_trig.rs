//! Inverse circular functions, each as the angle of a point.
//!
//! By symmetry the slope t is at most about 1. With c the nearest multiple of 1 / 256, atan t is
//! atan c + atan q, where q = (t - c) / (1 + t c) is at most a little over 2^-9.

use core::hint::select_unpredictable;

use super::seed::{Reciprocal, TOLERANCE};
use super::words::{SIGN, from_high, is_below, is_larger, sign_of, word_for};
use super::{Guess, Pair, TINY, fma, horner, nearest_multiple, two_to};
use crate::math::tables::head_tail_trig::{ARCTANGENTS, ATAN, RIGHT_ANGLE};
use crate::math::tables::{Doubles, entry};

/// The angle is never less than q. The tail is below 2^-19.5 of q, and ten roundings make 2^-69.2. The
/// quotient adds 2^-73, and a square root 2^-74.
const ERROR: f64 = 1.25 * two_to(-69);

/// The angle of the point (|`x`|, |`y`|), or of its mirror image if it `is_left` of the origin.
///
/// The tails count only `with_tails`. Each is then zero, or below 2^-37 of a positive head.
#[inline(always)]
fn angle(y: Pair, x: Pair, is_left: bool, with_tails: bool) -> Guess {
    let is_steep = is_larger(y.hi, x.hi);
    let choose = |steep, flat| select_unpredictable(is_steep, steep, flat);
    let (signed_rise, signed_run) = (choose(x.hi, y.hi), choose(y.hi, x.hi));
    let rise = Pair { hi: signed_rise.abs(), lo: choose(x.lo, y.lo) };
    let run = Pair { hi: signed_run.abs(), lo: choose(y.lo, x.lo) };
    // With a slope that errs low, the numerator of q is never larger than the rise, and so is exact.
    let reciprocal = Reciprocal::of(signed_run);
    let low = reciprocal.rough.abs() * (1.0 - 2.0 * TOLERANCE);
    let (c, steps) = nearest_multiple(rise.hi, low, 1.0 / 256.0);
    let (mut above, mut below) =
        (Pair::of(fma(-c, run.hi, rise.hi)), Pair::fused(c, rise.hi, run.hi));
    if with_tails {
        above = above.plus_small(fma(-c, run.lo, rise.lo));
        below = below.plus_small(fma(c, rise.lo, run.lo));
    }
    let (q, is_valid) = above.over_normalized(below);

    // The angle is |atan t + turns * pi / 2|. Both heads are multiples of 2^-51, so their sum is exact.
    let turns = select_unpredictable(
        is_steep,
        select_unpredictable(is_left, word_for(1.0), word_for(-1.0)),
        select_unpredictable(is_left, word_for(-2.0), 0),
    );
    let Doubles([head, tail]) = *entry(&ARCTANGENTS, steps as u32);
    let base = Pair {
        hi: fma(from_high(turns), RIGHT_ANGLE[0], head),
        lo: fma(from_high(turns), RIGHT_ANGLE[1], tail),
    };
    let rounded = q.hi + q.lo;
    let square = rounded * rounded;
    let value = q.added_to_pair(base).plus_small_product(rounded * square, horner(square, ATAN));
    let is_in_range = !is_below(signed_rise, TINY) & is_below(signed_run, 1.0 / TINY);
    Guess::relative(value, ERROR)
        .signed(turns & SIGN)
        .provided(is_valid & reciprocal.is_valid & is_in_range)
}

#[inline(always)]
pub fn atan(x: f64) -> Guess {
    atan2((x, 1.0))
}

#[inline(always)]
pub fn atan2((y, x): (f64, f64)) -> Guess {
    angle(Pair::of(y), Pair::of(x), sign_of(x) != 0, false).signed(sign_of(y))
}

/// sqrt(1 - x^2).
#[inline(always)]
fn complement(x: f64) -> (Pair, bool) {
    Pair::product(x, -x).added_to(1.0).root()
}

#[inline(always)]
pub fn asin(x: f64) -> Guess {
    let (run, is_valid) = complement(x);
    angle(Pair::of(x), run, false, true).signed(sign_of(x)).provided(is_valid)
}

#[inline(always)]
pub fn acos(x: f64) -> Guess {
    let (rise, is_valid) = complement(x);
    angle(rise, Pair::of(x), sign_of(x) != 0, true).provided(is_valid)
}
