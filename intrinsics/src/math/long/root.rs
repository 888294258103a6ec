//! Reciprocals and roots.
//!
//! With y an f64 near x^(-1/n), and e = 1 - x y^n, x^(-1/n) is y (1 - e)^(-1/n). The binomial
//! series needs |e| < 2^-48.3, and each seed here gives less than 2^-49.

use super::{Final, Long};
use crate::math::tables::long::{RCBRT_SERIES, RECIPROCAL_SERIES, RSQRT_SERIES};
use crate::math::wide::Wide;

impl Long {
    /// The reciprocal of a number that is not zero.
    #[inline(never)]
    pub fn reciprocal(&self) -> Self {
        let x = self.scaled(-self.exponent);
        let y = 1.0 / x.hi();
        ((Self::ONE + x * -y).polynomial(&RECIPROCAL_SERIES) * y).scaled(-self.exponent)
    }

    /// The reciprocal square root of a positive number.
    #[inline(never)]
    pub fn reciprocal_root(&self) -> Self {
        let half = self.exponent >> 1;
        let x = self.scaled(-2 * half);
        let y = 1.0 / x.hi().root();
        ((Self::ONE + x * y * -y).polynomial(&RSQRT_SERIES) * y).scaled(-half)
    }

    /// The square root of a number that is not negative.
    #[inline]
    pub fn root(self) -> Self {
        if self.is_zero() { self } else { self * self.reciprocal_root() }
    }
}

/// One root: 2^-203.9.
#[inline(never)]
pub fn rsqrt(x: f64) -> Final {
    Long::from(x).reciprocal_root().within(203)
}

/// x (x^2)^(-1/3), which takes one root: 2^-203.9.
#[inline(never)]
pub fn cbrt(x: f64) -> Final {
    let third = Long::from(x).exponent.div_euclid(3);
    let x = Long::from(x).scaled(-3 * third);
    let square = x.square();
    // Newton's method climbs from below the root, since 1/4 <= x^2 < 16. It ends within 2^-51.
    let (rough, mut y) = (square.hi(), 0.39);
    for _ in 0..11 {
        y += y * (1.0 - rough * y * y * y) * (1.0 / 3.0);
    }
    let series = (Long::ONE + square * y * y * -y).polynomial(&RCBRT_SERIES);
    (series * y * x).scaled(third).within(203)
}

/// One root: 2^-203.9.
#[inline(never)]
pub fn hypot((x, y): (f64, f64)) -> Final {
    (Long::from(x) * x + Long::from(y) * y).root().within(203)
}
