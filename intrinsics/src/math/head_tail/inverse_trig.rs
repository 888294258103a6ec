//! Inverse circular functions, each as the angle of a point.
//!
//! Symmetry brings the point into the first octant. Turning it back by a tabulated angle leaves a
//! small one, whose tangent or sine q goes into a series.

use core::hint::select_unpredictable;

use super::seed::{Reciprocal, TOLERANCE};
use super::words::{SIGN, from_high, is_below, is_larger, sign_of, word_for};
use super::{Guess, Pair, TINY, fma, horner, nearest_multiple, two_to};
use crate::math::tables::head_tail_trig::{ARCSINES, ARCTANGENTS, ASIN, ATAN, RIGHT_ANGLE};
use crate::math::tables::{Doubles, entry};

/// The angle is never less than q. The tail is below 2^-19.5 of q, and ten roundings make 2^-69.2. A
/// quotient adds 2^-73, or a square root less.
const ERROR: f64 = 1.25 * two_to(-69);

/// The choice of a node errs a little low. Otherwise the first node above zero could be more than twice
/// the rise, and their difference would not be exact.
const LOW: f64 = 1.0 - 16.0 * TOLERANCE;

/// A point whose coordinates are swapped if need be, so that the rise is the smaller in size.
struct Octant {
    rise: Pair,
    run: Pair,
    /// The high word of a number n, such that the angle of the point is |its angle now + n pi / 2|.
    turns: u32,
}

impl Octant {
    /// The point (|`x`|, |`y`|), or its mirror image if it `is_left` of the origin.
    #[inline(always)]
    fn of(y: Pair, x: Pair, is_left: bool) -> Self {
        let is_steep = is_larger(y.hi, x.hi);
        let choose = |steep: Pair, flat: Pair| Pair {
            hi: select_unpredictable(is_steep, steep.hi, flat.hi),
            lo: select_unpredictable(is_steep, steep.lo, flat.lo),
        };
        let turns = select_unpredictable(
            is_steep,
            select_unpredictable(is_left, word_for(1.0), word_for(-1.0)),
            select_unpredictable(is_left, word_for(-2.0), 0),
        );
        Self { rise: choose(x, y), run: choose(y, x), turns }
    }

    /// The point's angle, if it is now `node` + q + q^3 p(q^2).
    #[inline(always)]
    fn angle(&self, Doubles(node): Doubles, q: Pair, polynomial: [f64; 3]) -> Guess {
        // Both heads are multiples of 2^-51, so their sum is exact.
        let turns = from_high(self.turns);
        let base = Pair {
            hi: fma(turns, RIGHT_ANGLE[0], node[0]),
            lo: fma(turns, RIGHT_ANGLE[1], node[1]),
        };
        let rounded = q.hi + q.lo;
        let square = rounded * rounded;
        let value =
            q.added_to_pair(base).plus_small_product(rounded * square, horner(square, polynomial));
        Guess::relative(value, ERROR)
            .signed(self.turns & SIGN)
            .provided(!is_below(self.rise.hi, TINY))
    }

    /// The angle of a point on the unit circle. With c the multiple of 1 / 256 nearest to the rise, it
    /// is asin c + asin q, where q = rise sqrt(1 - c^2) - run c, and |q| < 2^-8.4.
    #[inline(always)]
    fn on_circle(&self) -> Guess {
        // Only a positive head has a tail.
        let (rise, run) = (Pair { hi: self.rise.hi.abs(), ..self.rise }, self.run);
        let (c, steps) = nearest_multiple(rise.hi, LOW, 1.0 / 256.0);
        let [node, Doubles(cosine)] = *entry(&ARCSINES, steps as u32);
        let product = rise.times(Pair::new(cosine));
        let q = Pair { hi: fma(-c, run.hi.abs(), product.hi), lo: fma(-c, run.lo, product.lo) };
        self.angle(node, q, ASIN)
    }
}

/// With c the multiple of 1 / 256 nearest to the slope t, atan t is atan c + atan q, where
/// q = (t - c) / (1 + t c), and |q| < 2^-8.9.
#[inline(always)]
pub fn atan2((y, x): (f64, f64)) -> Guess {
    let octant = Octant::of(Pair::of(y), Pair::of(x), sign_of(x) != 0);
    let (rise, run) = (octant.rise.hi.abs(), octant.run.hi.abs());
    let reciprocal = Reciprocal::of(octant.run.hi);
    let (c, steps) = nearest_multiple(rise, reciprocal.rough.abs() * LOW, 1.0 / 256.0);
    let (q, is_valid) = Pair::of(fma(-c, run, rise)).over_normalized(Pair::fused(c, rise, run));
    octant
        .angle(*entry(&ARCTANGENTS, steps as u32), q, ATAN)
        .signed(sign_of(y))
        .provided(is_valid & reciprocal.is_valid & is_below(octant.run.hi, 1.0 / TINY))
}

#[inline(always)]
pub fn atan(x: f64) -> Guess {
    atan2((x, 1.0))
}

/// sqrt(1 - x^2).
#[inline(always)]
fn complement(x: f64) -> (Pair, bool) {
    Pair::product(x, -x).added_to(1.0).root_near(fma(x, -x, 1.0))
}

#[inline(always)]
pub fn asin(x: f64) -> Guess {
    let (run, is_valid) = complement(x);
    Octant::of(Pair::of(x), run, false).on_circle().signed(sign_of(x)).provided(is_valid)
}

#[inline(always)]
pub fn acos(x: f64) -> Guess {
    let (rise, is_valid) = complement(x);
    Octant::of(rise, Pair::of(x), sign_of(x) != 0).on_circle().provided(is_valid)
}
