//! Inverse circular functions, each as the angle of a point.
//!
//! By symmetry the slope t is at most 1. With c the nearest multiple of 1 / 256, atan t is
//! atan c + atan q, where q = (t - c) / (1 + t c) is at most a little over 2^-9.

use super::seed::{Reciprocal, TOLERANCE};
use super::words::{SIGN, from_high, high, is_below, sign_of};
use super::{Guess, Pair, TINY, fma, horner, nearest_multiple, two_to};
use crate::math::tables::head_tail_trig::{ARCTANGENTS, ATAN, RIGHT_ANGLE};
use crate::math::tables::{Doubles, entry};

/// The angle is never less than q. The tail is below 2^-19.5 of q, and ten roundings make 2^-69.2. The
/// quotient adds 2^-73, and a square root 2^-74.
const ERROR: f64 = 1.25 * two_to(-69);

/// The angle of the point (`x`, `y`), once `x` has the sign `side`. Neither is negative. Their tails
/// count only `with_tails`, and are then below 2^-37 of their heads.
#[inline(always)]
fn angle(y: Pair, x: Pair, side: u32, with_tails: bool) -> Guess {
    let is_steep = y.hi > x.hi;
    let (rise, run) = if is_steep { (x, y) } else { (y, x) };
    // With a slope that errs low, the numerator of q is never larger than the rise, and so is exact.
    let reciprocal = Reciprocal::of(run.hi);
    let low = reciprocal.rough * (1.0 - 2.0 * TOLERANCE);
    let (c, steps) = nearest_multiple(rise.hi, low, 1.0 / 256.0);
    let (mut above, mut below) = (Pair::of(fma(-c, run.hi, rise.hi)), Pair::fused(c, rise.hi, run.hi));
    if with_tails {
        above = above.plus_small(fma(-c, run.lo, rise.lo));
        below = below.plus_small(fma(c, rise.lo, run.lo));
    }
    let (q, is_valid) = above.over_normalized(below);

    // The angle is |atan t + turns * pi / 2|. Both heads are multiples of 2^-51, so their sum is exact.
    let turns = match (is_steep, side == 0) {
        (false, true) => 0,
        (true, true) => high(-1.0),
        (true, false) => high(1.0),
        (false, false) => high(-2.0),
    };
    let Doubles([head, tail]) = *entry(&ARCTANGENTS, steps as u32);
    let base = Pair {
        hi: fma(from_high(turns), RIGHT_ANGLE[0], head),
        lo: fma(from_high(turns), RIGHT_ANGLE[1], tail),
    };
    let rounded = q.hi + q.lo;
    let square = rounded * rounded;
    let value = q.added_to_pair(base).plus_small_product(rounded * square, horner(square, ATAN));
    let is_in_range = !is_below(rise.hi, TINY) & is_below(run.hi, 1.0 / TINY);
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
    angle(Pair::of(y.abs()), Pair::of(x.abs()), sign_of(x), false).signed(sign_of(y))
}

/// sqrt(1 - x^2).
#[inline(always)]
fn complement(x: f64) -> (Pair, bool) {
    Pair::product(x, -x).added_to(1.0).root()
}

#[inline(always)]
pub fn asin(x: f64) -> Guess {
    let (run, is_valid) = complement(x);
    angle(Pair::of(x.abs()), run, 0, true).signed(sign_of(x)).provided(is_valid)
}

#[inline(always)]
pub fn acos(x: f64) -> Guess {
    let (rise, is_valid) = complement(x);
    angle(rise, Pair::of(x.abs()), sign_of(x), true).provided(is_valid)
}
