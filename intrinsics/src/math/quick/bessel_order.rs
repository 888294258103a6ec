//! The Bessel functions of small orders, as weighted sums of orders 0 and 1.
//!
//! The weights come from the recurrence f(k + 1) = 2 k f(k) / x - f(k - 1). It runs in f64, where a
//! step is three instructions and its rounding errors are far below those of the two guesses.

use super::bessel::{j0, j1, y0, y1};
use super::guess::{FLOOR, Guess};
use super::pair::Pair;
use super::{fma, sign_bit, two_to};
use crate::math::wide::Wide;

/// The bound on the recurrence's rounding errors holds up to this order.
const MAX_ORDER: u32 = 128;

/// The weights by the upward recurrence, which is stable for Y, and for J up to order x.
#[inline(always)]
fn upward(order: u32, step: f64) -> [f64; 2] {
    let (mut low, mut high, mut k) = ([1.0, 0.0], [0.0, 1.0], 1.0);
    for _ in 0..order {
        let next = |i: usize| (k * step).times_plus(high[i], -low[i]);
        (low, high, k) = (high, [next(0), next(1)], k + 1.0);
    }
    low
}

/// The weights for J above order x, by Miller's method: downward from far enough up, any start
/// gives a multiple of J. Overflow makes them zero or NaN.
#[inline(always)]
fn downward(order: u32, step: f64) -> [f64; 2] {
    let depth = 10 + order / 2;
    let (mut low, mut high, mut k) = (1.0, 0.0, f64::from(order + depth));
    let mut descend = |count: u32| {
        for _ in 0..count {
            (low, high, k) = ((k * step).times_plus(low, -high), low, k - 1.0);
        }
        [low, high]
    };
    let ([wanted, _], [zeroth, first]) = (descend(depth), descend(order));
    let ratio = wanted / zeroth.times_plus(zeroth, first * first);
    [ratio * zeroth, ratio * first]
}

/// The sum of two guesses that have no sign.
#[inline(always)]
fn weighted([a, b]: [f64; 2], zeroth: Guess, first: Guess) -> Guess {
    let (zeroth, first) = (zeroth.unscaled(), first.unscaled());
    let widened = |Pair { hi, lo }| f64::from(hi) + f64::from(lo);
    let sum = a.times_plus(widened(zeroth.value), b * widened(first.value));
    let hi = sum as f32;
    let rounding = (zeroth.value.hi.abs() + first.value.hi.abs()) * two_to(-43);
    let add_error =
        |weight: f64, term: Guess, rest| fma((weight as f32).abs(), term.error() + rounding, rest);
    let error = add_error(a, zeroth, add_error(b, first, FLOOR));
    Guess::absolute(Pair { hi, lo: (sum - f64::from(hi)) as f32 }, error)
        .provided(zeroth.is_valid & first.is_valid)
}

#[inline(always)]
pub fn jn(n: i32, x: f32) -> Guess {
    let (order, size) = (n.unsigned_abs(), x.abs());
    if order > MAX_ORDER {
        return Guess::NONE;
    }
    let step = 2.0 / f64::from(size);
    let weights = if size < order as f32 { downward(order, step) } else { upward(order, step) };
    weighted(weights, j0(size), j1(size)).signed((n as u32 ^ sign_bit(x)) & order << 31)
}

#[inline(always)]
pub fn yn(n: i32, x: f32) -> Guess {
    let order = n.unsigned_abs();
    if order > MAX_ORDER {
        return Guess::NONE;
    }
    weighted(upward(order, 2.0 / f64::from(x)), y0(x), y1(x)).signed(n as u32 & order << 31)
}
