//! Logarithms and inverse hyperbolic functions: ln(2^e m) = e ln 2 - ln c + ln(1 + r), where c is
//! 1 / m to nine places, so that r = m c - 1 is exact, and |r| <= 2^-9.5.

use super::guess::{Guess, Scale};
use super::pair::Pair;
use super::{fma, horner, seed, sign_bit, two_to};
use crate::math::tables::entry;
use crate::math::tables::exponential::{LOG2_E, LOG10_E};
use crate::math::tables::logarithmic::{LN_2_FIXED, LOGARITHMS};

struct Reduced {
    /// e ln 2 - ln c, with an exact `hi`. It is not finite unless the argument is positive and normal.
    whole: Pair,
    r: f32,
    /// c / 2^e.
    reciprocal: f32,
}

impl Reduced {
    #[inline(always)]
    fn of(x: f32) -> Self {
        let (e, exponent) = seed::exponent(x);
        let m = Scale::new(exponent).remove(x);
        const SHIFT: f32 = 1.5 * two_to(23 - 9);
        let shifted = seed::reciprocal(m) + SHIFT;
        let (c, [hi, lo]) = (shifted - SHIFT, entry(&LOGARITHMS, shifted.to_bits() & 511).0);
        Self {
            whole: Pair { hi: fma(e, LN_2_FIXED[0], hi), lo: fma(e, LN_2_FIXED[1], lo) },
            r: fma(m, c, -1.0),
            reciprocal: Scale::new(exponent).remove(c),
        }
    }
}

/// `whole` + ln(1 + `r`), with `margin` times the usual error.
#[inline(always)]
fn finish(whole: Pair, r: f32, margin: f32) -> Guess {
    let curve = horner(r, [-0.5, 1.0 / 3.0, -0.25]);
    let value = Pair::of(r).added_to_pair(whole).plus_small_product(r * r, curve);
    Guess::around_zero(value, margin * two_to(-29), 1.5 * two_to(-11), 2.0)
}

/// ln `x`, for a nearly normalized `x` below 2^125.
#[inline(always)]
pub fn ln_of(x: Pair) -> Guess {
    let Reduced { whole, r, reciprocal } = Reduced::of(x.hi);
    let r = Pair::fused(x.lo, reciprocal, r);
    finish(whole.plus_small(r.lo), r.hi, 1.5)
}

#[inline(always)]
pub fn ln(x: f32) -> Guess {
    let Reduced { whole, r, .. } = Reduced::of(x);
    finish(whole, r, 1.0)
}

#[inline(always)]
fn ln_times(x: f32, factor: [f32; 2]) -> Guess {
    let guess = ln(x);
    Guess::new(guess.value.times(Pair::new(factor)), guess.size, 2.0 * factor[0] * guess.ratio)
}

#[inline(always)]
pub fn log2(x: f32) -> Guess {
    ln_times(x, LOG2_E)
}

#[inline(always)]
pub fn log10(x: f32) -> Guess {
    ln_times(x, LOG10_E)
}

#[inline(always)]
pub fn log(x: f32, base: f32) -> Guess {
    let (above, below) = (ln(x), ln(base));
    let (dividend, divisor) = (above.value.normalized(), below.value.normalized());
    let value = dividend.over_normalized(divisor);
    let size = fma(value.hi.abs(), below.size, above.size) * seed::reciprocal(divisor.hi);
    Guess::new(value, size, 1.125 * above.ratio).provided(x != 1.0)
}

#[inline(always)]
pub fn ln_1p(x: f32) -> Guess {
    ln_of(Pair::ordered_sum(1.0, x)).provided((x < two_to(24)) & (x.abs() > two_to(-90)))
}

/// ln `x`, where `x` is within 2^-42 itself.
#[inline(always)]
fn ln_of_sum(x: Pair) -> Guess {
    let guess = ln_of(x);
    Guess::absolute(guess.value, fma(guess.size, guess.ratio, two_to(-42)))
}

/// ln(|x| + sqrt(x^2 + 1)).
#[inline(always)]
pub fn asinh(x: f32) -> Guess {
    let root = Pair::product(x, x).plus(1.0).root();
    ln_of_sum(Pair::of(x.abs()).added_to_pair(root)).signed(sign_bit(x))
}

/// ln(x + sqrt(x^2 - 1)).
#[inline(always)]
pub fn acosh(x: f32) -> Guess {
    let root = Pair::product(x, x).plus(-1.0).normalized().root();
    ln_of_sum(root.added_to(x)).provided(x > 1.0)
}

/// ln((1 + |x|) / (1 - |x|)) / 2.
#[inline(always)]
pub fn atanh(x: f32) -> Guess {
    let quotient =
        Pair::ordered_sum(1.0, x.abs()).over_normalized(Pair::ordered_sum(1.0, -x.abs()));
    ln_of_sum(quotient).scaled(Scale::new(-1i32 as u32)).signed(sign_bit(x))
}
