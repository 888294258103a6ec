//! Logarithms and inverse hyperbolic functions.
//!
//! With x = 2^e m, 0.75 <= m < 1.5, and c a tabulated number of 10 bits near 1 / m, ln x is
//! e ln 2 - ln c + ln(1 + r), where r = m c - 1 is exact and below 2^-9.4. Around x = 1, c is 1, so
//! the logarithm is never smaller than r.

use super::words::{from_high, high, is_between, sign_of, word_for};
use super::{Guess, Pair, TINY, constant, fma, horner, two_to};
use crate::math::tables::elementary::{LOG2_E, LOG10_E};
use crate::math::tables::head_tail_log::{ASINH, ATANH, LN_2, LOG, LOGARITHMS};
use crate::math::tables::{Doubles, entry};

/// The term r^2 / 2 joins the head, so the tail is below 2^-20.4 of r. The polynomial errs by 2^-72.9
/// of r, and ten roundings by 2^-70.1. That leaves room for a product with a constant.
const ERROR: f64 = two_to(-69);

/// A natural logarithm.
#[derive(Clone, Copy)]
pub struct Logarithm {
    pub value: Pair,
    pub r: f64,
    pub is_valid: bool,
}

impl Logarithm {
    /// Declines all but a positive, normal `x` below 2^1000.
    #[inline(always)]
    pub fn of(x: f64) -> Self {
        let (factor, base, is_valid) = look_up(x);
        Self::plus_series(base, fma(x, factor, -1.0), is_valid)
    }

    /// The same for a pair whose tail is below 2^-30 of its head.
    #[inline(always)]
    pub fn of_pair(x: Pair) -> Self {
        let (factor, base, is_valid) = look_up(x.hi);
        let r = Pair::ordered_sum(fma(x.hi, factor, -1.0), x.lo * factor);
        Self::plus_series(base.plus_small(fma(-r.lo, r.hi, r.lo)), r.hi, is_valid)
    }

    /// `base` + ln(1 + `r`).
    #[inline(always)]
    fn plus_series(base: Pair, r: f64, is_valid: bool) -> Self {
        let value = Pair::fused(r, -0.5 * r, r)
            .added_to_pair(base)
            .plus_small_product(r * r * r, horner(r, LOG));
        Self { value, r, is_valid }
    }

    /// A closer bound than the relative one. The table errs by 2^-86, and each entry is zero or above
    /// 2^-9.1, and at most twice the logarithm.
    #[inline(always)]
    pub fn error(self) -> f64 {
        fma(self.r.abs(), ERROR, self.value.hi.abs() * two_to(-75))
    }

    #[inline(always)]
    fn times(self, factor: Pair) -> Guess {
        Guess::relative(self.value.times(factor), ERROR).provided(self.is_valid)
    }

    #[inline(always)]
    fn guess(self) -> Guess {
        Guess::relative(self.value, ERROR).provided(self.is_valid)
    }

    /// For an argument that is itself within a relative 2^-73.
    #[inline(always)]
    fn guess_of_inexact(self) -> Guess {
        Guess::new(self.value, self.value.hi + two_to(-73) / ERROR, ERROR).provided(self.is_valid)
    }
}

/// c / 2^e, e ln 2 - ln c, and whether `x` is in range.
#[inline(always)]
fn look_up(x: f64) -> (f64, Pair, bool) {
    // Each step spans 2^11 high words, and starts half a step before its centre.
    const FIRST_STEP: u32 = word_for(0.75) - (1 << 10);
    let offset = high(x).wrapping_sub(FIRST_STEP);
    let Doubles([head, tail]) = *entry(&LOGARITHMS, offset >> 11 & 511);
    // The last ten bits of the tail hold c, as a signed distance from the encoding of 1.
    let distance = (tail.to_bits() as i32) << 22 >> 11;
    let factor = word_for(1.0).wrapping_add_signed(distance).wrapping_sub(offset >> 20 << 20);
    // Both heads are multiples of 2^-42, so their sum is exact.
    let exponent = f64::from(offset as i32 >> 20);
    let base = Pair { hi: fma(exponent, LN_2[0], head), lo: fma(exponent, LN_2[1], tail) };
    (
        from_high(factor),
        base,
        (word_for(f64::MIN_POSITIVE)..word_for(two_to(1000))).contains(&high(x)),
    )
}

#[inline(always)]
pub fn log(x: f64) -> Guess {
    Logarithm::of(x).guess()
}

#[inline(always)]
pub fn log2(x: f64) -> Guess {
    Logarithm::of(x).times(constant(LOG2_E))
}

#[inline(always)]
pub fn log10(x: f64) -> Guess {
    Logarithm::of(x).times(constant(LOG10_E))
}

#[inline(always)]
pub fn log_base((x, base): (f64, f64)) -> Guess {
    let (above, below) = (Logarithm::of(x), Logarithm::of(base));
    let (value, is_valid) = above.value.over(below.value);
    Guess::relative(value, 2.0 * ERROR)
        .provided(is_valid & above.is_valid & below.is_valid & (x != 1.0))
}

#[inline(always)]
pub fn log1p(x: f64) -> Guess {
    Logarithm::of_pair(Pair::sum(x, 1.0)).guess().provided(is_between(x, TINY, two_to(1000)))
}

/// ln(|x| + sqrt(x^2 + 1)).
#[inline(always)]
pub fn asinh(x: f64) -> Guess {
    let sum = Pair::product(x, x).plus(1.0);
    let (root, is_valid) = sum.root_near(sum.hi);
    Logarithm::of_pair(root.plus(x.abs())).guess_of_inexact().signed(sign_of(x)).provided(is_valid)
}

/// ln(x + sqrt(x^2 - 1)). The root is less than x times the result, so its error stays relative.
#[inline(always)]
pub fn acosh(x: f64) -> Guess {
    let square = Pair::product(x, x);
    let (root, is_valid) = Pair::ordered_sum(square.hi, -1.0).plus_small(square.lo).root();
    Logarithm::of_pair(root.plus(x)).guess().provided(is_valid & x.is_sign_positive())
}

/// ln((1 + |x|) / (1 - |x|)) / 2.
#[inline(always)]
pub fn atanh(x: f64) -> Guess {
    let (above, below) = (Pair::ordered_sum(1.0, x.abs()), Pair::ordered_sum(1.0, -x.abs()));
    let (ratio, is_valid) = above.over_normalized(below);
    Logarithm::of_pair(ratio).guess_of_inexact().scaled(-1).signed(sign_of(x)).provided(is_valid)
}

/// x + x^3 p(x^2), where the absolute error of the formula would be too much. The tail has six
/// roundings, and the polynomial errs by less than two more.
#[inline(always)]
fn near_zero(x: f64, polynomial: [f64; 4]) -> Guess {
    let tail = x * x * x * horner(x * x, polynomial);
    Guess::new(Pair { hi: x, lo: tail }, tail, two_to(-50)).provided(is_between(
        x,
        two_to(-30),
        two_to(-7),
    ))
}

#[inline(always)]
pub fn small_asinh(x: f64) -> Guess {
    near_zero(x, ASINH)
}

#[inline(always)]
pub fn small_atanh(x: f64) -> Guess {
    near_zero(x, ATANH)
}
