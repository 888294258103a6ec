//! Logarithms and inverse hyperbolic functions.
//!
//! With k an integer near 64 log2 x and r = 2^(-k / 64) x - 1, ln x is k ln 2 / 64 + ln(1 + r):
//! the exponential's table, and a polynomial in |r| < 0.0057.

use super::exp::power_of_two;
use super::{Final, Long};
use crate::math::tables::long::{LN_2, LOG_SERIES, LOG2_E, LOG10_E};
use crate::math::wide::nearest_integer;

impl Long {
    /// ln x within 2^-203.9, for x > 0. If x has more than 192 bits, 2^-254 is added to the
    /// absolute error. The term with the polynomial is at most 1.07 times the result in size.
    #[inline(never)]
    pub fn ln(&self) -> Self {
        // Three terms of 2 atanh z give the logarithm of 1 <= m < 2 within 0.00015.
        let m = self.scaled(1 - self.exponent).hi();
        let z = (m - 1.0) / (m + 1.0);
        let rough = z * (2.0 + z * z * (2.0 / 3.0 + z * z * 0.4));
        let steps = nearest_integer(rough * (64.0 * LOG2_E.hi())).1 + 64 * (self.exponent - 1);
        let r = *self * power_of_two(-steps) - Self::ONE;
        LN_2 * (f64::from(steps) / 64.0) + r.series_of_ln_1p()
    }

    /// ln(1 + x) within 2^-203.9, for x > -1.
    #[inline]
    pub fn ln_1p(self) -> Self {
        if self.exponent <= -8 { self.series_of_ln_1p() } else { (self + Self::ONE).ln() }
    }

    #[inline]
    fn series_of_ln_1p(self) -> Self {
        self * self.polynomial(&LOG_SERIES)
    }
}

#[inline(never)]
pub fn log(x: f64) -> Final {
    Long::from(x).ln().within(203)
}

#[inline(never)]
pub fn log2(x: f64) -> Final {
    (Long::from(x).ln() * LOG2_E).within(203)
}

#[inline(never)]
pub fn log10(x: f64) -> Final {
    (Long::from(x).ln() * LOG10_E).within(203)
}

#[inline(never)]
pub fn log1p(x: f64) -> Final {
    Long::from(x).ln_1p().within(203)
}

/// Two logarithms and a quotient: 2^-202.3.
#[inline(never)]
pub fn log_base((x, base): (f64, f64)) -> Final {
    (Long::from(x).ln() / Long::from(base).ln()).within(202)
}

// For t > 0, ln(1 + t) has at most the relative error of t. So the errors below just add.

/// ln(1 + |x| + x^2 / (1 + sqrt(1 + x^2))). A root, a quotient and a logarithm: 2^-202.3.
#[inline(never)]
pub fn asinh(x: f64) -> Final {
    let square = Long::from(x) * x;
    let t = square / ((square + Long::ONE).root() + Long::ONE) + x.abs();
    t.ln_1p().negated_if(x < 0.0).within(202)
}

/// ln(1 + t + sqrt(t (t + 2))), where t = x - 1. A root and a logarithm: 2^-202.9.
#[inline(never)]
pub fn acosh(x: f64) -> Final {
    let t = Long::from(x) - Long::ONE;
    (t + (t * (t + 2.0)).root()).ln_1p().within(202)
}

/// ln(1 + 2 |x| / (1 - |x|)) / 2. A quotient and a logarithm: 2^-202.9.
#[inline(never)]
pub fn atanh(x: f64) -> Final {
    let t = (Long::ONE - x.abs()).reciprocal() * (2.0 * x.abs());
    t.ln_1p().scaled(-1).negated_if(x < 0.0).within(202)
}
