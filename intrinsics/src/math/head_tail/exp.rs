//! Exponentials and hyperbolic functions.
//!
//! An argument is k ln 2 / 256 + r with |r| < 2^-9.5, so its exponential is 2^(k / 256) e^r. The table
//! gives that power as T e^t, where T is a float and t joins the tail of r.

use super::words::{is_below, is_between, scaled, sign_of};
use super::{Guess, Pair, TINY, constant, fma, horner, nearest_multiple, two_to};
use crate::math::tables::elementary::{LN_2, LN_10};
use crate::math::tables::head_tail_exp::{
    COSH, DECIMAL_STEP, EXP, EXP_M1, POWERS_OF_TWO, SINH, STEP,
};
use crate::math::tables::{Doubles, entry};

/// The tail is below 2^-20 of the result. The polynomial errs by 2^-69.6, and eight roundings by 2^-70.
pub const ERROR: f64 = two_to(-68);

/// Up to here, e^x and e^-x are normal.
pub const LIMIT: f64 = 708.0;

/// From here up, they are so far out of range that the second tier has nothing to compute.
pub const FAR_LIMIT: f64 = 800.0;

/// k, the count of steps that it holds, and the exact rest.
#[inline(always)]
fn reduce(x: f64, step: [f64; 2]) -> (f64, i32, f64) {
    let (k, steps) = nearest_multiple(x, 1.0 / step[0], 1.0);
    (k, steps, fma(k, -step[0], x))
}

/// T, t and the exponent e, such that 2^(`steps` / 256) = T e^t 2^e.
#[inline(always)]
fn power(steps: i32) -> (f64, f64, i32) {
    let Doubles([power, correction]) = *entry(&POWERS_OF_TWO, steps as u32 & 255);
    (power, correction, steps >> 8)
}

/// 2^(`steps` / 256) e^r, where r is `head` plus a tail, to which `tail_plus` adds its argument.
#[inline(always)]
fn exp_of_reduced(steps: i32, head: f64, tail_plus: impl FnOnce(f64) -> f64) -> Guess {
    let (power, correction, exponent) = power(steps);
    let tail = tail_plus(correction);
    let r = head + tail;
    let rest = fma(r * r, horner(r, EXP), tail);
    let value = Pair::fused(power, head, power).plus_small_product(power, rest);
    Guess::new(value, power, ERROR).scaled(exponent)
}

/// e^`x`, where the tail of `x` is below 2^-40, and its head below `limit`.
#[inline(always)]
pub fn exp_of(x: Pair, limit: f64) -> Guess {
    let (k, steps, head) = reduce(x.hi, STEP);
    exp_of_reduced(
        steps,
        head,
        #[inline(always)]
        |correction| fma(k, -STEP[1], x.lo + correction),
    )
    .provided(is_below(x.hi, limit))
}

#[inline(always)]
fn exp2_of(x: f64, limit: f64) -> Guess {
    let (node, steps) = nearest_multiple(x, 1.0, 1.0 / 256.0);
    let r = constant(LN_2).times_float(x - node);
    exp_of_reduced(steps, r.hi, |correction| r.lo + correction).provided(is_below(x, limit))
}

#[inline(always)]
fn exp10_of(x: f64, limit: f64) -> Guess {
    let (k, steps, head) = reduce(x, DECIMAL_STEP);
    let r = Pair { hi: head, lo: k * -DECIMAL_STEP[1] }.times(constant(LN_10));
    exp_of_reduced(steps, r.hi, |correction| r.lo + correction).provided(is_below(x, limit))
}

#[inline(always)]
pub fn exp(x: f64) -> Guess {
    exp_of(Pair::of(x), LIMIT)
}

#[inline(always)]
pub fn exp2(x: f64) -> Guess {
    exp2_of(x, 1021.0)
}

#[inline(always)]
pub fn exp10(x: f64) -> Guess {
    exp10_of(x, 307.0)
}

#[inline(always)]
pub fn far_exp(x: f64) -> Guess {
    Guess::between(x, LIMIT, FAR_LIMIT, || exp_of(Pair::of(x), FAR_LIMIT))
}

#[inline(always)]
pub fn far_exp2(x: f64) -> Guess {
    Guess::between(x, 1021.0, 1160.0, || exp2_of(x, 1160.0))
}

#[inline(always)]
pub fn far_exp10(x: f64) -> Guess {
    Guess::between(x, 307.0, 348.0, || exp10_of(x, 348.0))
}

/// The term r^2 / 2 joins the head, so the tail is below 2^-21.6 of the result even beside zero. The
/// polynomial errs by 2^-72.4 of the result, and seven roundings by 2^-71.8.
const EXP_M1_ERROR: f64 = two_to(-70);

/// e^`x` - 1, for |`x`| < [`LIMIT`]. `less_one` subtracts 1 from a float exactly.
#[inline(always)]
fn exp_m1_of(x: f64, less_one: impl FnOnce(f64) -> Pair) -> Pair {
    let (k, steps, head) = reduce(x, STEP);
    let (power, correction, exponent) = power(steps);
    let (power, tail) = (scaled(power, exponent), fma(k, -STEP[1], correction));
    let excess = Pair::fused(head, 0.5 * head, head);
    let excess = excess
        .plus_small(fma(tail, excess.hi, tail))
        .plus_small_product(head * head * head, horner(head, EXP_M1));
    let base = less_one(power);
    Pair::fused(power, excess.hi, base.hi).plus_small(base.lo).plus_small_product(power, excess.lo)
}

#[inline(always)]
pub fn expm1(x: f64) -> Guess {
    let value = exp_m1_of(x, |power| Pair::sum(power, -1.0));
    Guess::relative(value, EXP_M1_ERROR).provided(is_between(x, TINY, LIMIT))
}

/// -E / (E + 2), where E = e^(-2 |x|) - 1. The quotient at most doubles the error of E, which is 2^-71.
#[inline(always)]
pub fn tanh(x: f64) -> Guess {
    let excess = exp_m1_of(-2.0 * x.abs(), |power| Pair::ordered_sum(-1.0, power));
    let (value, is_valid) = excess.over(excess.added_to(2.0));
    Guess::relative(value, two_to(-69))
        .signed(sign_of(-x))
        .provided(is_valid & is_between(x, TINY, LIMIT / 2.0))
}

/// |x| = a + r, where a is a whole number of steps.
struct Hyperbolic {
    cosh: Pair,
    sinh: Pair,
    /// The head of r.
    head: f64,
    /// sinh r less that head.
    odd: f64,
    /// cosh r - 1.
    even: f64,
}

impl Hyperbolic {
    const LIMIT: f64 = 700.0;

    #[inline(always)]
    fn at(x: f64) -> Self {
        let (k, steps, head) = reduce(x.abs(), STEP);
        let (rising, rising_correction, above) = power(steps);
        let (falling, falling_correction, below) = power(steps.wrapping_neg());
        let (rising, falling) = (scaled(rising, above - 1), scaled(falling, below - 1));
        let rising_tail = rising * rising_correction;
        let r = fma(k, -STEP[1], head);
        let square = r * r;
        Self {
            cosh: Pair::ordered_sum(rising, falling).plus_small(fma(
                falling,
                falling_correction,
                rising_tail,
            )),
            sinh: Pair::ordered_sum(rising, -falling).plus_small(fma(
                -falling,
                falling_correction,
                rising_tail,
            )),
            head,
            odd: fma(r * square, horner(square, SINH), k * -STEP[1]),
            even: square * horner(square, COSH),
        }
    }

    /// `value` cosh r + `slope` sinh r. `rounded` is `value` as one float.
    #[inline(always)]
    fn advance(&self, value: Pair, rounded: f64, slope: Pair) -> Pair {
        Pair::fused(slope.hi, self.head, value.hi)
            .plus_small(fma(slope.lo, self.head, value.lo))
            .plus_small_product(slope.hi, self.odd)
            .plus_small_product(rounded, self.even)
    }
}

/// The errors are those of [`exp`], but beside zero the result may be half of sinh a.
#[inline(always)]
pub fn sinh(x: f64) -> Guess {
    let at = Hyperbolic::at(x);
    Guess::relative(at.advance(at.sinh, at.sinh.hi + at.sinh.lo, at.cosh), 2.0 * ERROR)
        .signed(sign_of(x))
        .provided(is_between(x, TINY, Hyperbolic::LIMIT))
}

#[inline(always)]
pub fn cosh(x: f64) -> Guess {
    let at = Hyperbolic::at(x);
    Guess::relative(at.advance(at.cosh, at.cosh.hi, at.sinh), ERROR)
        .provided(is_below(x, Hyperbolic::LIMIT))
}
