//! Exponentials, hyperbolic functions and powers.
//!
//! With k the integer nearest to 64 t / ln 2 and r = t - k ln 2 / 64, e^t is
//! 2^(k / 64) (1 + (e^r - 1)): a table entry and a polynomial in |r| < 0.0055.

use super::{Final, Long};
use crate::math::pow::is_odd_integer;
use crate::math::tables::entry;
use crate::math::tables::long::{EXP_SERIES, LN_2, LN_10, LOG2_E, POWERS_OF_TWO};
use crate::math::wide::nearest_integer;

/// 2^(`steps` / 64).
#[inline]
pub fn power_of_two(steps: i32) -> Long {
    entry(&POWERS_OF_TWO, steps as u32 & 63).scaled(steps >> 6)
}

impl Long {
    /// e^t - `offset`.
    #[inline(never)]
    fn exp_minus(&self, offset: f64) -> Self {
        let (k, steps) = nearest_integer(self.hi() * (64.0 * LOG2_E.hi()));
        let r = *self + LN_2 * (k / -64.0);
        let power = power_of_two(steps);
        let head = if offset == 0.0 { power } else { power - offset };
        head + power * r * r.polynomial(&EXP_SERIES)
    }

    /// e^t within 2^-211, for |t| < 2^20: the polynomial's error, times r.
    #[inline]
    pub fn exp(self) -> Self {
        self.exp_minus(0.0)
    }

    /// e^t - 1 within 2^-203.9, for |t| < 2^20. The term with the polynomial is at most 1.02 times
    /// the result in size, and at most 8 bits cancel.
    #[inline]
    pub fn exp_m1(self) -> Self {
        self.exp_minus(1.0)
    }
}

#[inline(never)]
pub fn exp(x: f64) -> Final {
    Long::from(x).exp().within(210)
}

#[inline(never)]
pub fn exp2(x: f64) -> Final {
    (LN_2 * x).exp().within(210)
}

#[inline(never)]
pub fn exp10(x: f64) -> Final {
    (LN_10 * x).exp().within(210)
}

#[inline(never)]
pub fn expm1(x: f64) -> Final {
    Long::from(x).exp_m1().within(203)
}

/// (E + E / (E + 1)) / 2, where E = e^|x| - 1. The errors of E and of the quotient add: 2^-202.9.
#[inline(never)]
pub fn sinh(x: f64) -> Final {
    let excess = Long::from(x.abs()).exp_m1();
    (excess + excess / (excess + Long::ONE)).scaled(-1).negated_if(x < 0.0).within(202)
}

/// The reciprocal is at most half of the sum: 2^-204.8.
#[inline(never)]
pub fn cosh(x: f64) -> Final {
    let power = Long::from(x.abs()).exp();
    (power + power.reciprocal()).scaled(-1).within(204)
}

/// E / (E + 2), where E = e^(2 |x|) - 1. The errors of E and of the quotient add: 2^-202.9.
#[inline(never)]
pub fn tanh(x: f64) -> Final {
    let excess = Long::from(2.0 * x.abs()).exp_m1();
    (excess / (excess + 2.0)).negated_if(x < 0.0).within(202)
}

/// e^(y ln |x|). The second tier settles |y ln |x|| >= 800, and 800 * 2^-203.9 is 2^-194.2.
#[inline(never)]
pub fn pow((x, y): (f64, f64)) -> Final {
    (Long::from(x.abs()).ln() * y).exp().negated_if(x < 0.0 && is_odd_integer(y)).within(194)
}
